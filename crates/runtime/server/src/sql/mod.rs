//! One way to reach PostgreSQL and SQLite.
//!
//! Queries are written once, with `$1` placeholders, over `BIGINT`, `TEXT` and `BYTEA` columns.
//! Flags are integers, and sums are cast to `BIGINT`, as the shared driver knows no other types.

pub mod batch;
mod migrate;
pub mod testing;

use std::path::Path;
use std::time::Duration;

use sqlx::any::AnyPoolOptions;
use sqlx::{Any, AnyPool, ConnectOptions, Executor};
use tonic::Status;

pub use migrate::MigrateError;

use crate::{Reason, error};

const POSTGRES_CONNECTIONS: u32 = 16;
const SQLITE_READERS: u32 = 4;
const ACQUIRE_TIMEOUT: Duration = Duration::from_secs(5);
/// A connection that has been idle for this long is tested before it is used.
const TEST_AFTER_IDLE: Duration = Duration::from_secs(1);

/// A transaction, which rolls back unless it is committed.
pub type Transaction = sqlx::Transaction<'static, Any>;

/// Which database is behind a [`Database`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// PostgreSQL.
    Postgres,
    /// The bundled SQLite.
    Sqlite,
}

/// The database could not be opened.
#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    /// The URL is for some other database.
    #[error("--database-url must start with postgres:// or sqlite://")]
    Scheme,
    /// The database did not let us in.
    #[error("cannot open the database (--database-url): {0}")]
    Connect(sqlx::Error),
}

/// A pool of connections. Clones share it.
#[derive(Clone)]
pub struct Database {
    dialect: Dialect,
    pool: AnyPool,
    /// On SQLite a single connection, so that writers queue fairly and not by sleeping on its lock.
    writers: AnyPool,
}

impl Database {
    /// The URL of the SQLite file at `path`.
    pub fn sqlite_url(path: &Path) -> String {
        let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        let escaped = path
            .to_string_lossy()
            .bytes()
            .map(|byte| match byte {
                b'/' | b'.' | b'-' | b'_' => char::from(byte).to_string(),
                _ if byte.is_ascii_alphanumeric() => char::from(byte).to_string(),
                _ => format!("%{byte:02X}"),
            })
            .collect::<String>();
        format!("sqlite://{escaped}")
    }

    /// Opens a database. A missing SQLite file is made.
    pub async fn open(url: &str) -> Result<Self, OpenError> {
        Self::connect(url.trim(), true).await
    }

    /// Opens a database that exists, such that nothing can be written, whether or not it is in use.
    pub async fn open_read_only(url: &str) -> Result<Self, OpenError> {
        Self::connect(url.trim(), false).await
    }

    async fn connect(url: &str, writable: bool) -> Result<Self, OpenError> {
        sqlx::any::install_default_drivers();
        match url.split_once(':') {
            Some(("postgres" | "postgresql", _)) => {
                // A replica that hangs in a transaction must not keep its locks.
                let setup = match writable {
                    true => {
                        "SET idle_in_transaction_session_timeout = '10s'; SET client_min_messages = warning"
                    }
                    false => "SET default_transaction_read_only = on",
                };
                let pool = pool(url, POSTGRES_CONNECTIONS, setup).await?;
                Ok(Self {
                    dialect: Dialect::Postgres,
                    writers: pool.clone(),
                    pool,
                })
            }
            Some(("sqlite", _)) => {
                let (mode, setup) = match writable {
                    true => (
                        "rwc",
                        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL",
                    ),
                    false => ("ro", "PRAGMA query_only = ON"),
                };
                let url = format!(
                    "{url}{}mode={mode}",
                    if url.contains('?') { '&' } else { '?' }
                );
                let writers = pool(&url, 1, setup).await?;
                let pool = pool(&url, SQLITE_READERS, setup).await?;
                Ok(Self {
                    dialect: Dialect::Sqlite,
                    pool,
                    writers,
                })
            }
            _ => Err(OpenError::Scheme),
        }
    }

    /// Which database this is.
    pub fn dialect(&self) -> Dialect {
        self.dialect
    }

    /// For single statements.
    pub fn pool(&self) -> &AnyPool {
        &self.pool
    }

    /// Begins a transaction that writes. On SQLite it is the only one; on PostgreSQL it is READ
    /// COMMITTED, and locks the rows that it depends on.
    pub async fn write(&self) -> sqlx::Result<Transaction> {
        let begin = match self.dialect {
            Dialect::Postgres => "BEGIN ISOLATION LEVEL READ COMMITTED",
            Dialect::Sqlite => "BEGIN IMMEDIATE",
        };
        self.writers.begin_with(begin).await
    }

    /// Begins a transaction whose reads are all of one moment.
    pub async fn snapshot(&self) -> sqlx::Result<Transaction> {
        let begin = match self.dialect {
            Dialect::Postgres => "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY",
            Dialect::Sqlite => "BEGIN",
        };
        self.pool.begin_with(begin).await
    }

    /// Waits for connections in use, and closes them all.
    pub async fn close(&self) {
        self.pool.close().await;
        self.writers.close().await;
    }
}

async fn pool(url: &str, size: u32, setup: &'static str) -> Result<AnyPool, OpenError> {
    let options: sqlx::any::AnyConnectOptions = url.parse().map_err(OpenError::Connect)?;
    let pool = AnyPoolOptions::new()
        .max_connections(size)
        .acquire_timeout(ACQUIRE_TIMEOUT)
        .test_before_acquire(false)
        .before_acquire(|connection, seen| {
            Box::pin(async move {
                if seen.idle_for > TEST_AFTER_IDLE {
                    sqlx::Connection::ping(connection).await?;
                }
                Ok(true)
            })
        })
        .after_connect(move |connection, _| {
            Box::pin(async move { connection.execute(setup).await.map(drop) })
        })
        .connect_with(options.clone());
    match pool.await {
        // The pool retries and then reports only that it gave up; one more try gives the cause.
        Err(sqlx::Error::PoolTimedOut) => {
            let direct = async { options.connect().await?.execute(setup).await };
            let cause = tokio::time::timeout(ACQUIRE_TIMEOUT, direct)
                .await
                .ok()
                .and_then(Result::err);
            Err(OpenError::Connect(
                cause.unwrap_or(sqlx::Error::PoolTimedOut),
            ))
        }
        other => other.map_err(OpenError::Connect),
    }
}

/// The status for a failed query: UNAVAILABLE if trying again may help, and otherwise INTERNAL.
pub fn status(failure: &sqlx::Error) -> Status {
    use sqlx::Error::*;
    let passing = match failure {
        Io(_) | Tls(_) | Protocol(_) | PoolTimedOut | PoolClosed | WorkerCrashed => true,
        Database(refusal) => refusal.code().is_some_and(|code| match code.len() {
            // Connection, transaction state, rollback, resources, operator.
            5 => ["08", "25", "40", "53", "57"]
                .iter()
                .any(|class| code.starts_with(class)),
            // SQLite's busy, locked and full.
            _ => code
                .parse()
                .is_ok_and(|code: u32| matches!(code & 0xff, 5 | 6 | 13)),
        }),
        _ => false,
    };
    if passing {
        tracing::warn!(cause = %failure, "the database is unavailable");
        error::status(
            Reason::DatabaseUnavailable,
            "the database is unavailable; try again",
        )
    } else {
        error::internal(failure)
    }
}
