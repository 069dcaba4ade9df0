//! Tournaments in `croupier play`, `load` and `admin`.

use croupier_api::tournaments::v1::RegisterRequest;
use serde_json::Value;

use crate::casino::{Casino, until};
use crate::command::{Run, run};

const QUICK: &str = "--bots --stack 400 --bot-delay 0s --run-out-pause 0s --hand-pause 0s";

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

fn schedule(casino: &Casino, flags: &str) -> Value {
    (casino.admin(&words(&format!("tournaments schedule {flags}")))).remove(0)
}

fn text<'a>(object: &'a Value, key: &str) -> &'a str {
    object[key].as_str().expect("text")
}

fn at(casino: &Casino, line: &str, input: &str) -> Run {
    run(
        &words(&format!("{line} --server {}", casino.address)),
        input,
    )
}

fn assert_says(done: &Run, phrases: &[&str]) {
    let all = format!("{}{}", done.stdout, done.stderr);
    for phrase in phrases {
        assert!(all.contains(phrase), "{phrase:?} is not in: {all}");
    }
}

#[tokio::test]
async fn a_person_plays_a_tournament_of_their_own_or_by_invitation() {
    let casino = Casino::open(&[]);
    let own = "play --auto --tournament --entrants 4 --seats 2 --stack 200 --buy-in 1,000";
    let played = at(&casino, own, "");
    let start = ["for 1,000.", "Prize pool: 4,000.", "Level 1: blinds 50/100"];
    assert_says(&played, &start);
    assert!(
        played.ok && !played.stdout.contains('✗'),
        "{}",
        played.stderr
    );
    match played
        .stdout
        .contains("You finish 1st of 4, and win 4,000.")
    {
        true => assert_says(&played, &["You have 13,000 chips"]),
        false => assert_says(&played, &["of 4, with no prize.", "You have 9,000 chips"]),
    }

    let slow = "--invite-only --max-entries 2 --fee 5 --bots --bot-delay 0s --hand-pause 0s \
                --turn-timeout 10m";
    let made = schedule(&casino, slow);
    let code = text(&made, "invite_code").to_owned();
    let clash = at(
        &casino,
        &format!("play --tournament --invite {code} --entrants 9"),
        "",
    );
    assert_says(&clash, &["has its own rules"]);
    let gave_up = at(&casino, &format!("play --invite {code}"), "q\n");
    assert_says(
        &gave_up,
        &["You sit down at table 1", "Your turn", "You give up in"],
    );
    // A turn that was left open would last far longer than this test may.
    let show = ["tournaments", "show", text(&made, "tournament_id")];
    until(async || casino.admin(&show)[0]["hands_played"].as_u64() > Some(1)).await;
    let missing = at(&casino, "play --tournament nowhere", "");
    assert!(!clash.ok && gave_up.ok && !missing.ok);
    assert_says(&missing, &["cannot enter"]);
}

#[tokio::test]
async fn a_script_that_is_knocked_out_can_enter_again() {
    let casino = Casino::open(&[]);
    let flags = "--start 2s --late-entry-levels 1 --reentries 1 --level-duration 1h \
                 --turn-timeout 10m --run-out-pause 0s --hand-pause 0s";
    let order = |verb, id: &str| casino.run(&["admin", "tournaments", verb, id]).ok;
    // A pause holds the start until everyone has entered, unless it comes too late.
    let mut id = String::new();
    until(async || {
        id = text(&schedule(&casino, flags), "tournament_id").to_owned();
        order("pause", &id)
    })
    .await;
    let has_entries = |count| {
        let shown = casino.admin(&["tournaments", "show", &id]).remove(0);
        shown["entries"].as_u64() >= Some(count)
    };
    // Two go all-in against each other, and whichever line does not apply is refused.
    let players = ["a\nrebuy\n", "a\nrebuy\n", "f\n"].map(|lines| {
        let line = format!("play --tournament {id} --server {}", casino.address);
        std::thread::spawn(move || run(&words(&line), &lines.repeat(100)))
    });
    until(async || has_entries(3)).await;
    assert!(order("resume", &id));
    until(async || has_entries(4)).await;
    let _unless_it_is_over = order("cancel", &id);

    let played = players.map(|player| player.join().unwrap());
    for it in &played {
        assert!(it.ok, "{}", it.stderr);
    }
    let again = (played.iter()).find(|it| it.stdout.contains("You enter again."));
    assert_says(again.expect("a new entry"), &["You are out. Type rebuy"]);
}

