//! Levels and breaks, in absolute time.

use std::time::Duration;

use croupier_game::Timestamp;
use serde::{Deserialize, Serialize};

use crate::Structure;

/// A running clock asks to be woken this often.
pub const HEARTBEAT: Duration = Duration::from_secs(5);
/// A longer gap between two steps was an outage, and none of it counts.
pub const OUTAGE: Duration = Duration::from_secs(8);

/// What the clock is timing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Period {
    /// A level.
    Level,
    /// Nothing: the level is over, and its break starts when every hand has ended.
    BreakDue,
    /// The break after the level.
    Break,
}

/// The tournament's clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Clock {
    level: u32,
    period: Period,
    ends_at: Timestamp,
    seen_at: Timestamp,
}

impl Clock {
    pub(crate) fn start(structure: &Structure, now: Timestamp) -> Self {
        Self {
            level: 1,
            period: Period::Level,
            ends_at: now + structure.level(1).length(),
            seen_at: now,
        }
    }

    /// The level, counted from 1.
    pub fn level(&self) -> u32 {
        self.level
    }

    /// What is being timed.
    pub fn period(&self) -> Period {
        self.period
    }

    /// When that ends, unless the clock is stopped first.
    pub fn ends_at(&self) -> Timestamp {
        self.ends_at
    }

    /// What was left of it at the last step. During a pause this stays the same.
    pub fn time_left(&self) -> Duration {
        self.ends_at.since(self.seen_at)
    }

    /// When the director must next be woken, unless it is paused.
    pub fn next_wake(&self) -> Timestamp {
        let heartbeat = self.seen_at + HEARTBEAT;
        match self.period {
            Period::BreakDue => heartbeat,
            Period::Level | Period::Break => heartbeat.min(self.ends_at),
        }
    }

    /// Moves on to `now`. A replica whose time is behind does not turn the clock back.
    pub(crate) fn advance(&mut self, now: Timestamp, was_paused: bool, structure: &Structure) {
        let gap = now.since(self.seen_at);
        self.seen_at = self.seen_at + gap;
        if was_paused || gap > OUTAGE {
            self.ends_at = self.ends_at + gap;
            return;
        }
        while self.period != Period::BreakDue && self.ends_at <= now && self.level < u32::MAX {
            if self.period == Period::Level && structure.level(self.level).break_seconds > 0 {
                self.period = Period::BreakDue;
            } else {
                (self.level, self.period) = (self.level + 1, Period::Level);
                self.ends_at = self.ends_at + structure.level(self.level).length();
            }
        }
    }

    /// Starts a break that is due. No hand may be in progress.
    pub(crate) fn start_due_break(&mut self, structure: &Structure) {
        if self.period == Period::BreakDue {
            self.period = Period::Break;
            self.ends_at = self.seen_at + structure.level(self.level).break_length();
        }
    }
}
