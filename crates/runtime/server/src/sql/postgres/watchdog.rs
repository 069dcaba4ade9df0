//! The deadline on every wait of one connection.
//!
//! A slow statement and a dead connection look the same from here, and one deadline cannot suit
//! both. So while a statement has no answer, the watchdog asks the server whether it is running.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use sqlx::{SqlSafeStr, SqlStr};
use tokio::time::{Instant, sleep, timeout_at};

use super::host::Host;
use super::{Postgres, READ_ONLY, READ_ONLY_CODE, Work};

/// How long a wait may last after the last sign that the server is working on it.
const SILENCE: Duration = Duration::from_secs(5);
const ASK_EVERY: Duration = Duration::from_secs(2);
/// How long a call or a background loop waits for a statement that is running.
const LONGEST_WAIT: Duration = Duration::from_mins(1);
/// How long a migration or an audit waits while the server cannot be asked, as when it has no
/// connection to spare.
const LONGEST_DOUBT: Duration = Duration::from_mins(5);
const TOO_MANY_CONNECTIONS: &str = "53300";

#[derive(Debug)]
pub struct Watchdog {
    postgres: Arc<Postgres>,
    host: Arc<Host>,
    generation: u64,
    work: Work,
    /// The last statement that was sent.
    statement: SqlStr,
    has_failed: bool,
}

impl Watchdog {
    pub fn new(postgres: Arc<Postgres>, host: Arc<Host>, work: Work) -> Self {
        Self {
            generation: postgres.generation(),
            postgres,
            host,
            work,
            statement: "".into_sql_str(),
            has_failed: false,
        }
    }

    /// Names the statement that the next waits are for.
    pub fn expect(&mut self, statement: impl SqlSafeStr) {
        self.statement = statement.into_sql_str();
    }

    /// Fails if the connection should be closed and not used again.
    pub fn check(&self) -> sqlx::Result<()> {
        match self.has_failed || self.generation != self.postgres.generation() {
            true => Err(given_up()),
            false => Ok(()),
        }
    }

    /// Waits for `step`, within the deadline. After one miss, every later step fails at once.
    pub async fn watch<T>(
        &mut self,
        step: impl Future<Output = sqlx::Result<T>>,
    ) -> sqlx::Result<T> {
        if self.has_failed {
            return Err(given_up());
        }
        let outcome = tokio::select! {
            biased;
            outcome = step => Ok(outcome),
            problem = self.overdue() => Err(problem),
        };
        match outcome {
            Ok(Ok(answer)) => Ok(answer),
            Ok(Err(failure)) => {
                if has_code(&failure, READ_ONLY_CODE) && self.work != Work::Audit {
                    self.fail(READ_ONLY);
                }
                Err(failure)
            }
            Err(problem) => {
                self.fail(&problem);
                Err(io::Error::new(io::ErrorKind::TimedOut, problem).into())
            }
        }
    }

    fn fail(&mut self, problem: &str) {
        self.has_failed = true;
        let cause = format!("{}: {problem}", self.host);
        self.postgres.retire(self.generation, &cause);
    }

    /// Resolves, with the reason, when the wait should end.
    async fn overdue(&self) -> String {
        let started = Instant::now();
        let (mut confirmed, mut deadline) = (started, started + SILENCE);
        let is_long = self.work != Work::Serving;
        loop {
            // Boxed, so that the waits that end at once do not carry the means to connect.
            let ask = async {
                sleep(ASK_EVERY).await;
                Box::pin(self.host.is_running(self.statement.as_str())).await
            };
            let asked = Instant::now();
            let is_alive = match timeout_at(deadline, ask).await {
                Ok(Ok(true)) => {
                    confirmed = Instant::now();
                    true
                }
                Ok(Ok(false)) => false,
                // A server that has no connection to spare is there, and only busy.
                Ok(Err(refusal)) if has_code(&refusal, TOO_MANY_CONNECTIONS) && !is_long => true,
                // The deadline came before it was time to ask again.
                Err(_) if deadline <= asked + ASK_EVERY => false,
                Ok(Err(_)) | Err(_) => is_long && confirmed.elapsed() < LONGEST_DOUBT,
            };
            if !is_long && started.elapsed() >= LONGEST_WAIT {
                return format!("a statement has run for over {LONGEST_WAIT:?}");
            } else if is_alive {
                deadline = Instant::now() + SILENCE;
            } else if Instant::now() >= deadline {
                return format!("no answer in {SILENCE:?}");
            }
        }
    }
}

fn has_code(failure: &sqlx::Error, code: &str) -> bool {
    let found = failure.as_database_error().and_then(|it| it.code());
    found.as_deref() == Some(code)
}

fn given_up() -> sqlx::Error {
    let message = "the connection was given up after a failure";
    io::Error::new(io::ErrorKind::ConnectionAborted, message).into()
}
