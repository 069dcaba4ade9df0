//! Answers a call whose `grpc-timeout` has run out.

use std::time::Duration;

use http::HeaderMap;
use tonic::Status;

use crate::connection::Response;
use crate::{Reason, error};

/// A shorter timeout has in effect passed, and its call is not begun.
const SHORTEST: Duration = Duration::from_millis(1);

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

pub fn timed_out() -> Status {
    let message = "the call took too long; it may have taken effect";
    error::status(Reason::TimedOut, message)
}

pub async fn enforce(timeout: Option<Duration>, call: impl Future<Output = Response>) -> Response {
    let answer = match timeout {
        None => Some(call.await),
        Some(timeout) if timeout < SHORTEST => None,
        Some(timeout) => tokio::time::timeout(timeout, call).await.ok(),
    };
    answer.unwrap_or_else(|| timed_out().into_http())
}
