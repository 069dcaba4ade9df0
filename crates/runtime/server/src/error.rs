//! Errors as AIP-193 has them: a code, a message that names the cause, and a stable reason.

use std::collections::HashMap;
use std::fmt::Display;
use std::time::Duration;

use croupier_api::error::DOMAIN;
use tonic::{Code, Status};
use tonic_types::{ErrorDetails, StatusExt};

/// A [`Status`] in the making, with `ErrorInfo` and perhaps `RetryInfo`.
#[derive(Clone, Debug)]
#[must_use]
pub struct Failure {
    code: Code,
    reason: String,
    message: String,
    parameters: HashMap<String, String>,
    retry_delay: Option<Duration>,
}

impl Failure {
    /// `reason` is in `UPPER_SNAKE_CASE`, and never changes once released.
    pub fn new(code: Code, reason: impl Into<String>, message: impl Display) -> Self {
        Self {
            code,
            reason: reason.into(),
            message: message.to_string(),
            parameters: HashMap::new(),
            retry_delay: None,
        }
    }

    /// Adds a value that a translated message would need.
    pub fn with(mut self, key: &str, value: impl Display) -> Self {
        self.parameters.insert(key.to_owned(), value.to_string());
        self
    }

    /// Adds the values of a refusal that another service gave.
    pub fn with_all(mut self, parameters: impl IntoIterator<Item = (String, String)>) -> Self {
        self.parameters.extend(parameters);
        self
    }

    /// Tells the caller when to try again.
    pub fn retry_after(mut self, delay: Duration) -> Self {
        self.retry_delay = Some(delay);
        self
    }
}

impl From<Failure> for Status {
    fn from(failure: Failure) -> Self {
        let mut details = ErrorDetails::with_error_info(failure.reason, DOMAIN, failure.parameters);
        if failure.retry_delay.is_some() {
            details.set_retry_info(failure.retry_delay);
        }
        Self::with_error_details(failure.code, failure.message, details)
    }
}

/// An error with no parameters.
pub fn status(code: Code, reason: &str, message: impl Display) -> Status {
    Failure::new(code, reason, message).into()
}

/// `FIELD_INVALID`: a field of the request is malformed or out of range.
pub fn invalid_field(field: &str, problem: impl Display) -> Status {
    Failure::new(
        Code::InvalidArgument,
        "FIELD_INVALID",
        format_args!("{field}: {problem}"),
    )
    .with("field", field)
    .into()
}

/// UNAVAILABLE: the same call may work in a moment, or on another replica.
pub fn unavailable(reason: &str, message: impl Display) -> Status {
    Failure::new(Code::Unavailable, reason, message)
        .retry_after(Duration::from_millis(250))
        .into()
}

/// `OVERLOADED`: a queue is full.
pub fn overloaded() -> Status {
    unavailable("OVERLOADED", "the server is overloaded; try again")
}

/// `INTERNAL`: a fault of ours. The cause goes to the log and not to the caller.
pub fn internal(cause: impl Display) -> Status {
    tracing::error!(%cause, "internal error");
    status(
        Code::Internal,
        "INTERNAL",
        "the server failed; its log has the cause",
    )
}
