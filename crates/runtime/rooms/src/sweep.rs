//! Finds the deadlines that no replica met.
//!
//! The replicas share the sweep: the more there are, the less often each of them looks.

use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use futures::future::join_all;
use futures::{FutureExt, StreamExt};
use tokio::time::{Instant, MissedTickBehavior, interval_at, sleep};
use tracing::warn;

use crate::metrics::METRICS;
use crate::store::Topic;
use crate::{Host, Rooms};

const INTERVAL: Duration = Duration::from_millis(200);
/// How long a deadline is left to the replica that set it.
const GRACE: Duration = Duration::from_millis(200);
/// How long a swept room is left to the replica that found it. Failed work is retried this often.
pub(crate) const CLAIM: Duration = Duration::from_millis(500);
const MAX_SWEPT: usize = 1_024;
/// A replica looks at least this often, in intervals, however many others seem to be there.
const MAX_STRIDE: u32 = 10;
const COUNT_INTERVAL: Duration = Duration::from_secs(2);

impl<H: Host> Rooms<H> {
    /// Each shard has a loop of its own, so that one which waits holds up no other's timers.
    pub(crate) async fn sweep(&self) {
        let (start, stride) = (Instant::now(), &AtomicU32::new(1));
        let shards = (0..self.store.shard_count()).map(|it| self.sweep_shard(it, start, stride));
        tokio::join!(join_all(shards), self.count_sweepers(stride));
    }

    /// Sets the stride so that the others would still look once an interval if one replica died.
    async fn count_sweepers(&self, stride: &AtomicU32) {
        loop {
            if let Ok(mut subscription) = self.store.subscribe(&Topic::Sweepers).await {
                while subscription.next().now_or_never().is_none() {
                    let count = self.store.subscribers(&Topic::Sweepers).await.unwrap_or(1);
                    let others = count.saturating_sub(1);
                    stride.store(others.clamp(1, MAX_STRIDE), Ordering::Relaxed);
                    sleep(COUNT_INTERVAL).await;
                }
            }
            stride.store(1, Ordering::Relaxed);
            sleep(COUNT_INTERVAL).await;
        }
    }

    /// Keeps the shard's players from being charged for the time up to now.
    pub(crate) fn note_outage(&self, shard: u32) {
        *self.serving_since[shard as usize].lock() = self.now();
    }

    async fn sweep_shard(&self, shard: u32, start: Instant, stride: &AtomicU32) {
        let limit = MAX_SWEPT.div_ceil(self.store.shard_count() as usize);
        let mut ticks = interval_at(start, INTERVAL);
        // Keeps the shards in step, so that their requests share a packet.
        ticks.set_missed_tick_behavior(MissedTickBehavior::Skip);
        let (mut failing, mut found_some) = (false, false);
        loop {
            let tick = (ticks.tick().await - start).as_millis() / INTERVAL.as_millis();
            let is_own_turn = tick.is_multiple_of(stride.load(Ordering::Relaxed).into());
            if !(is_own_turn || failing || found_some) {
                continue;
            }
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
            found_some = claimed.is_ok_and(|ids| !ids.is_empty());
            METRICS.sweep_failures.inc_by(failing.into());
        }
    }
}
