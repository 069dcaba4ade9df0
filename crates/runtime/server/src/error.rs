//! Errors as AIP-193 has them: a code, a message that names the cause, and a stable reason.

use std::collections::HashMap;
use std::fmt::Display;
use std::time::Duration;

use croupier_api::accounts::v1::FundRefusal;
pub use croupier_api::error::Reason;
use croupier_api::error::{DOMAIN, Retry};
use tonic::{Code, Status};
use tonic_types::{ErrorDetails, StatusExt};

const UNAVAILABLE_DELAY: Duration = Duration::from_millis(250);

/// A [`Status`] in the making, with `ErrorInfo` and perhaps `RetryInfo`.
///
/// In a debug build, so in every test, one whose parameters or retry delay disagree with
/// `proto/reasons.txt` panics as it becomes a status.
#[derive(Clone, Debug)]
#[must_use]
pub struct Failure {
    reason: Reason,
    message: String,
    parameters: HashMap<String, String>,
    retry_delay: Option<Duration>,
}

impl Failure {
    /// The reason decides the status code. UNAVAILABLE comes with a short retry delay.
    pub fn new(reason: Reason, message: impl Display) -> Self {
        Self {
            reason,
            message: message.to_string(),
            parameters: HashMap::new(),
            retry_delay: (reason.code() == Code::Unavailable).then_some(UNAVAILABLE_DELAY),
        }
    }

    /// A failure that is about one field of the request.
    pub fn of_field(reason: Reason, field: &str, problem: impl Display) -> Self {
        Self::new(reason, format_args!("{field}: {problem}")).with("field", field)
    }

    /// Adds a value that a translated message would need.
    pub fn with(mut self, key: &str, value: impl Display) -> Self {
        self.parameters.insert(key.to_owned(), value.to_string());
        self
    }

    /// Adds several values.
    pub fn with_all(self, parameters: impl IntoIterator<Item = (&'static str, String)>) -> Self {
        (parameters.into_iter()).fold(self, |failure, (key, value)| failure.with(key, value))
    }

    /// Tells the caller when to try again.
    pub fn retry_after(mut self, delay: Duration) -> Self {
        self.retry_delay = Some(delay);
        self
    }

    fn is_as_catalogued(&self) -> bool {
        let keys: Vec<_> = self.parameters.keys().map(String::as_str).collect();
        let is_retried = self.retry_delay.is_some() || self.reason.code() == Code::DeadlineExceeded;
        self.reason.has_parameters(&keys) && is_retried == (self.reason.retry() == Retry::Yes)
    }
}

impl From<Failure> for Status {
    fn from(failure: Failure) -> Self {
        debug_assert!(
            failure.is_as_catalogued(),
            "proto/reasons.txt disagrees with {failure:?}"
        );
        let reason = failure.reason;
        let mut details = ErrorDetails::with_error_info(reason.name(), DOMAIN, failure.parameters);
        if failure.retry_delay.is_some() {
            details.set_retry_info(failure.retry_delay);
        }
        Self::with_error_details(reason.code(), failure.message, details)
    }
}

/// An error with no parameters.
pub fn status(reason: Reason, message: impl Display) -> Status {
    Failure::new(reason, message).into()
}

/// Passes on the ledger's refusal as it came, since a later release may have made it.
pub fn refused(refusal: FundRefusal) -> Status {
    let parameters = HashMap::from_iter(refusal.parameters);
    let details = ErrorDetails::with_error_info(refusal.reason, DOMAIN, parameters);
    Status::with_error_details(Code::FailedPrecondition, refusal.message, details)
}

/// `FIELD_INVALID`: a field of the request is malformed.
pub fn invalid_field(field: &str, problem: impl Display) -> Status {
    Failure::of_field(Reason::FieldInvalid, field, problem).into()
}

/// `FIELD_INVALID`: a field's value, or its length, is not from `min` to `max`.
pub fn out_of_bounds(
    field: &str,
    (min, max): (impl Display, impl Display),
    problem: impl Display,
) -> Status {
    let failure = Failure::of_field(Reason::FieldInvalid, field, problem);
    failure.with("min", min).with("max", max).into()
}

/// Ends a stream, which its client is to open on another replica.
pub fn shutting_down() -> Status {
    let message = "this server is shutting down; connect again";
    status(Reason::ShuttingDown, message)
}

/// For a feature that stores what the first release cannot read.
pub fn upgrade_not_finished() -> Status {
    status(
        Reason::UpgradeNotFinished,
        "this works once the operator has turned on the upgrade switch, with `croupier admin upgrade finish`",
    )
}

/// For something that the operator has switched off, or has not switched on.
pub fn feature_disabled(feature: &str) -> Status {
    let message = format!("the operator does not offer this: `{feature}` is switched off");
    let failure = Failure::new(Reason::FeatureDisabled, message);
    failure.with("feature", feature).into()
}

/// `OVERLOADED`: a queue is full.
pub fn overloaded() -> Status {
    status(Reason::Overloaded, "the server is overloaded; try again")
}

/// `INTERNAL`: a fault of ours. The cause goes to the log and not to the caller.
pub fn internal(cause: impl Display) -> Status {
    tracing::error!(%cause, "internal error");
    status(Reason::Internal, "the server failed; its log has the cause")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_is_held_to_the_catalogue() {
        let failure = |reason| Failure::new(reason, "");
        assert!(
            failure(Reason::SeatTaken)
                .with("seat", 2)
                .is_as_catalogued()
        );
        assert!(!failure(Reason::SeatTaken).is_as_catalogued());
        assert!(!failure(Reason::RateLimited).is_as_catalogued());
        let early = failure(Reason::TableFull).retry_after(UNAVAILABLE_DELAY);
        assert!(!early.is_as_catalogued());
    }
}
