//! The runtime's errors as a gRPC status.

use croupier_api::accounts::v1::MaintenanceNotice;
use croupier_rooms::Error;
use croupier_rooms::store::StoreError;
pub use croupier_server::error::upgrade_not_finished;
use croupier_server::{Failure, Reason, error};
use tonic::Status;

/// `STORE_UNAVAILABLE`. The cause goes to the log.
pub fn store_status(error: StoreError) -> Status {
    tracing::warn!(%error);
    error::status(
        Reason::StoreUnavailable,
        "games cannot be reached just now; try again",
    )
}

pub(crate) fn accounts_unavailable() -> Status {
    let message = "the accounts service cannot be reached; try again";
    error::status(Reason::LedgerUnavailable, message)
}

/// Each service words `not_found` for its own kind of room.
pub fn room_status(failure: Error, not_found: fn() -> Status) -> Status {
    match failure {
        Error::NotFound => not_found(),
        Error::Busy => error::overloaded(),
        Error::RequestIdReused => error::status(Reason::RequestIdReused, failure),
        Error::Store(error) => store_status(error),
        Error::NewerFormat { .. } => error::status(Reason::NewerFormat, failure),
        Error::Damaged => error::internal(failure),
    }
}

/// For what would start play during maintenance. The message carries the operator's words.
pub fn maintenance(notice: &MaintenanceNotice) -> Status {
    let stopped = "play has stopped for maintenance";
    match notice.message.as_str() {
        "" => error::status(Reason::Maintenance, stopped),
        words => Failure::new(Reason::Maintenance, format!("{stopped}: {words}"))
            .with("message", words)
            .into(),
    }
}
