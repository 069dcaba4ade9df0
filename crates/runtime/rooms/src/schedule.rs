//! Wakes rooms and does their outside work.
//!
//! The replica that commits a room sleeps until its deadline. Every replica also sweeps the store
//! for deadlines that nobody met, which is all the failover there is.

use std::sync::Arc;
use std::time::Duration;

use croupier_game::{Game, Timestamp};
use tokio::task::JoinSet;
use tokio::time::sleep;
use tracing::{Instrument, info_span, warn};

use crate::metrics::METRICS;
use crate::sweep::CLAIM;
use crate::trace::Cause;
use crate::{ApplyError, Error, Host, Room, RoomId, Rooms, WorkError};

const MAX_CONCURRENT_WAKES: usize = 4_096;
const SKEW_INTERVAL: Duration = Duration::from_secs(1);
/// Bounds one call of [`Rooms::flush`] on a room that makes work as fast as it is done.
const MAX_WORK_ROUNDS: usize = 16;

impl<H: Host> Rooms<H> {
    /// Fires timers until dropped. Dropping it at any moment is safe.
    pub async fn run(self: Arc<Self>) {
        tokio::join!(self.fire_timers(), self.sweep(), self.report_skew());
    }

    async fn fire_timers(self: &Arc<Self>) {
        let mut wakes = JoinSet::new();
        loop {
            let (due, next) = self.timers.take_due(self.now());
            while wakes.try_join_next().is_some() {}
            for id in due {
                if wakes.len() >= MAX_CONCURRENT_WAKES {
                    wakes.join_next().await;
                }
                let span = info_span!("wake", room = %id);
                let rooms = Arc::clone(self);
                let wake = async move {
                    if let Err(error) = rooms.wake(&id).await {
                        warn!(%error, "the room will be woken again");
                    }
                };
                wakes.spawn(wake.instrument(span));
            }
            let pause = next.map_or(CLAIM, |at| at.since(self.now()).min(CLAIM));
            tokio::select! {
                biased;
                () = self.timers.hastened.notified() => {}
                () = sleep(pause) => {}
            }
        }
    }

    async fn report_skew(&self) {
        loop {
            if let Some(shared) = self.store.now() {
                let own = (self.clock)();
                let ahead = own.since(shared).as_secs_f64() - shared.since(own).as_secs_f64();
                METRICS.clock_skew.set(ahead);
            }
            sleep(SKEW_INTERVAL).await;
        }
    }

    async fn wake(&self, id: &RoomId) -> Result<(), WorkError> {
        if Cause::current().is_some()
            && let Ok(room) = self.read(id).await
            && let Some(cause) = room.notes.cause
        {
            cause.link();
        }
        let woken = self.transact(id, None, |game, step| {
            let deadline = game.next_wake().filter(|at| *at <= step.now);
            self.host.wake(game, step);
            Ok(deadline.map(|at| step.now.since(at)))
        });
        let room = match woken.await {
            Ok((applied, room)) => {
                if let Some(lag) = applied.reply {
                    METRICS.timer_lag.observe(lag.as_secs_f64());
                }
                room
            }
            Err(ApplyError::Failed(Error::NotFound)) => {
                self.store.remove(id, None).await?;
                return Ok(());
            }
            Err(ApplyError::Failed(error)) => {
                // A half-moved slot can give up its timers and still refuse commits.
                if matches!(error, Error::Store(_)) {
                    self.note_outage(self.store.shard_of(id));
                }
                return Err(error.into());
            }
            Err(ApplyError::Refused(_)) => return Ok(()),
        };
        if self.host.is_over(&room.game) {
            self.store.remove(id, Some(room.version)).await?;
            return Ok(());
        }

        // Overdue work is left out: if it fails, the sweep retries it at a gentler pace.
        let now = self.now();
        let work = self.work_planned(&room);
        let deadlines = [room.game.next_wake(), work.filter(|at| *at > now)];
        if let Some(at) = deadlines.into_iter().flatten().min() {
            self.timers.set_no_later_than(id, at);
        }
        if work.is_some_and(|at| at <= now)
            && let Some(_working) = self.timers.start_work(id)
        {
            self.work_through(id, room).await?;
        }
        Ok(())
    }

    /// When the room's timer is to do its outside work.
    pub(crate) fn work_planned(&self, room: &Room<H::Game>) -> Option<Timestamp> {
        let due = self.host.work_due(&room.game)?;
        let waiting = room
            .notes
            .work_since
            .zip(self.host.work_interval(&room.game));
        let tick = waiting.and_then(|(since, interval)| {
            (since.as_millis()).checked_next_multiple_of(interval.as_millis() as u64)
        });
        Some(due.max(Timestamp::from_millis(tick.unwrap_or(0))))
    }

    /// Since when the room's outside work has been due, or when it will be.
    pub fn work_due_since(&self, room: &Room<H::Game>) -> Option<Timestamp> {
        let due = self.host.work_due(&room.game)?;
        Some(due.max(room.notes.work_since.unwrap_or_else(|| self.now())))
    }

    /// Does the room's outside work that is due, now rather than on its timer.
    pub async fn flush(&self, id: &RoomId) -> Result<(), WorkError> {
        match self.read(id).await {
            Err(Error::NotFound) => Ok(()),
            room => self.work_through(id, room?).await,
        }
    }

    async fn work_through(
        &self,
        id: &RoomId,
        mut room: Arc<Room<H::Game>>,
    ) -> Result<(), WorkError> {
        for _ in 0..MAX_WORK_ROUNDS {
            let now = self.now();
            let Some(due) = self.host.work_due(&room.game).filter(|at| *at <= now) else {
                break;
            };
            let since = due.max(room.notes.work_since.unwrap_or(now));
            METRICS.outbox_age.observe(now.since(since).as_secs_f64());
            let Some(done) = self.host.work(id, &room.game).await? else {
                break;
            };
            METRICS
                .work_delay
                .observe(self.now().since(since).as_secs_f64());
            room = match self.report_work(id, &room, done).await {
                Ok(room) => room,
                // A refusal means that another replica reported the same work first.
                Err(ApplyError::Refused(_)) => match self.read(id).await {
                    Err(Error::NotFound) => break,
                    room => room?,
                },
                Err(ApplyError::Failed(Error::NotFound)) => break,
                Err(ApplyError::Failed(error)) => return Err(error.into()),
            };
        }
        Ok(())
    }
}
