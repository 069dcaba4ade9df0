//! A connection whose every step is watched, and which leaves nothing behind in a pooler's sessions.

use std::io;
use std::sync::Arc;

use futures::future::BoxFuture;
use futures::stream::BoxStream;
use futures::{FutureExt, TryStreamExt};
use sqlx::any::{AnyArguments, AnyQueryResult, AnyRow, AnyStatement, AnyTypeInfo};
use sqlx::{Either, PgConnection, SqlSafeStr, SqlStr};
use sqlx_core::any::AnyConnectionBackend as Backend;

use super::watchdog::Watchdog;
use super::{Postgres, Work, host};
use crate::sql::OpenError;

#[derive(Debug)]
pub struct Connection {
    raw: PgConnection,
    watchdog: Watchdog,
    work: Work,
    names_statements: bool,
    /// Whether the open transaction is one that was begun around a single statement.
    is_wrapping: bool,
}

impl Connection {
    pub async fn open(postgres: Arc<Postgres>, work: Work) -> sqlx::Result<Self> {
        let (kind, cause) = match postgres.dial().await {
            Ok((host, session)) => {
                return Ok(Self {
                    raw: session.raw,
                    watchdog: Watchdog::new(postgres, host, work),
                    work,
                    names_statements: session.names_statements,
                    is_wrapping: false,
                });
            }
            // The pool tries again after this kind of error, until its own timeout.
            Err(OpenError::Unavailable(cause)) => (io::ErrorKind::ConnectionRefused, cause),
            Err(refusal) => (io::ErrorKind::PermissionDenied, refusal.to_string()),
        };
        postgres.cannot_connect(&cause);
        Err(io::Error::new(kind, cause).into())
    }

    /// The transaction that a statement needs around it, if it has none.
    ///
    /// sqlx prepares and runs a statement in two round trips, and outside a transaction a pooler
    /// may send each to another session.
    fn wrapper(&self, is_prepared: bool) -> Option<&'static str> {
        match self.work {
            _ if self.raw.is_in_transaction() => None,
            Work::Audit => Some(Work::Audit.begin_write()),
            _ if is_prepared && !self.names_statements => Some("BEGIN"),
            _ => None,
        }
    }

    /// Ends the transaction around a statement that failed, or whose caller left.
    fn roll_back_abandoned(&mut self) {
        if std::mem::take(&mut self.is_wrapping) {
            self.raw.start_rollback();
        }
    }
}

impl Backend for Connection {
    fn name(&self) -> &str {
        self.raw.name()
    }

    fn close(self: Box<Self>) -> BoxFuture<'static, sqlx::Result<()>> {
        host::close(self.raw).map(Ok).boxed()
    }

    fn close_hard(self: Box<Self>) -> BoxFuture<'static, sqlx::Result<()>> {
        std::future::ready(Ok(())).boxed()
    }

    /// The pool calls this whenever it gets a connection back, and closes one that fails.
    fn ping(&mut self) -> BoxFuture<'_, sqlx::Result<()>> {
        Box::pin(async move {
            self.flush().await?;
            self.watchdog.watch(self.raw.ping()).await
        })
    }

    fn flush(&mut self) -> BoxFuture<'_, sqlx::Result<()>> {
        Box::pin(async move {
            self.roll_back_abandoned();
            self.watchdog.check()?;
            self.watchdog.watch(self.raw.flush()).await
        })
    }

    fn begin(&mut self, statement: Option<SqlStr>) -> BoxFuture<'_, sqlx::Result<()>> {
        self.roll_back_abandoned();
        self.watchdog.expect("BEGIN");
        Box::pin(self.watchdog.watch(self.raw.begin(statement)))
    }

    fn commit(&mut self) -> BoxFuture<'_, sqlx::Result<()>> {
        self.watchdog.expect("COMMIT");
        Box::pin(self.watchdog.watch(self.raw.commit()))
    }

    fn rollback(&mut self) -> BoxFuture<'_, sqlx::Result<()>> {
        self.watchdog.expect("ROLLBACK");
        Box::pin(self.watchdog.watch(self.raw.rollback()))
    }

    fn start_rollback(&mut self) {
        self.raw.start_rollback();
    }

    fn get_transaction_depth(&self) -> usize {
        self.raw.get_transaction_depth()
    }

    fn shrink_buffers(&mut self) {
        self.raw.shrink_buffers();
    }

    fn should_flush(&self) -> bool {
        self.raw.should_flush()
    }

    fn fetch_many(
        &mut self,
        statement: SqlStr,
        persistent: bool,
        arguments: Option<AnyArguments>,
    ) -> BoxStream<'_, sqlx::Result<Either<AnyQueryResult, AnyRow>>> {
        Box::pin(sqlx_core::try_stream! {
            self.roll_back_abandoned();
            if let Some(begin) = self.wrapper(arguments.is_some()) {
                self.begin(Some(begin.into_sql_str())).await?;
                self.is_wrapping = true;
            }
            self.watchdog.expect(statement.clone());
            let persistent = persistent && self.names_statements;
            let mut steps = self.raw.fetch_many(statement, persistent, arguments);
            while let Some(step) = self.watchdog.watch(steps.try_next()).await? {
                r#yield!(step);
            }
            drop(steps);
            if self.is_wrapping {
                self.commit().await?;
                self.is_wrapping = false;
            }
            Ok(())
        })
    }

    fn fetch_optional(
        &mut self,
        statement: SqlStr,
        persistent: bool,
        arguments: Option<AnyArguments>,
    ) -> BoxFuture<'_, sqlx::Result<Option<AnyRow>>> {
        let mut steps = self.fetch_many(statement, persistent, arguments);
        Box::pin(async move {
            // It is read to its end, where a transaction around it is committed.
            let mut first = None;
            while let Some(step) = steps.try_next().await? {
                if let Either::Right(row) = step {
                    first.get_or_insert(row);
                }
            }
            Ok(first)
        })
    }

    fn prepare_with<'c, 'q: 'c>(
        &'c mut self,
        _: SqlStr,
        _: &[AnyTypeInfo],
    ) -> BoxFuture<'c, sqlx::Result<AnyStatement>> {
        let refusal = "a statement cannot be prepared ahead, as a pooler would not keep it";
        std::future::ready(Err(sqlx::Error::InvalidArgument(refusal.into()))).boxed()
    }
}
