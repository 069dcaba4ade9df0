//! Who is connected: each seated player, and the spectators as a whole.

use std::time::Duration;

use croupier_game::{Leases, Timestamp};
use serde::{Deserialize, Serialize};

/// How often an open stream must send [`Command::Attend`](crate::Command::Attend).
pub const RENEW_PRESENCE_EVERY: Duration = Duration::from_secs(20);

const LEASE: Duration = Duration::from_secs(50);
/// Outlasts the wait for the next renewal by a stream that was open already.
const SHORT_LEASE: Duration = Duration::from_secs(25);
/// Lets a page reload without its player showing as disconnected.
const RECONNECT_GRACE: Duration = Duration::from_secs(3);
/// With this many streams known to be open, further spectators do not change the state.
const ENOUGH_SPECTATORS: usize = 4;

/// Whether one seated player is connected.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Presence {
    leases: Leases,
    lost_at: Option<Timestamp>,
}

impl Presence {
    /// Since when the player has been disconnected, if they are.
    pub fn lost_at(&self) -> Option<Timestamp> {
        self.lost_at
    }

    pub(crate) fn lapses_at(&self) -> Option<Timestamp> {
        self.leases.lapse_at()
    }

    pub(crate) fn attend(&mut self, stream: u32, now: Timestamp) {
        self.leases.renew(Some(stream), now, LEASE);
        self.lost_at = None;
    }

    pub(crate) fn depart(&mut self, stream: u32, now: Timestamp) {
        self.leases.shorten(Some(stream), now + RECONNECT_GRACE);
        self.leases.shorten(None, now + RECONNECT_GRACE);
    }

    /// Counts a command as a sign of life from a person who has no stream.
    pub(crate) fn heard_from(&mut self, now: Timestamp) {
        if self.leases.streams_after(now + RECONNECT_GRACE).count() == 0 {
            self.leases.renew(None, now, SHORT_LEASE);
            self.lost_at = None;
        }
    }

    pub(crate) fn lose(&mut self, now: Timestamp) {
        (self.leases, self.lost_at) = (Leases::default(), Some(now));
    }

    pub(crate) fn rewind(&mut self, by: Duration) {
        self.lost_at = self.lost_at.map(|at| at - by);
    }
}

/// Whether anyone is watching. It follows only a few of the streams, so once those have closed it
/// takes up to one renewal to hear of the rest.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Spectators(Leases);

impl Spectators {
    /// Spectators of whom it is only known how long they count as watching.
    pub fn until(end: Timestamp) -> Self {
        Self(Leases::until(end))
    }

    /// How long the table counts as watched.
    pub fn watched_until(&self) -> Timestamp {
        self.0.lapse_at().unwrap_or_default()
    }

    pub(crate) fn attend(&mut self, stream: u32, now: Timestamp) {
        let lasting: Vec<_> = self.0.streams_after(now + SHORT_LEASE).collect();
        if lasting.len() < ENOUGH_SPECTATORS && !lasting.contains(&stream) {
            self.0.renew(Some(stream), now, LEASE);
        }
    }

    pub(crate) fn depart(&mut self, stream: u32, now: Timestamp) {
        self.0.shorten(Some(stream), now + RECONNECT_GRACE);
        self.0.shorten(None, now + SHORT_LEASE);
    }
}
