//! Waits at start for a store that is not up yet.

use std::fmt::Display;
use std::time::Duration;

use crate::throttle::LogThrottle;

const PAUSE: Duration = Duration::from_millis(500);

/// Repeats `attempt` for as long as it fails with an error that `is_temporary`, and logs why.
pub async fn wait_for<T, E: Display, F: Future<Output = Result<T, E>>>(
    what: &'static str,
    attempt: impl Fn() -> F,
    is_temporary: fn(&E) -> bool,
) -> Result<T, E> {
    let mut log = WaitLog::default();
    loop {
        match attempt().await {
            Err(failure) if is_temporary(&failure) => log.note(what, failure.to_string()),
            outcome => return outcome,
        }
        tokio::time::sleep(PAUSE).await;
    }
}

#[derive(Default)]
struct WaitLog {
    cause: String,
    throttle: LogThrottle,
}

impl WaitLog {
    /// A new cause is logged at once, and the same one now and then.
    fn note(&mut self, what: &str, cause: String) {
        if self.throttle.allows() || cause != self.cause {
            tracing::warn!(cause, "waiting for {what}");
        }
        self.cause = cause;
    }
}
