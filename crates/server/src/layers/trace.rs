//! Gives each call a span and a line in the log, and turns a panic into an error.
//!
//! Headers and messages are never recorded: they hold tokens, passwords and cards.

use std::panic::AssertUnwindSafe;
use std::time::Instant;

use axum::extract::Request;
use axum::middleware::Next;
use axum::response::Response;
use futures::FutureExt;
use tonic::{Code, Status};
use tracing::{Instrument, field};

use crate::error;

pub async fn record(request: Request, next: Next) -> Response {
    let span = tracing::info_span!("rpc", method = request.uri().path(), player = field::Empty);
    let call = async {
        let started = Instant::now();
        let response = AssertUnwindSafe(next.run(request)).catch_unwind().await;
        let response =
            response.unwrap_or_else(|_| error::internal("the handler panicked").into_http());
        let code = response.extensions().get().map_or(Code::Ok, Status::code);
        tracing::debug!(?code, elapsed = ?started.elapsed(), "answered");
        response
    };
    call.instrument(span).await
}
