//! What a connection is for, which sets its limits.
//!
//! Limits travel with each `BEGIN`, as PgBouncer would hand a session's settings to other clients.

/// A kind of work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Work {
    /// Calls and background loops.
    Serving,
    /// Changes of the schema, which may take any time.
    Migration,
    /// Reading only, which may take any time.
    Audit,
}

/// A replica that hangs in a transaction must not keep its locks.
macro_rules! begin {
    ($statements:literal) => {
        concat!(
            $statements,
            "; SET LOCAL idle_in_transaction_session_timeout = '10s'"
        )
    };
}

impl Work {
    pub fn begin_write(self) -> &'static str {
        match self {
            // The server itself ends a wait for a lock, as it would not notice that we had left.
            Self::Serving => {
                begin!("BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL lock_timeout = '30s'")
            }
            Self::Migration => begin!(
                "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL client_min_messages = warning"
            ),
            Self::Audit => "BEGIN READ ONLY",
        }
    }

    pub fn begin_snapshot(self) -> &'static str {
        match self {
            Self::Serving => begin!("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"),
            Self::Migration | Self::Audit => "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY",
        }
    }
}
