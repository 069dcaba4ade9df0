//! One way to reach PostgreSQL and SQLite.
//!
//! Queries are written once, with `$1` placeholders, over `BIGINT`, `TEXT` and `BYTEA` columns.
//! Flags are integers, and sums are cast to `BIGINT`, as the shared driver knows no other types.
//!
//! Every wait on PostgreSQL has a deadline, which the connection itself keeps, so a query needs no
//! timeout of its own. PgBouncer may give each transaction to another session, so nothing may
//! outlast one: use `SET LOCAL` and `pg_advisory_xact_lock`, and never `SET` or `LISTEN`.

pub mod batch;
mod error;
mod migrate;
mod postgres;
mod sqlite;
pub mod testing;

use std::path::Path;
use std::sync::Arc;

use futures::future::BoxFuture;
use sqlx::{Any, AnyPool};

pub use self::error::{OpenError, status};
pub use self::migrate::MigrateError;
use self::postgres::{Postgres, Work};
use crate::wait_for;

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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Access {
    ReadWrite,
    ReadOnly,
}

/// A pool of connections. Clones share it.
#[derive(Clone)]
pub struct Database {
    /// `None` on SQLite.
    postgres: Option<(Arc<Postgres>, Work)>,
    pool: AnyPool,
    /// On SQLite a single connection, so that writers queue fairly and not by sleeping on its lock.
    writers: AnyPool,
}

impl Database {
    /// The URL of the SQLite file at `path`.
    pub fn sqlite_url(path: &Path) -> String {
        sqlite::url(path)
    }

    /// Opens a database. A missing SQLite file is made.
    pub fn open(url: &str) -> BoxFuture<'_, Result<Self, OpenError>> {
        Box::pin(Self::connect(url.trim(), Access::ReadWrite))
    }

    /// [`Self::open`], tried for as long as the database is not up.
    pub fn open_when_up(url: &str) -> BoxFuture<'_, Result<Self, OpenError>> {
        let open = move || Self::open(url);
        Box::pin(wait_for("the database", open, OpenError::is_temporary))
    }

    /// Opens a database that exists, such that nothing can be written, whether or not it is in use.
    /// Its statements may take any time, as an audit's do.
    pub fn open_read_only(url: &str) -> BoxFuture<'_, Result<Self, OpenError>> {
        Box::pin(Self::connect(url.trim(), Access::ReadOnly))
    }

    async fn connect(url: &str, access: Access) -> Result<Self, OpenError> {
        postgres::install_drivers();
        match url.split_once(':') {
            Some(("postgres" | "postgresql", _)) => {
                let work = match access {
                    Access::ReadWrite => Work::Serving,
                    Access::ReadOnly => Work::Audit,
                };
                Ok(Self::on_postgres(Postgres::open(url, access).await?, work))
            }
            Some(("sqlite", _)) => {
                let opened = sqlite::open(url, access).await;
                let sqlite::Pools { readers, writer } = opened.map_err(OpenError::Connect)?;
                Ok(Self {
                    postgres: None,
                    pool: readers,
                    writers: writer,
                })
            }
            _ => Err(OpenError::Scheme),
        }
    }

    fn on_postgres(postgres: Arc<Postgres>, work: Work) -> Self {
        let pool = postgres::pool(&postgres, work);
        Self {
            postgres: Some((postgres, work)),
            writers: pool.clone(),
            pool,
        }
    }

    /// Which database this is.
    pub fn dialect(&self) -> Dialect {
        match self.postgres {
            Some(_) => Dialect::Postgres,
            None => Dialect::Sqlite,
        }
    }

    /// For single statements.
    pub fn pool(&self) -> &AnyPool {
        &self.pool
    }

    /// Begins a transaction that writes. On SQLite it is the only one; on PostgreSQL it is READ
    /// COMMITTED, and locks the rows that it depends on.
    pub fn write(&self) -> BoxFuture<'_, sqlx::Result<Transaction>> {
        let begin = match self.postgres {
            Some((_, work)) => work.begin_write(),
            None => "BEGIN IMMEDIATE",
        };
        Box::pin(self.writers.begin_with(begin))
    }

    /// Begins a transaction whose reads are all of one moment.
    pub fn snapshot(&self) -> BoxFuture<'_, sqlx::Result<Transaction>> {
        let begin = match self.postgres {
            Some((_, work)) => work.begin_snapshot(),
            None => "BEGIN",
        };
        Box::pin(self.pool.begin_with(begin))
    }

    /// Whether the database would take a write now, or why not.
    pub(crate) async fn check_health(&self) -> Result<(), String> {
        match &self.postgres {
            Some((postgres, _)) => postgres::check_health(postgres, &self.pool).await,
            None => Ok(()),
        }
    }

    /// Waits for connections in use, and closes them all.
    pub async fn close(&self) {
        self.pool.close().await;
        self.writers.close().await;
    }
}
