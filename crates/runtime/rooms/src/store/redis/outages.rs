//! Since when each shard has been turning calls away.
//!
//! A call waits for a shard only in the first moments of its outage. Later ones fail at once, so a
//! slot that is left half moved cannot pile calls up, or stall a loop over many rooms.

use std::time::Duration;

use parking_lot::Mutex;
use tokio::time::Instant;

use super::keys::SHARDS;

/// Failures further apart than this belong to separate outages.
const GAP: Duration = Duration::from_secs(3);

#[derive(Clone, Copy)]
struct Outage {
    started_at: Instant,
    seen_at: Instant,
}

#[derive(Default)]
pub(super) struct Outages(Mutex<[Option<Outage>; SHARDS as usize]>);

impl Outages {
    /// Notes a failure of the shard, and gives when its outage began.
    pub fn note(&self, shard: u32) -> Instant {
        let (outage, seen_at) = (&mut self.0.lock()[shard as usize], Instant::now());
        let ongoing = outage.filter(|outage| seen_at - outage.seen_at < GAP);
        let started_at = ongoing.map_or(seen_at, |outage| outage.started_at);
        *outage = Some(Outage {
            started_at,
            seen_at,
        });
        started_at
    }

    /// The shard has another master or another link, so its next failure is a new outage.
    pub fn end(&self, shard: u32) {
        self.0.lock()[shard as usize] = None;
    }
}
