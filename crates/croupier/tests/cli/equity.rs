//! `equity`, and the evaluator inside `serve`.

use croupier_api::evaluator::v1::evaluator_service_client::EvaluatorServiceClient;
use croupier_api::evaluator::v1::{CardList, EvaluateHandRequest};
use serde_json::{Value, json};

use crate::casino::Casino;
use crate::command::run;

fn answer(arguments: &[&str]) -> Value {
    let done = run(&[&["equity", "--json"], arguments].concat(), "");
    assert!(done.ok, "{}", done.stderr);
    done.objects().remove(0)
}

fn each(answer: &Value, field: &str) -> Value {
    let players = answer["players"].as_array().expect("players");
    players.iter().map(|player| player[field].clone()).collect()
}

#[test]
fn known_spots_give_their_exact_counts() {
    let spots: [(&[&str], u64, &[u64]); 4] = [
        (&["AhKh", "QsQd"], 1_712_304, &[787_966, 917_606]),
        (
            &["AhKh", "QsQd", "JcTc"],
            1_370_754,
            &[550_125, 561_712, 255_785],
        ),
        (
            &["A♥ K♥", "QS,QD", "--board", "jh 9h, 2c"],
            990,
            &[530, 460],
        ),
        (
            &["QQ+,AKs", "22+,ATs+"],
            3_195_159_264,
            &[2_206_655_832, 924_432_756],
        ),
    ];
    for (arguments, showdowns, wins) in spots {
        let answer = answer(arguments);
        assert_eq!(answer["exact"], true);
        assert_eq!(answer["showdowns"], showdowns);
        assert_eq!(each(&answer, "wins"), json!(wins));
    }
}

#[test]
fn people_get_a_table_with_hands_and_outs() {
    let done = run(&["equity", "AhKh", "QsQd", "--board", "Jh9h2c"], "");
    let expected = "       equity      win      tie
AhKh   53.54%   53.54%    0.00%  Ace high
QsQd   46.46%   46.46%    0.00%  Pair of queens
Outs for AhKh to lead (15): As Ad Ac Ks Kd Kc Qh Th 8h 7h 6h 5h 4h 3h 2h
Exact, from 990 showdowns
";
    assert_eq!(done.stdout, expected);
}

#[test]
fn dead_cards_neither_come_nor_count_as_outs() {
    let answer = answer(&["AsAd", "KsKd", "--board", "2c7h9cJd", "--dead", "Kh"]);
    assert_eq!(answer["showdowns"], 43);
    assert_eq!(each(&answer, "wins"), json!([42, 1]));
    assert_eq!(answer["players"][1]["outs"]["to_win"], json!(["Kc"]));
}

#[test]
fn a_costly_spot_is_sampled_by_its_seed_with_its_error_stated() {
    let spot = ["AA", "random", "random", "--max-samples", "20000"];
    let seeded = |seed| answer(&[&spot[..], &["--seed", seed]].concat());
    let first = seeded("1");
    assert_eq!(
        (&first["exact"], &first["showdowns"]),
        (&json!(false), &json!(20_000))
    );
    let aces = |field: &str| first["players"][0][field].as_f64().expect("a number");
    assert!((aces("standard_error") - 0.0031).abs() < 0.0002);
    assert!((aces("equity") - 0.734).abs() < 4.0 * aces("standard_error"));
    assert_eq!(first, seeded("1"));
    assert_ne!(first, seeded("2"));

    let printed = run(&[&["equity"], &spot[..]].concat(), "").stdout;
    assert!(printed.contains("Sampled from 20,000 showdowns: each equity is within 0.6"));
}

#[test]
fn a_bad_question_fails_and_names_the_cause() {
    let cases: [(&[&str], &str); 9] = [
        (&["AhKh"], "2 values required"),
        (&["random"; 10], "from 2 to 9 players, not 10"),
        (&["AhKh", "AhQd"], "Ah appears twice"),
        (&["AhKh", "QQ+,ZZ"], "player 2: \"ZZ\" is not a hand"),
        (&["AA", "KK", "--board", "2c3c4x"], "--board: \"4x\""),
        (&["AA", "KK", "--dead", "2c2c"], "--dead: 2c appears twice"),
        (
            &["AA", "KK", "--board", "2c3c4c5c6c7c"],
            "at most 5 cards, not 6",
        ),
        (&["AA", "AA", "AA"], "impossible together"),
        (&["any", "any", "any", "--method", "exact"], "limit of work"),
    ];
    for (arguments, cause) in cases {
        let done = run(&[&["equity"], arguments].concat(), "");
        assert!(!done.ok && done.stdout.is_empty(), "{arguments:?}");
        assert!(done.stderr.contains(cause), "{}", done.stderr);
    }
}

#[tokio::test]
async fn the_server_ranks_a_hand_for_anyone() {
    let casino = Casino::open(&[]);
    let mut client = EvaluatorServiceClient::connect(format!("http://{}", casino.address))
        .await
        .unwrap();
    let hand = Some(CardList {
        text: "K♠ Kh Kd 5c 5h".into(),
        cards: Vec::new(),
    });
    let reply = client
        .evaluate_hand(EvaluateHandRequest { hand })
        .await
        .unwrap();
    assert_eq!(
        reply.into_inner().rank.unwrap().description,
        "Kings full of fives"
    );
}

#[test]
fn a_range_is_shown_as_it_was_read_with_a_warning_for_an_idle_plus() {
    let spot = ["65s+", "KK,[25.0]AKs,AQs[/25.0]", "--board", "2c7d9hJs"];
    let done = run(&[&["equity"], &spot[..]].concat(), "");
    assert!(
        done.stdout.contains("\n65s+ is 4 combinations: 65s\n"),
        "{}",
        done.stdout
    );
    assert!(
        done.stderr
            .contains("warning: player 1: the + in 65s+ adds nothing")
    );
    let answer = answer(&spot);
    assert_eq!(
        each(&answer, "expanded"),
        json!(["65s", "KK, AKs-AQs:0.25"])
    );
    assert_eq!(each(&answer, "combinations"), json!([4, 14]));
    let warnings = each(&answer, "warnings");
    assert!(warnings[0][0].is_string() && warnings[1] == json!([]));
}
