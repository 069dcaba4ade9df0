//! The RPCs. A handler converts, calls and converts back.

mod admin;
mod blackjack;
mod roulette;
mod routing;
mod tables;

use croupier_server::error;
use tonic::{Response, Status};

type Answer<T> = Result<Response<T>, Status>;

/// Works out odds off the threads that serve.
async fn calculate<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Status> {
    tokio::task::spawn_blocking(work)
        .await
        .map_err(error::internal)
}
