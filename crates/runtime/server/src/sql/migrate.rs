//! Brings a service's tables up to date.

use futures::future::BoxFuture;
use sqlx::{AssertSqlSafe, Executor};

use super::postgres::{self, Work};
use super::{Database, Dialect};
use crate::wait_for;

/// The key of the advisory lock that migrations take: "croupier" in ASCII.
const LOCK_KEY: i64 = i64::from_be_bytes(*b"croupier");

/// A migration failed, and nothing was changed.
#[derive(Debug, thiserror::Error)]
#[error("cannot migrate the tables of {service}: {cause}")]
pub struct MigrateError {
    service: &'static str,
    cause: sqlx::Error,
}

/// An outage, or a deadlock with a running replica that uses two of the tables being altered.
fn is_passing(failure: &sqlx::Error) -> bool {
    let code = failure.as_database_error().and_then(|it| it.code());
    postgres::is_outage(failure) || code.as_deref() == Some("40P01")
}

impl Database {
    /// Runs the `scripts` of `service` that have not run yet, in order, all or none.
    ///
    /// Replicas that start at once take turns, and each service counts its own versions. Scripts
    /// are only ever appended, and leave the schema usable by the release before, which accepts a
    /// version newer than its own. They are written for PostgreSQL; for SQLite, `BYTEA` becomes `BLOB`
    /// and `BIGSERIAL` becomes `INTEGER`, which as a primary key numbers its rows.
    ///
    /// A script may take any time. If PostgreSQL goes away meanwhile, this waits and starts again.
    pub fn migrate<'a>(
        &'a self,
        service: &'static str,
        scripts: &'a [&'a str],
    ) -> BoxFuture<'a, Result<(), MigrateError>> {
        Box::pin(async move {
            let outcome = match &self.postgres {
                None => self.run_scripts(service, scripts).await,
                Some((server, _)) => {
                    let database = Self::on_postgres(server.clone(), Work::Migration);
                    let attempt = || database.run_scripts(service, scripts);
                    let outcome = wait_for("the database", attempt, is_passing).await;
                    database.close().await;
                    outcome
                }
            };
            outcome.map_err(|cause| MigrateError { service, cause })
        })
    }

    async fn run_scripts(&self, service: &str, scripts: &[&str]) -> sqlx::Result<()> {
        let mut tx = self.write().await?;
        if self.dialect() == Dialect::Postgres {
            sqlx::query("SELECT pg_advisory_xact_lock($1)")
                .bind(LOCK_KEY)
                .execute(&mut *tx)
                .await?;
        }
        tx.execute(
            "CREATE TABLE IF NOT EXISTS schema_versions (
                 service TEXT NOT NULL, version BIGINT NOT NULL, PRIMARY KEY (service, version))",
        )
        .await?;
        let applied: i64 = sqlx::query_scalar(
            "SELECT COALESCE(MAX(version), 0) FROM schema_versions WHERE service = $1",
        )
        .bind(service)
        .fetch_one(&mut *tx)
        .await?;
        for (version, script) in (1_i64..)
            .zip(scripts)
            .filter(|(version, _)| *version > applied)
        {
            let script = match self.dialect() {
                Dialect::Postgres => (*script).to_owned(),
                Dialect::Sqlite => {
                    (script.replace("BYTEA", "BLOB")).replace("BIGSERIAL", "INTEGER")
                }
            };
            tx.execute(AssertSqlSafe(script)).await?;
            sqlx::query("INSERT INTO schema_versions (service, version) VALUES ($1, $2)")
                .bind(service)
                .bind(version)
                .execute(&mut *tx)
                .await?;
        }
        tx.commit().await
    }
}
