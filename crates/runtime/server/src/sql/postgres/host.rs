//! One server of a URL: how to connect to it, and what it is working on.

use std::time::Duration;
use std::{fmt, io};

use sqlx::postgres::{PgConnectOptions, PgSslMode};
use sqlx::{ConnectOptions, Connection, Executor, PgConnection, Row};
use tokio::sync::Mutex;
use tokio::time::{Instant, timeout};

use crate::sql::Access;

const CLOSE_TIMEOUT: Duration = Duration::from_secs(1);
/// How long one list of running statements serves everyone who asks.
const ACTIVITY_FRESH_FOR: Duration = Duration::from_millis(500);

/// sqlx sends these three settings when it connects. A pooler keeps that message to itself and
/// applies them with `SET`, so the server says that they came from the client only if none is between.
const SESSION: &str = "SELECT current_setting('transaction_read_only') = 'on', COUNT(*) < 3
    FROM pg_settings
    WHERE name IN ('DateStyle', 'TimeZone', 'client_encoding') AND source = 'client'";

/// A server that is waiting for its client is not working. Without `track_activities` the text is
/// empty, which matches any statement.
const RUNNING: &str = "SELECT DISTINCT query FROM pg_stat_activity
    WHERE usename = session_user AND datname = current_database()
      AND wait_event_type IS DISTINCT FROM 'Client' AND pid <> pg_backend_pid()
      AND (state = 'disabled' OR state = 'active' AND query_start < now() - INTERVAL '1 second')";

pub struct Host {
    options: PgConnectOptions,
    /// Whether statements keep their names, if the URL says.
    names_statements: Option<bool>,
    /// The statements that had run for over a second, and when that was.
    activity: Mutex<Option<(Instant, Vec<String>)>>,
}

/// A new connection, and what is at its other end.
pub struct Session {
    pub raw: PgConnection,
    pub access: Access,
    pub is_pooled: bool,
    /// Whether a prepared statement is still there in the next transaction.
    pub names_statements: bool,
}

impl Host {
    pub fn new(options: PgConnectOptions, names_statements: Option<bool>) -> Self {
        Self {
            // PgBouncer refuses a client that sends this.
            options: options.extra_float_digits(None),
            names_statements,
            activity: Mutex::default(),
        }
    }

    pub async fn connect(&self, limit: Duration) -> sqlx::Result<Session> {
        let connect = async {
            let mut raw = self.log_in().await?;
            let row = raw.fetch_one(SESSION).await?;
            let (is_read_only, is_pooled): (bool, bool) = (row.try_get(0)?, row.try_get(1)?);
            Ok(Session {
                raw,
                access: match is_read_only {
                    true => Access::ReadOnly,
                    false => Access::ReadWrite,
                },
                is_pooled,
                names_statements: self.names_statements.unwrap_or(!is_pooled),
            })
        };
        let late = || io::Error::new(io::ErrorKind::TimedOut, format!("no answer in {limit:?}"));
        timeout(limit, connect).await.map_err(|_| late())?
    }

    /// As in libpq, `allow` and `prefer` try the other way if `pg_hba.conf` refuses the first.
    async fn log_in(&self) -> sqlx::Result<PgConnection> {
        // Setting the mode also makes sqlx read the certificates again, so renewed ones are used.
        let attempt = async |mode| self.options.clone().ssl_mode(mode).connect().await;
        let mode = self.options.get_ssl_mode();
        let failure = match attempt(mode).await {
            Ok(connection) => return Ok(connection),
            Err(failure) => failure,
        };
        let refusal = failure.as_database_error();
        let is_refused = refusal.is_some_and(|it| it.code().as_deref() == Some("28000"));
        let other = match mode {
            PgSslMode::Allow if is_refused => PgSslMode::Require,
            PgSslMode::Prefer if is_refused => PgSslMode::Disable,
            _ => return Err(failure),
        };
        attempt(other).await.map_err(|_| failure)
    }

    /// Asks, on a connection of its own, whether the server has been working on `statement`.
    /// Statements are known by their text, as a pooler hides which session has ours.
    pub async fn is_running(&self, statement: &str) -> sqlx::Result<bool> {
        let mut activity = self.activity.lock().await;
        let running = match activity.take() {
            Some(known) if known.0.elapsed() < ACTIVITY_FRESH_FOR => known,
            _ => {
                let mut connection = self.log_in().await?;
                let rows = connection.fetch_all(RUNNING).await?;
                close(connection).await;
                let texts = rows.iter().map(|row| row.try_get(0));
                (Instant::now(), texts.collect::<sqlx::Result<_>>()?)
            }
        };
        // The server keeps only the start of a long statement.
        let (_, texts) = activity.insert(running);
        Ok(texts.iter().any(|text| statement.starts_with(text)))
    }
}

/// Says goodbye, unless that would mean waiting.
pub async fn close(connection: PgConnection) {
    let _closed_either_way = timeout(CLOSE_TIMEOUT, connection.close()).await;
}

impl fmt::Display for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let port = self.options.get_port();
        match self.options.get_socket() {
            Some(directory) => write!(f, "{}:{port}", directory.display()),
            None => write!(f, "{}:{port}", self.options.get_host()),
        }
    }
}

/// The options hold the password.
impl fmt::Debug for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
