//! What can go wrong with a database, and which of it is temporary.

use tonic::Status;

use crate::{Reason, error};

/// The database could not be opened.
#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    /// The URL is for some other database.
    #[error("--database-url must start with postgres:// or sqlite://")]
    Scheme,
    /// The URL, or a file that it names, has a mistake.
    #[error("--database-url: {0}")]
    Url(String),
    /// The SQLite file could not be opened.
    #[error("cannot open the database (--database-url): {0}")]
    Connect(sqlx::Error),
    /// No PostgreSQL server is up, or none takes writes.
    #[error("cannot open the database (--database-url): {0}")]
    Unavailable(String),
    /// PostgreSQL refused the user or the database, or its certificate was refused.
    #[error("cannot open the database (--database-url): {0}")]
    Refused(String),
}

impl OpenError {
    /// Whether the same settings may work later.
    pub fn is_temporary(&self) -> bool {
        matches!(self, Self::Unavailable(_))
    }
}

/// The status for a failed query: UNAVAILABLE if trying again may help, and otherwise INTERNAL.
pub fn status(failure: &sqlx::Error) -> Status {
    use sqlx::Error::*;
    let is_temporary = match failure {
        Io(_) | Tls(_) | Protocol(_) | PoolTimedOut | PoolClosed | WorkerCrashed => true,
        Database(refusal) => refusal.code().is_some_and(|code| match code.len() {
            // Connection, transaction state, rollback, resources, a lock's timeout, operator.
            5 => ["08", "25", "40", "53", "55P03", "57"]
                .iter()
                .any(|class| code.starts_with(class)),
            // SQLite's busy, locked and full.
            _ => code
                .parse()
                .is_ok_and(|code: u32| matches!(code & 0xff, 5 | 6 | 13)),
        }),
        _ => false,
    };
    if is_temporary {
        tracing::warn!(cause = %failure, "the database is unavailable");
        error::status(
            Reason::DatabaseUnavailable,
            "the database is unavailable; try again",
        )
    } else {
        error::internal(failure)
    }
}
