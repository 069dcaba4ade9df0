//! Limits on calls and streams, and a handler that panics.

use croupier_server::{Server, ServerArgs};
use futures::StreamExt;
use futures::stream::FuturesUnordered;
use tonic::Code;

use crate::stand_in::*;

#[tokio::test]
async fn a_large_request_is_refused() {
    let server = Running::start(ServerArgs::ephemeral()).await;
    server.public(&"x".repeat(65_000), "").await.unwrap();
    assert_eq!(
        reason(server.public(&"x".repeat(66_000), "").await),
        "REQUEST_TOO_LARGE"
    );
}

#[tokio::test]
async fn calls_past_the_limit_are_shed_and_streams_do_not_count() {
    let server = Running::start(ServerArgs {
        max_calls: 1,
        ..ServerArgs::ephemeral()
    })
    .await;
    let _stream = server.watch(&bearer(1)).await.unwrap();
    let shed = async {
        server.service.waiting.notified().await;
        let outcome = server.public("", "").await;
        server.service.release.notify_one();
        outcome
    };
    let (first, second) = tokio::join!(server.public("wait", ""), shed);
    first.unwrap();
    assert!(croupier_api::error::retry_delay(second.as_ref().unwrap_err()).is_some());
    assert_eq!(reason(second), "OVERLOADED");
    server.public("", "").await.unwrap();
}

#[tokio::test]
async fn one_player_cannot_take_every_place_among_the_calls() {
    let server = Running::start(ServerArgs {
        max_calls: 8,
        ..ServerArgs::ephemeral()
    })
    .await;
    let greedy = bearer(1);
    let mut calls: FuturesUnordered<_> = (0..9).map(|_| server.public("wait", &greedy)).collect();
    assert_eq!(reason(calls.next().await.unwrap()), "OVERLOADED");
    assert_eq!(server.who(&bearer(2)).await.unwrap(), 2);
}

#[tokio::test]
async fn a_closed_stream_makes_room_for_another() {
    let server = Running::start(ServerArgs {
        max_streams_per_player: 1,
        ..ServerArgs::ephemeral()
    })
    .await;
    let first = server.watch(&bearer(1)).await.unwrap();
    assert_eq!(reason(server.watch(&bearer(1)).await), "TOO_MANY_STREAMS");
    server.watch(&bearer(2)).await.unwrap();
    drop(first);
    for _ in 0..100 {
        if server.watch(&bearer(1)).await.is_ok() {
            return;
        }
    }
    panic!("the place was never given back");
}

#[tokio::test]
async fn a_panic_fails_one_call_and_tells_the_caller_nothing() {
    let server = Running::start(ServerArgs::ephemeral()).await;
    let status = server.public("panic", "").await.unwrap_err();
    assert!(status.code() == Code::Internal && !status.message().contains("private"));
    server.public("", "").await.unwrap();
}

#[tokio::test]
async fn a_port_that_is_taken_is_named_with_its_flag() {
    let server = Running::start(ServerArgs::ephemeral()).await;
    let second = Server::bind(ServerArgs {
        listen: server.address,
        ..ServerArgs::ephemeral()
    })
    .await;
    let refusal = second.err().unwrap().to_string();
    assert!(
        refusal.contains(&format!("{} (--listen)", server.address)),
        "{refusal}"
    );
}
