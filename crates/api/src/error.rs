//! Reads the details that Croupier puts on every error.

use std::time::Duration;

use tonic::Status;
use tonic_types::StatusExt;

pub use crate::reason::{Reason, Retry};

/// The `domain` of every `ErrorInfo`.
pub const DOMAIN: &str = "croupier";

/// The stable reason, such as `TOKEN_EXPIRED`. An error from the transport has none.
pub fn reason(status: &Status) -> Option<String> {
    status.get_details_error_info().map(|info| info.reason)
}

/// A parameter of the error, such as the `field` that was refused.
pub fn parameter(status: &Status, key: &str) -> Option<String> {
    status.get_details_error_info()?.metadata.remove(key)
}

/// How long the server asks the caller to wait before it tries again.
pub fn retry_delay(status: &Status) -> Option<Duration> {
    status.get_details_retry_info()?.retry_delay
}
