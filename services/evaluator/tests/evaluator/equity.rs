use std::time::Duration;

use croupier_api::evaluator::v1::{self as api, EquityMethod, EquityQuery, player::Holds};
use croupier_evaluator::Settings;
use croupier_server::Defaults;
use tonic::Code;

use crate::{
    assert_fails, assert_invalid, endless, query, start, start_with, streamed, typed, unary,
};

fn hands(hands: &[&str], board: &str) -> EquityQuery {
    let player = |&hand: &&str| api::Player {
        holds: Some(Holds::Hand(typed(hand))),
    };
    EquityQuery {
        players: hands.iter().map(player).collect(),
        board: Some(typed(board)),
        ..Default::default()
    }
}

fn changed(mut query: EquityQuery, change: impl FnOnce(&mut EquityQuery)) -> EquityQuery {
    change(&mut query);
    query
}

fn milliseconds(count: i32) -> Option<prost_types::Duration> {
    Some(prost_types::Duration {
        seconds: 0,
        nanos: count * 1_000_000,
    })
}

#[tokio::test]
async fn players_and_services_get_exact_counts() {
    let mut server = start_with(Settings::defaults()).await;
    let request = unary(hands(&["AhKh", "Q♠ Q♦"], "Jh9h2c"));
    let public = server
        .public
        .calculate_equity(request.clone())
        .await
        .unwrap()
        .into_inner();
    let internal = server
        .internal
        .calculate_equity(request)
        .await
        .unwrap()
        .into_inner();
    assert_eq!(public, internal);
    let equity = public.equity.unwrap();
    assert_eq!((equity.exact, equity.showdowns), (true, 990));
    assert_eq!([equity.players[0].wins, equity.players[1].wins], [530, 460]);
}

#[tokio::test]
async fn an_unknown_player_holds_any_two_live_cards() {
    let query = changed(hands(&["AhKh"], "Jh9h2c3d4s"), |query| {
        query.players.push(api::Player::default());
        query.dead = Some(typed("As"));
    });
    let response = start().await.calculate_equity(unary(query)).await.unwrap();
    assert_eq!(response.into_inner().equity.unwrap().showdowns, 44 * 43 / 2);
}

#[tokio::test]
async fn a_stream_gives_estimates_and_then_the_answer() {
    let request = streamed(query(&["QQ+,AKs", "22+,ATs+"]));
    let mut stream = start()
        .await
        .stream_equity(request)
        .await
        .unwrap()
        .into_inner();
    let mut messages = Vec::new();
    while let Some(message) = stream.message().await.unwrap() {
        messages.push(message);
    }
    assert!(messages.is_sorted_by(|a, b| !a.done && a.progress < b.progress));
    let estimate = messages[0].equity.as_ref().unwrap();
    assert!(!estimate.exact && estimate.players[0].standard_error > 0.0);
    let last = messages.pop().unwrap();
    let answer = last.equity.unwrap();
    assert!(last.done && last.progress == 1.0 && answer.exact);
    assert_eq!(
        (answer.showdowns, answer.players[0].wins),
        (3_195_159_264, 2_206_655_832)
    );
}

#[tokio::test]
async fn a_seed_repeats_a_sample_and_no_seed_does_not() {
    let mut client = start().await;
    let mut sample = async |seed| {
        let query = EquityQuery {
            max_samples: 10_000,
            seed,
            ..endless()
        };
        let response = client.calculate_equity(unary(query)).await.unwrap();
        response.into_inner().equity.unwrap()
    };
    let seeded = sample(Some(5)).await;
    assert_eq!((seeded.exact, seeded.showdowns), (false, 10_000));
    assert_eq!(seeded, sample(Some(5)).await);
    assert_ne!(sample(None).await, sample(None).await);
}

#[tokio::test]
async fn a_time_limit_gives_the_estimate_so_far_unless_it_must_be_exact() {
    let mut client = start().await;
    let brief = |query| changed(query, |query| query.time_limit = milliseconds(1));
    let response = client
        .calculate_equity(unary(brief(endless())))
        .await
        .unwrap();
    let equity = response.into_inner().equity.unwrap();
    assert!(!equity.exact && equity.players[0].standard_error > 0.0);

    let exact = changed(query(&["random"; 2]), |query| {
        query.set_method(EquityMethod::Exact)
    });
    let outcome = client.calculate_equity(unary(brief(exact))).await;
    assert_fails(outcome, Code::FailedPrecondition, "TIME_LIMIT_REACHED");
}

