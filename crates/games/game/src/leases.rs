//! Whether someone is connected.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::Timestamp;

const MAX_LEASES: usize = 4;

/// The leases that someone's open streams hold.
///
/// A stream that dies with its replica cannot say so. Each stream therefore keeps renewing a
/// lease, and its owner counts as connected until the last lease lapses. A command is a sign of
/// life too: it earns a lease with no stream, which the next stream to report replaces.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Leases(Vec<(Option<u32>, Timestamp)>);

impl Leases {
    /// One lease with no stream, as after an outage that ended every stream.
    pub fn until(end: Timestamp) -> Self {
        Self(vec![(None, end)])
    }

    /// When the last lease lapses, if there is any.
    pub fn lapse_at(&self) -> Option<Timestamp> {
        self.0.iter().map(|(_, until)| *until).max()
    }

    /// The streams whose leases last beyond `time`.
    pub fn streams_after(&self, time: Timestamp) -> impl Iterator<Item = u32> {
        let lasting = self.0.iter().filter(move |(_, until)| *until > time);
        lasting.filter_map(|(stream, _)| *stream)
    }

    /// Starts or extends a lease. Only the four most recently renewed are kept.
    pub fn renew(&mut self, stream: Option<u32>, now: Timestamp, length: Duration) {
        self.release(stream, now);
        if self.0.len() >= MAX_LEASES {
            self.0.remove(0);
        }
        self.0.push((stream, now + length));
    }

    /// Drops this stream's lease, any lease with no stream, and whatever has lapsed.
    pub fn release(&mut self, stream: Option<u32>, now: Timestamp) {
        (self.0).retain(|(held, until)| held.is_some() && *held != stream && *until > now);
    }

    /// Makes one lease lapse by `end`.
    pub fn shorten(&mut self, stream: Option<u32>, end: Timestamp) {
        for (_, until) in self.0.iter_mut().filter(|(held, _)| *held == stream) {
            *until = end.min(*until);
        }
    }
}
