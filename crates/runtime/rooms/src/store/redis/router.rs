//! Sends each call to the master of its shard, and follows failovers and moving slots.
//!
//! The client library can do that too, but it reconnects unseen. A commit must know which run of
//! which server it speaks to, or a rollback would go unnoticed.

use std::sync::Arc;
use std::time::Duration;

use redis::RedisResult;
use tokio::time::{Instant, sleep, timeout_at};

use super::RedisArgs;
use super::dial::TIMEOUT;
use super::failure::{is_deferred, is_misrouted};
use super::incarnation::Incarnation;
use super::link::Link;
use super::masters::Masters;
use crate::store::StoreError;

const FIRST_PAUSE: Duration = Duration::from_millis(10);
const LONGEST_PAUSE: Duration = Duration::from_millis(100);

pub(super) struct Router {
    pub masters: Arc<Masters>,
}

impl Router {
    pub async fn connect(args: &RedisArgs) -> Result<Self, StoreError> {
        let masters = Masters::connect(args).await?;
        Ok(Self { masters })
    }

    /// Runs `call` on the shard's master. It is repeated only if the server did not run it.
    pub async fn with<T, F>(
        &self,
        shard: u32,
        call: impl Fn(Arc<Link>) -> F,
    ) -> Result<T, StoreError>
    where
        F: Future<Output = RedisResult<T>>,
    {
        self.within(TIMEOUT, shard, call).await
    }

    /// As [`Self::with`], but waits only for the first `patience` of an outage of the shard.
    pub async fn within<T, F>(
        &self,
        patience: Duration,
        shard: u32,
        call: impl Fn(Arc<Link>) -> F,
    ) -> Result<T, StoreError>
    where
        F: Future<Output = RedisResult<T>>,
    {
        let (mut deadline, mut pause) = (None, FIRST_PAUSE);
        let mut note_failure = || {
            let give_up_at = self.masters.outages.note(shard) + patience;
            *deadline.get_or_insert(give_up_at)
        };
        loop {
            let link = match self.masters.owner(shard) {
                Some(link) => link,
                None => {
                    self.survey_until(note_failure(), true).await;
                    let owner = self.masters.owner(shard);
                    owner.ok_or_else(|| self.masters.failure())?
                }
            };
            let error = match link.inbox.check(call(Arc::clone(&link)).await) {
                Err(error) if is_deferred(&error) => error,
                answer => return Ok(answer?),
            };
            if error.code() == Some("MOVED") {
                // If the slot was stuck, it is no more.
                self.masters.outages.end(shard);
            }
            let deadline = note_failure();
            if Instant::now() + pause > deadline {
                return Err(error.into());
            }
            sleep(pause).await;
            pause = LONGEST_PAUSE.min(pause * 2);
            if is_misrouted(&error) {
                self.survey_until(deadline, true).await;
            }
        }
    }

    /// Whether a room last written under `written` can have lost nothing, because that master is
    /// still running: the room has only moved.
    pub async fn is_unbroken(&self, written: &Incarnation) -> bool {
        self.survey_until(Instant::now() + TIMEOUT, false).await;
        let links = self.masters.links();
        (links.iter()).any(|(_, link)| link.incarnation().continues(written))
    }

    /// Surveys in a task, so that a caller who gives up does not cut it short for the others.
    async fn survey_until(&self, deadline: Instant, after_failure: bool) {
        if Instant::now() < deadline {
            let masters = Arc::clone(&self.masters);
            let survey = tokio::spawn(async move { masters.survey(after_failure).await });
            let _ = timeout_at(deadline, survey).await;
        }
    }
}