#[tokio::test]
async fn a_request_cannot_raise_the_servers_time_limit() {
    let settings = Settings {
        equity_time_limit: Duration::from_nanos(1),
        ..Settings::defaults()
    };
    let query = changed(endless(), |query| query.time_limit = milliseconds(900));
    let response = start_with(settings)
        .await
        .public
        .stream_equity(streamed(query))
        .await;
    let first = response
        .unwrap()
        .into_inner()
        .message()
        .await
        .unwrap()
        .unwrap();
    assert!(first.done && first.progress < 1.0);
}

#[tokio::test]
async fn a_bad_question_is_refused_before_a_stream_opens() {
    let mut client = start().await;
    let pairs = || query(&["AA", "KK"]);
    for (query, expected) in [
        (
            query(&["AA"]),
            ["FIELD_INVALID", "players", "2 to 9 players, not 1"],
        ),
        (
            query(&["AA"; 10]),
            ["FIELD_INVALID", "players", "2 to 9 players, not 10"],
        ),
        (
            query(&["AA", "KK,QX"]),
            ["RANGE_INVALID", "players[1].range", "\"QX\""],
        ),
        (
            query(&["AA", "AA", "AA"]),
            ["DEAL_IMPOSSIBLE", "players", "As Ah Ad Ac"],
        ),
        (
            hands(&["AhKh", "Ah2c"], ""),
            ["CARD_DUPLICATED", "players[1].hand", "Ah"],
        ),
        (
            hands(&["AhKh", "2c"], ""),
            ["FIELD_INVALID", "players[1].hand", "2 cards, not 1"],
        ),
        (
            hands(&["AhKh", "2c2d"], "2d3d4d"),
            ["CARD_DUPLICATED", "board", "2d"],
        ),
        (
            changed(pairs(), |query| query.dead = Some(typed("KsKhKd"))),
            ["DEAL_IMPOSSIBLE", "players[1]", "Ks Kh Kd"],
        ),
        (
            changed(endless(), |query| query.set_method(EquityMethod::Exact)),
            ["EXACT_TOO_COSTLY", "method", "Monte Carlo"],
        ),
        (
            changed(pairs(), |query| query.method = 9),
            ["FIELD_INVALID", "method", "9"],
        ),
        (
            changed(pairs(), |query| query.target_error = Some(f64::NAN)),
            ["FIELD_INVALID", "target_error", "0 to 1"],
        ),
        (
            changed(pairs(), |query| query.max_samples = u64::MAX),
            ["FIELD_INVALID", "max_samples", "1000000000"],
        ),
        (
            changed(pairs(), |query| query.time_limit = milliseconds(-1)),
            ["FIELD_INVALID", "time_limit", "negative"],
        ),
    ] {
        assert_invalid(
            client.calculate_equity(unary(query.clone())).await,
            expected,
        );
        assert_invalid(client.stream_equity(streamed(query)).await, expected);
    }
}

#[tokio::test]
async fn the_answer_says_how_each_range_was_read() {
    let mut client = start().await;
    let spot = |ranges| changed(query(ranges), |query| query.board = Some(typed("2c7d9hJs")));
    let answer = client.calculate_equity(unary(spot(&["65s+", "2%"]))).await;
    let ranges = answer.unwrap().into_inner().ranges;
    let read: Vec<_> = (ranges.iter())
        .map(|range| (&*range.text, range.combinations, range.warnings.len()))
        .collect();
    assert_eq!(read, [("65s", 4, 1), ("AA-TT", 30, 0)]);
    let warning = &ranges[0].warnings[0];
    assert_eq!([&warning.part, &warning.suggestion], ["65s+", "AKs-65s"]);

    let refused = client.calculate_equity(unary(spot(&["AA", "KK:2"]))).await;
    let refused = refused.unwrap_err();
    let parameter = |key| croupier_api::error::parameter(&refused, key).unwrap();
    assert_eq!(["problem", "text"].map(parameter), ["weight", "KK:2"]);
}
