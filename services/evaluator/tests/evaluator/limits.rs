use std::num::NonZero;
use std::time::Duration;

use croupier_api::accounts::v1::PollAccessResponse;
use croupier_api::error::reason;
use croupier_api::evaluator::v1 as api;
use croupier_evaluator::Settings;
use croupier_game::{PlayerId, Timestamp};
use croupier_server::auth::SigningKey;
use croupier_server::fair::FOR_PLAYER;
use croupier_server::{Caller, Defaults, clock};
use tokio::task::JoinSet;
use tokio::time::timeout;
use tonic::transport::Channel;
use tonic::{Code, Request};

use crate::{Client, Running, assert_fails, endless, query, start_with, streamed, unary};

/// Well short of the time limit, which would also free a place.
const PATIENCE: Duration = Duration::from_secs(15);

async fn on_one_thread(max_total: u16, max_each: u16) -> Running {
    start_with(Settings {
        equity_threads: NonZero::new(1),
        max_calculations: max_total.try_into().unwrap(),
        max_calculations_per_player: max_each.try_into().unwrap(),
        equity_time_limit: Duration::from_secs(25),
    })
    .await
}

fn quick() -> api::CalculateEquityRequest {
    unary(query(&["AhKh", "QsQd"]))
}

fn from_player<T>(server: &Running, player: u64, message: T) -> Request<T> {
    let key = SigningKey::new("test", &[1; 32]);
    server.verifier.update(PollAccessResponse {
        keys: vec![key.verifying_key()],
        ..Default::default()
    });
    let token = key.sign(&Caller {
        player: PlayerId::person(player),
        name: "guest".into(),
        guest: true,
        session: "session".into(),
        generation: 0,
        expires_at: Timestamp::from_millis(clock::now().as_millis() + 600_000),
    });
    let mut request = Request::new(message);
    request
        .metadata_mut()
        .insert("authorization", format!("Bearer {token}").parse().unwrap());
    request
}

/// Asks until the call is refused for `why`, or with `None` until it is answered.
async fn until(client: &mut Client<Channel>, why: Option<&str>) {
    let asking = async {
        loop {
            let refusal = client.calculate_equity(quick()).await.err();
            if refusal.map(|status| reason(&status).unwrap()).as_deref() == why {
                return;
            }
        }
    };
    timeout(PATIENCE, asking).await.unwrap();
}

#[tokio::test]
async fn a_short_calculation_overtakes_a_long_one() {
    let mut client = on_one_thread(2, 2).await.public;
    let mut long = client
        .stream_equity(streamed(endless()))
        .await
        .unwrap()
        .into_inner();
    long.message().await.unwrap();
    until(&mut client, None).await;
    assert!(!long.message().await.unwrap().unwrap().done);
}

#[tokio::test]
async fn a_full_pool_sheds_calls_until_a_stream_is_cancelled() {
    let mut server = on_one_thread(1, 8).await;
    let stream = server
        .internal
        .stream_equity(streamed(endless()))
        .await
        .unwrap();
    assert_fails(
        server.public.calculate_equity(quick()).await,
        Code::Unavailable,
        "OVERLOADED",
    );
    drop(stream);
    until(&mut server.public, None).await;
}

#[tokio::test]
async fn cancelling_a_unary_call_frees_its_place() {
    let mut client = on_one_thread(1, 8).await.public;
    let mut caller = client.clone();
    // It may lose the only place to a probe, and then asks again.
    let call =
        tokio::spawn(
            async move { while caller.calculate_equity(unary(endless())).await.is_err() {} },
        );
    until(&mut client, Some("OVERLOADED")).await;
    call.abort();
    until(&mut client, None).await;
}

#[tokio::test]
async fn a_deadline_stops_the_work() {
    let mut client = on_one_thread(1, 8).await.public;
    let mut request = Request::new(unary(endless()));
    request.set_timeout(Duration::from_millis(50));
    client.calculate_equity(request).await.unwrap_err();
    until(&mut client, None).await;

    let mut request = Request::new(streamed(endless()));
    request.set_timeout(Duration::from_secs(2));
    let mut stream = client.stream_equity(request).await.unwrap().into_inner();
    let end = loop {
        match stream.message().await {
            Ok(Some(estimate)) => assert!(!estimate.done),
            end => break end,
        }
    };
    assert_fails(end, Code::DeadlineExceeded, "TIMED_OUT");
    client.calculate_equity(quick()).await.unwrap();
}

#[tokio::test]
async fn one_caller_cannot_take_every_place() {
    let mut server = on_one_thread(8, 1).await;
    let _held = server
        .public
        .stream_equity(streamed(endless()))
        .await
        .unwrap();
    let second = server.public.calculate_equity(quick()).await;
    assert_fails(second, Code::ResourceExhausted, "TOO_MANY_CALCULATIONS");

    // A player at the same address is counted apart.
    let request = from_player(&server, 1, quick());
    server.public.calculate_equity(request).await.unwrap();

    // A service asks for many players, and has no limit of its own.
    let _also_held = server
        .internal
        .stream_equity(streamed(endless()))
        .await
        .unwrap();
    server.internal.calculate_equity(quick()).await.unwrap();
}

#[tokio::test]
async fn ten_players_at_their_limit_leave_room_for_another_and_for_hints() {
    let mut server = start_with(Settings {
        equity_time_limit: Duration::from_secs(25),
        ..Settings::defaults()
    })
    .await;
    let mut opening = JoinSet::new();
    for greedy in (1..=10).flat_map(|player| [player; 8]) {
        let request = from_player(&server, greedy, streamed(endless()));
        let mut client = server.public.clone();
        opening.spawn(async move { client.stream_equity(request).await });
    }
    let _streams = opening.join_all().await;
    let request = from_player(&server, 11, quick());
    server.public.calculate_equity(request).await.unwrap();

    // A hint is counted apart from its player's own calculations, but it is counted.
    let hint = || {
        let mut request = Request::new(streamed(endless()));
        let player = PlayerId::person(1).to_string().parse().unwrap();
        request.metadata_mut().insert(FOR_PLAYER, player);
        request
    };
    let _first = server.internal.stream_equity(hint()).await.unwrap();
    let second = server.internal.stream_equity(hint()).await;
    assert_fails(second, Code::Unavailable, "OVERLOADED");
    server.internal.calculate_equity(quick()).await.unwrap();
}
