//! Makes [`Connection`] a driver of sqlx's `Any`.
//!
//! `Any` takes a driver only as a whole `Database`, though all that it uses is the way to connect.
//! Rows, values and statements are its own, so here those are a type that has no value.

use std::borrow::Cow;
use std::str::FromStr;
use std::sync::{Arc, Once, Weak};
use std::time::Duration;

use log::LevelFilter;
use parking_lot::Mutex;
use sqlx::any::{AnyConnectOptions, AnyQueryResult, AnyTypeInfo};
use sqlx::error::BoxDynError;
use sqlx::{ColumnIndex, ConnectOptions, Either, Error, Result, SqlStr, Transaction};
use sqlx_core::Url;
use sqlx_core::any::AnyConnectionBackend as Backend;
use sqlx_core::any::driver::AnyDriver;
use sqlx_core::transaction::TransactionManager;

use super::connection::Connection;
use super::{Postgres, Work};

const SCHEME: &str = "croupier-postgres";

/// `Any` gives a driver nothing but a URL, so ours is an index into this list.
static TARGETS: Mutex<Vec<Target>> = Mutex::new(Vec::new());

/// Installs this driver, and sqlx's own for SQLite.
pub fn install() {
    const DRIVERS: &[AnyDriver] = &[
        AnyDriver::without_migrate::<Driver>(),
        sqlx::sqlite::any::DRIVER,
    ];
    static ONCE: Once = Once::new();
    ONCE.call_once(|| sqlx::any::install_drivers(DRIVERS).expect("no other drivers are installed"));
}

/// Options that lead `Any` to `postgres`, for as long as that lives.
pub fn options(postgres: &Arc<Postgres>, work: Work) -> AnyConnectOptions {
    let mut targets = TARGETS.lock();
    targets.push(Target(Arc::downgrade(postgres), work));
    let url = format!("{SCHEME}:{}", targets.len() - 1);
    url.parse().expect("a scheme and a number are a URL")
}

#[derive(Clone, Debug)]
pub struct Target(Weak<Postgres>, Work);

#[derive(Debug, Default)]
pub struct Driver;

#[derive(Clone, Debug)]
pub enum Never {}

impl ConnectOptions for Target {
    type Connection = Connection;

    fn from_url(url: &Url) -> Result<Self> {
        let index: usize = url.path().parse().map_err(Error::config)?;
        TARGETS.lock().get(index).cloned().ok_or(Error::PoolClosed)
    }

    async fn connect(&self) -> Result<Connection> {
        Connection::open(self.0.upgrade().ok_or(Error::PoolClosed)?, self.1).await
    }

    fn log_statements(self, _: LevelFilter) -> Self {
        self
    }

    fn log_slow_statements(self, _: LevelFilter, _: Duration) -> Self {
        self
    }
}

impl TryFrom<&AnyConnectOptions> for Target {
    type Error = Error;

    fn try_from(options: &AnyConnectOptions) -> Result<Self> {
        Self::from_url(&options.database_url)
    }
}

impl FromStr for Target {
    type Err = Error;

    fn from_str(url: &str) -> Result<Self> {
        Self::from_url(&url.parse().map_err(Error::config)?)
    }
}

impl sqlx::Database for Driver {
    type Connection = Connection;
    type TransactionManager = Self;
    type Arguments = Self;
    type ArgumentBuffer = ();
    type QueryResult = AnyQueryResult;
    type TypeInfo = AnyTypeInfo;
    type Row = Never;
    type Column = Never;
    type Value = Never;
    type ValueRef<'r> = Never;
    type Statement = Never;

    const NAME: &'static str = "PostgreSQL";
    const URL_SCHEMES: &'static [&'static str] = &[SCHEME];
}

// Nothing below is ever called, so it is kept to a line for each method.

#[rustfmt::skip]
impl sqlx::Connection for Connection {
    type Database = Driver;
    type Options = Target;
    fn close(self) -> impl Future<Output = Result<()>> + Send + 'static { Backend::close(Box::new(self)) }
    fn close_hard(self) -> impl Future<Output = Result<()>> + Send + 'static { Backend::close_hard(Box::new(self)) }
    async fn ping(&mut self) -> Result<()> { Backend::ping(self).await }
    async fn begin(&mut self) -> Result<Transaction<'_, Driver>> { Transaction::begin(self, None).await }
    async fn flush(&mut self) -> Result<()> { Backend::flush(self).await }
    fn should_flush(&self) -> bool { Backend::should_flush(self) }
    fn shrink_buffers(&mut self) { Backend::shrink_buffers(self) }
}

#[rustfmt::skip]
impl TransactionManager for Driver {
    type Database = Self;
    async fn begin(it: &mut Connection, statement: Option<SqlStr>) -> Result<()> { it.begin(statement).await }
    async fn commit(it: &mut Connection) -> Result<()> { it.commit().await }
    async fn rollback(it: &mut Connection) -> Result<()> { it.rollback().await }
    fn start_rollback(it: &mut Connection) { it.start_rollback() }
    fn get_transaction_depth(it: &Connection) -> usize { it.get_transaction_depth() }
}

#[rustfmt::skip]
impl sqlx::Arguments for Driver {
    type Database = Self;
    fn reserve(&mut self, _: usize, _: usize) {}
    fn len(&self) -> usize { 0 }
    fn add<'t, T>(&mut self, _: T) -> Result<(), BoxDynError>
    where T: sqlx::Encode<'t, Self> + sqlx::Type<Self> { Err("arguments go through Any".into()) }
}

#[rustfmt::skip]
impl sqlx::Row for Never {
    type Database = Driver;
    fn columns(&self) -> &[Self] { match *self {} }
    fn try_get_raw<I: ColumnIndex<Self>>(&self, _: I) -> Result<Self> { match *self {} }
}

#[rustfmt::skip]
impl sqlx::Column for Never {
    type Database = Driver;
    fn ordinal(&self) -> usize { match *self {} }
    fn name(&self) -> &str { match *self {} }
    fn type_info(&self) -> &AnyTypeInfo { match *self {} }
}

#[rustfmt::skip]
impl sqlx::Value for Never {
    type Database = Driver;
    fn as_ref(&self) -> Self { match *self {} }
    fn type_info(&self) -> Cow<'_, AnyTypeInfo> { match *self {} }
    fn is_null(&self) -> bool { match *self {} }
}

#[rustfmt::skip]
impl sqlx::ValueRef<'_> for Never {
    type Database = Driver;
    fn to_owned(&self) -> Self { match *self {} }
    fn type_info(&self) -> Cow<'_, AnyTypeInfo> { match *self {} }
    fn is_null(&self) -> bool { match *self {} }
}

#[rustfmt::skip]
impl sqlx::Statement for Never {
    type Database = Driver;
    fn into_sql(self) -> SqlStr { match self {} }
    fn sql(&self) -> &SqlStr { match *self {} }
    fn parameters(&self) -> Option<Either<&[AnyTypeInfo], usize>> { match *self {} }
    fn columns(&self) -> &[Self] { match *self {} }
    sqlx_core::impl_statement_query!(Driver);
}
