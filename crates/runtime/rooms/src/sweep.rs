//! Finds the deadlines that no replica met.

use std::time::Duration;

use futures::future::join_all;
use tokio::time::{Instant, MissedTickBehavior, interval_at};
use tracing::warn;

use crate::metrics::METRICS;
use crate::{Host, Rooms};

const INTERVAL: Duration = Duration::from_millis(200);
/// How long a deadline is left to the replica that set it.
const GRACE: Duration = Duration::from_millis(200);
/// How long a swept room is left to the replica that found it. Failed work is retried this often.
pub(crate) const CLAIM: Duration = Duration::from_millis(500);
const MAX_SWEPT: usize = 1_024;

impl<H: Host> Rooms<H> {
    /// Each shard has a loop of its own, so that one which waits holds up no other's timers.
    pub(crate) async fn sweep(&self) {
        let start = Instant::now();
        join_all((0..self.store.shard_count()).map(|shard| self.sweep_shard(shard, start))).await;
    }

    /// Keeps the shard's players from being charged for the time up to now.
    pub(crate) fn note_outage(&self, shard: u32) {
        *self.serving_since[shard as usize].lock() = self.now();
    }

    async fn sweep_shard(&self, shard: u32, start: Instant) {
        let limit = MAX_SWEPT.div_ceil(self.store.shard_count() as usize);
        let mut ticks = interval_at(start, INTERVAL);
        // Keeps the shards in step, so that their requests share a packet.
        ticks.set_missed_tick_behavior(MissedTickBehavior::Skip);
        let mut failing = false;
        loop {
            ticks.tick().await;
            let now = self.now();
            let (due, until) = (now - GRACE, now + CLAIM);
            let claimed = self.store.claim_due_in(shard, due, until, limit).await;
            match &claimed {
                Ok(ids) => ids.iter().for_each(|id| self.timers.set(id, Some(now))),
                Err(error) if !failing => warn!(shard, %error, "cannot look for overdue rooms"),
                Err(_) => {}
            }
            if failing || claimed.is_err() {
                self.note_outage(shard);
            }
            failing = claimed.is_err();
            METRICS.sweep_failures.inc_by(failing.into());
        }
    }
}
