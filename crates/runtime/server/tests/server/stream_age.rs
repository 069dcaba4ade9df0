//! Streams end at their greatest age, in the way that clients already resume across.

use std::time::Duration;

use croupier_api::accounts::v1::PollAccessResponse;
use croupier_server::ServerArgs;
use tokio::time::{sleep, timeout};
use tonic_types::StatusExt;

use crate::stand_in::*;

const AGE: Duration = Duration::from_millis(50);

async fn aging() -> Running {
    Running::start(ServerArgs {
        max_stream_age: Some(AGE),
        max_streams_per_player: 1,
        ..ServerArgs::ephemeral()
    })
    .await
}

/// Runs `work` while the accounts service keeps answering.
async fn in_touch<T>(server: &Running, work: impl Future<Output = T>) -> T {
    let news = async {
        loop {
            server.verifier.update(PollAccessResponse {
                keys: vec![key().verifying_key()],
                ..Default::default()
            });
            sleep(AGE).await;
        }
    };
    tokio::select! {
        outcome = timeout(Duration::from_mins(1), work) => outcome.unwrap(),
        never = news => never,
    }
}

#[tokio::test]
async fn an_old_stream_ends_and_gives_its_place_to_the_next_with_the_same_token() {
    let (server, token) = (aging().await, bearer(1));
    for _ in 0..2 {
        let mut stream = server.watch(&token).await.unwrap();
        let end = in_touch(&server, stream.message()).await;
        let info = end.as_ref().unwrap_err().get_details_error_info().unwrap();
        assert_eq!(info.metadata["stream_aged"], "true");
        assert_eq!(reason(end), "TOKEN_EXPIRED");
    }
}

#[tokio::test]
async fn no_stream_ages_while_its_session_could_not_be_refreshed() {
    let server = aging().await;
    // Once the keys are no longer news, a stream outlasts many times its age.
    let outlasting = async {
        loop {
            let mut stream = server.watch(&bearer(1)).await.unwrap();
            if timeout(AGE * 20, stream.message()).await.is_err() {
                break stream;
            }
        }
    };
    let mut stream = timeout(Duration::from_mins(1), outlasting).await.unwrap();
    let end = in_touch(&server, stream.message()).await;
    assert_eq!(reason(end), "TOKEN_EXPIRED");
}
