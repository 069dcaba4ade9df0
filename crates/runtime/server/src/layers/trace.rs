//! Gives each call a span, a line in the log and a count, and turns a panic into an error.
//!
//! Headers and messages are never recorded: they hold tokens, passwords and cards. All of this
//! ends with the response's headers, so a stream is measured only until it opens.

use std::panic::AssertUnwindSafe;
use std::time::Instant;

use futures::FutureExt;
use tonic::{Code, Status};
use tracing::{Instrument, field};

use crate::connection::{Request, Response};
use crate::error;
use crate::telemetry::metrics::Rpcs;
use crate::telemetry::{context, export};

pub async fn record<F: Future<Output = Response>>(
    rpcs: &Rpcs,
    request: Request,
    next: impl FnOnce(Request) -> F,
) -> Response {
    let rpc = rpcs.get(request.uri().path());
    let traced = export::is_on();
    let span = tracing::info_span!(
        "rpc",
        method = rpc.path,
        player = field::Empty,
        otel.kind = traced.then_some("server"),
    );
    if traced {
        context::accept(&span, &rpc.path, request.headers());
    }
    let call = async {
        let started = Instant::now();
        let response = AssertUnwindSafe(next(request)).catch_unwind().await;
        let response =
            response.unwrap_or_else(|_| error::internal("the handler panicked").into_http());
        let code = response.extensions().get().map_or(Code::Ok, Status::code);
        let elapsed = started.elapsed();
        rpc.record(code, elapsed);
        if traced {
            context::conclude(&tracing::Span::current(), code);
        }
        tracing::debug!(?code, ?elapsed, "answered");
        response
    };
    call.instrument(span).await
}
