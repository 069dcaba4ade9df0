//! Answers a call whose `grpc-timeout` has run out.
//!
//! tonic keeps the same timeout outside every layer of ours, and answers CANCELLED with no reason
//! and no CORS headers. It cannot be turned off, so this layer answers a moment sooner.

use std::convert::Infallible;
use std::task::{Context, Poll};
use std::time::Duration;

use futures::future::{BoxFuture, Either};
use http::{HeaderMap, Request, Response};
use tokio::time::{Instant, timeout_at};
use tonic::Status;
use tonic::body::Body;
use tower::Service;

use crate::{Reason, error};

/// Several ticks of the timer, so that ours and tonic's never fire together.
const HEAD_START: Duration = Duration::from_millis(5);

#[derive(Clone, Copy)]
struct Deadline(Instant);

/// The `grpc-timeout` among a call's headers. The listener enforces it only until a stream opens.
pub fn call_timeout(headers: &HeaderMap) -> Option<Duration> {
    let text = headers.get("grpc-timeout")?.to_str().ok()?;
    let (count, unit) = text.split_at_checked(text.len().checked_sub(1)?)?;
    let unit = match unit {
        "H" => Duration::from_hours(1),
        "M" => Duration::from_mins(1),
        "S" => Duration::from_secs(1),
        "m" => Duration::from_millis(1),
        "u" => Duration::from_micros(1),
        "n" => Duration::from_nanos(1),
        _ => return None,
    };
    unit.checked_mul(count.parse().ok()?)
}

/// Notes the deadline. This must be the outermost layer, which runs before tonic starts its timer.
pub fn stamp(mut request: Request<Body>) -> Request<Body> {
    let timeout = call_timeout(request.headers());
    let deadline = timeout.and_then(|it| Instant::now().checked_add(it.saturating_sub(HEAD_START)));
    if let Some(deadline) = deadline {
        request.extensions_mut().insert(Deadline(deadline));
    }
    request
}

pub fn timed_out() -> Status {
    let message = "the call took too long; it may have taken effect";
    error::status(Reason::TimedOut, message)
}

/// Keeps the deadline that [`stamp`] noted.
#[derive(Clone)]
pub struct Enforce<S>(pub S);

impl<S> Service<Request<Body>> for Enforce<S>
where
    S: Service<Request<Body>, Response = Response<Body>, Error = Infallible>,
    S::Future: Send + 'static,
{
    type Response = Response<Body>;
    type Error = Infallible;
    type Future = Either<S::Future, BoxFuture<'static, Result<Response<Body>, Infallible>>>;

    fn poll_ready(&mut self, context: &mut Context<'_>) -> Poll<Result<(), Infallible>> {
        self.0.poll_ready(context)
    }

    fn call(&mut self, request: Request<Body>) -> Self::Future {
        let Some(&Deadline(deadline)) = request.extensions().get() else {
            return Either::Left(self.0.call(request));
        };
        let call = (Instant::now() < deadline).then(|| self.0.call(request));
        Either::Right(Box::pin(async move {
            let answer = match call {
                Some(call) => timeout_at(deadline, call).await.ok(),
                None => None,
            };
            answer.unwrap_or_else(|| Ok(timed_out().into_http()))
        }))
    }
}
