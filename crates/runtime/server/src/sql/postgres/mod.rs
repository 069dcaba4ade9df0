//! PostgreSQL as it is really run: behind PgBouncer, on several hosts, and failing over.
//!
//! sqlx's own connection has no deadline, knows one host, and takes any server that lets it in.
//! [`connection::Connection`] wraps it, and [`driver`] puts the wrapper behind `AnyConnection`, so
//! that no query can go around it.

mod connection;
mod driver;
mod host;
mod pool;
mod tls;
mod url;
mod watchdog;
mod work;

use std::io::ErrorKind;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::time::Duration;

use parking_lot::Mutex;

pub use self::driver::install as install_drivers;
use self::host::{Host, Session};
pub use self::pool::{check_health, pool};
use self::url::Settings;
pub use self::work::Work;
use super::{Access, OpenError};
use crate::throttle::LogThrottle;

/// The servers that one URL names, and what their connections have found out.
#[derive(Debug)]
pub struct Postgres {
    hosts: Vec<Arc<Host>>,
    /// What a server must allow, if it matters.
    wanted: Option<Access>,
    connect_timeout: Duration,
    /// The index of the host to try first.
    first: AtomicUsize,
    /// A connection is used only in the generation in which it was made.
    generation: AtomicU64,
    /// The last failure since health was checked.
    failure: Mutex<Option<String>>,
    /// Why the last hosts that were tried would not do, until one does. The pool may give up before
    /// all have been tried, and then reports only a time-out.
    unreachable: Mutex<Option<String>>,
    log: LogThrottle,
}

impl Postgres {
    /// Reads the URL, and connects once to find out whether it works.
    pub(super) async fn open(url: &str, access: Access) -> Result<Arc<Self>, OpenError> {
        let settings = Settings::parse(url).map_err(OpenError::Url)?;
        let postgres = Self {
            hosts: settings.hosts.into_iter().map(Arc::new).collect(),
            wanted: match access {
                Access::ReadWrite => Some(access),
                Access::ReadOnly => settings.wanted,
            },
            connect_timeout: settings.connect_timeout,
            first: AtomicUsize::new(0),
            generation: AtomicU64::new(0),
            failure: Mutex::default(),
            unreachable: Mutex::default(),
            log: LogThrottle::default(),
        };
        let (host, session) = postgres.dial().await?;
        if session.is_pooled {
            tracing::info!(%host, "the database is behind a connection pooler");
        }
        host::close(session.raw).await;
        Ok(Arc::new(postgres))
    }

    /// Connects to the first host that will do, starting from the one that last did.
    async fn dial(&self) -> Result<(Arc<Host>, Session), OpenError> {
        let (mut causes, mut is_temporary) = (Vec::new(), true);
        let (first, count) = (self.first.load(Relaxed), self.hosts.len());
        for index in (first..first + count).map(|index| index % count) {
            // If the caller gives up meanwhile, the next one does not wait for the same dead hosts.
            self.first.store(index, Relaxed);
            let host = &self.hosts[index];
            let cause = match host.connect(self.connect_timeout).await {
                Ok(session) if self.wanted.is_none_or(|wanted| wanted == session.access) => {
                    self.first.store(index, Relaxed);
                    self.unreachable.lock().take();
                    return Ok((Arc::clone(host), session));
                }
                Ok(session) => {
                    host::close(session.raw).await;
                    match session.access {
                        Access::ReadOnly => READ_ONLY.to_owned(),
                        Access::ReadWrite => "the server is not a standby".to_owned(),
                    }
                }
                Err(failure) => {
                    is_temporary &= is_outage(&failure);
                    describe(&failure)
                }
            };
            causes.push(format!("{host}: {cause}"));
            *self.unreachable.lock() = Some(causes.join("; "));
        }
        Err(match is_temporary {
            true => OpenError::Unavailable(causes.join("; ")),
            false => OpenError::Refused(causes.join("; ")),
        })
    }

    fn generation(&self) -> u64 {
        self.generation.load(Relaxed)
    }

    /// Gives up every connection of `generation`. They all lead to the server that has just
    /// failed one of them, and to find that out one by one would take a deadline each.
    fn retire(&self, generation: u64, cause: &str) {
        let current = &self.generation;
        if (current.compare_exchange(generation, generation + 1, Relaxed, Relaxed)).is_ok() {
            tracing::warn!(cause, "closing the connections to the database");
            self.first.fetch_add(1, Relaxed);
            *self.failure.lock() = Some(cause.to_owned());
        }
    }

    fn cannot_connect(&self, cause: &str) {
        if self.log.allows() {
            tracing::warn!(cause, "cannot connect to the database");
        }
        *self.failure.lock() = Some(cause.to_owned());
    }
}

const READ_ONLY: &str = "the server is read-only, as a standby is";
/// The SQLSTATE of a write to a server that takes none.
const READ_ONLY_CODE: &str = "25006";

/// Whether a failure means that the server is away or not ready, and not that we ask it wrongly.
pub fn is_outage(failure: &sqlx::Error) -> bool {
    /// PgBouncer has one code for everything, so its refusals are known by their words.
    const POOLER_REFUSALS: [&str; 6] = [
        "authentication failed",
        "no such",
        "unsupported startup parameter",
        "SSL required",
        "login rejected",
        "does not exist",
    ];
    match failure {
        // A certificate that is refused comes as invalid data.
        sqlx::Error::Io(cause) => cause.kind() != ErrorKind::InvalidData,
        sqlx::Error::PoolTimedOut => true,
        sqlx::Error::Database(refusal) => match &*refusal.code().unwrap_or_default() {
            "08P01" => !(POOLER_REFUSALS.iter()).any(|words| refusal.message().contains(words)),
            // Idle for too long, too many connections, shutting down, crashed, starting up.
            "25P03" | "53300" | "57P01" | "57P02" | "57P03" | READ_ONLY_CODE => true,
            code => code.starts_with("08"),
        },
        _ => false,
    }
}

fn describe(failure: &sqlx::Error) -> String {
    match failure {
        sqlx::Error::Io(cause) => cause.to_string(),
        sqlx::Error::Database(refusal) => refusal.message().to_owned(),
        other => other.to_string(),
    }
}
