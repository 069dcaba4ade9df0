//! Everything that can go wrong, and the one place where it becomes a gRPC status.

use croupier_api::accounts::v1::{FundRefusal, MaintenanceNotice};
use croupier_server::sql::{self, MigrateError};
use croupier_server::{Reason, error};
use tonic::Status;

use crate::MachineFileError;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why the service could not start.
#[derive(Debug, thiserror::Error)]
pub enum StartError {
    /// A machine is wrong, or cannot be read.
    #[error(transparent)]
    Machine(#[from] MachineFileError),
    /// The schema could not be brought up to date.
    #[error(transparent)]
    Migrate(#[from] MigrateError),
    /// The machines could not be stored.
    #[error("cannot store the slot machines")]
    Store(#[from] sqlx::Error),
    /// It could not be told whether the database is a restored copy.
    #[error("cannot check whether the slots database was restored")]
    Epoch(#[source] sqlx::Error),
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("there is no such machine; ListMachines gives those on offer")]
    MachineNotFound,
    #[error("the machine has changed; read its odds again")]
    MachineChanged,
    #[error("that server seed is not the one in use; GetSeed gives its commitment")]
    CommitmentPassed,
    #[error("none of your server seeds has that commitment")]
    SeedNotFound,
    #[error("that server seed is still secret; RotateSeed reveals it")]
    SeedNotRevealed,
    #[error("this request_id was already used for something else")]
    RequestIdReused,
    #[error("too many of your spins are waiting for the ledger; try again")]
    SpinsPending,
    #[error("the ledger has not answered; spins that were recorded will be settled when it does")]
    Ledger(Status),
    #[error("{}", .0.message)]
    Refused(FundRefusal),
    #[error("play has stopped for maintenance")]
    Maintenance(MaintenanceNotice),
    #[error("the operator has switched slots off")]
    Disabled,
    #[error("{0}")]
    Internal(String),
    #[error(transparent)]
    Sql(#[from] sqlx::Error),
}

impl From<Error> for Status {
    fn from(failure: Error) -> Self {
        let reason = match &failure {
            Error::MachineNotFound => Reason::MachineNotFound,
            Error::MachineChanged => Reason::MachineChanged,
            Error::CommitmentPassed => Reason::CommitmentPassed,
            Error::SeedNotFound => Reason::SeedNotFound,
            Error::SeedNotRevealed => Reason::SeedNotRevealed,
            Error::RequestIdReused => Reason::RequestIdReused,
            Error::Refused(refusal) => return error::refused(refusal.clone()),
            Error::SpinsPending => Reason::SpinsPending,
            Error::Ledger(cause) => {
                tracing::warn!(
                    cause = cause.message(),
                    "the ledger did not settle some spins"
                );
                Reason::LedgerUnavailable
            }
            Error::Internal(_) => return error::internal(failure),
            Error::Maintenance(notice) => return croupier_hosting::error::maintenance(notice),
            Error::Disabled => return error::feature_disabled(crate::GAME),
            Error::Sql(cause) => return sql::status(cause),
        };
        error::status(reason, &failure)
    }
}