#[test]
fn a_load_of_guests_plays_a_tournament_and_checks_its_result() {
    let casino = Casino::open(&[]);
    let flags = format!("--max-entries 4 --seats 2 --buy-in 10 --fee 1 --bot-wait 1h {QUICK}");
    let id = text(&schedule(&casino, &flags), "tournament_id").to_owned();
    let load = at(
        &casino,
        &format!("load --json --tournament {id} --players 4"),
        "",
    );
    assert!(load.ok, "{}", load.stderr);
    let figures = load.objects().remove(0);
    assert_eq!(
        (&figures["prize_pool"], &figures["missed_turns"]),
        (&40.into(), &0.into())
    );
    assert!(figures["stream_bytes_per_viewer_second"].as_f64() > Some(0.0));
    let shown = casino.admin(&["tournaments", "show", &id]).remove(0);
    assert_eq!(shown["standings"][0]["prize"], 40);
    assert_eq!(casino.audit()["at_tables"], 0);
}

#[tokio::test]
async fn an_operator_runs_a_tournament_through_the_console() {
    let casino = Casino::open(&[]);
    let key = casino.key("grace", "tables");
    let admin = |line: &str| {
        let line = format!("admin --console-url {} --key {key} {line}", casino.console);
        run(&words(&line), "")
    };
    let flags = "--name Friday --max-entries 3 --buy-in 100 --payouts 70,30% --bots Expert \
                 --levels 10/20,break5m,20/40/40 --level-duration 1h --turn-timeout 10m";
    let made = admin(&format!("tournaments schedule --json {flags}")).objects();
    let id = text(&made[0], "tournament_id");
    let request = RegisterRequest {
        tournament_id: id.to_owned(),
        ..RegisterRequest::default()
    };
    let player = casino.guest("Ada").await;
    player.tournaments().register(request).await.unwrap();

    let shown = admin(&format!("tournaments show {id}"));
    assert_says(
        &shown,
        &["3 of 3 left", "Level 1: 10/20;", "Prize pool: 300.", "Ada"],
    );
    assert_says(&admin("tournaments list"), &[id, "Friday", "Hourly"]);
    assert_says(&admin("overview"), &["1 in play with 3 players left"]);
    let is_its_table =
        |table: &Value| table["tournament_id"] == id && table["kind"] == "tournament";
    until(async || {
        admin("tables list --json")
            .objects()
            .iter()
            .any(is_its_table)
    })
    .await;

    assert_says(
        &admin(&format!("tournaments pause {id} --reason Lunch")),
        &["paused: operator"],
    );
    let resumed = admin(&format!("tournaments resume {id} --json")).objects();
    assert_eq!(resumed[0]["pauses"], Value::Array(Vec::new()));
    assert_says(&admin(&format!("tournaments cancel {id}")), &["cancelled"]);
    until(async || admin("tournaments list --ended").stdout.contains(id)).await;
    let logged = [
        "schedule_tournament",
        "pause_tournament",
        "resume_tournament",
        "cancel_tournament",
    ];
    until(async || casino.run(&["admin", "log"]).stdout.contains(logged[3])).await;
    assert_says(&casino.run(&["admin", "log"]), &logged);

    let fresh = schedule(&casino, "--start 2h");
    let paused = admin(&format!(
        "tournaments pause {}",
        text(&fresh, "tournament_id")
    ));
    assert_says(&paused, &["paused: operator"]);
    assert!(!paused.stdout.contains("STUCK"), "{}", paused.stdout);

    let series = schedule(&casino, "--start 2h --repeat 1day --payouts 50,30,20");
    assert!(!text(&series, "series_id").is_empty());
    for (line, cause) in [
        (&*format!("pause {id}"), "is over"),
        ("schedule --levels 50-100", "is not like 50/100"),
        ("schedule --start tomorrow", "expected a time"),
        ("schedule --seats 12", "seat_count"),
    ] {
        let refused = admin(&format!("tournaments {line}"));
        assert!(
            !refused.ok && refused.stderr.contains(cause),
            "{}",
            refused.stderr
        );
    }
}
