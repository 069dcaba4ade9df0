//! Where a table is in its cycle of rounds.

use std::time::Duration;

use croupier_game::Timestamp;
use serde::{Deserialize, Serialize};

/// Keeps one step to one round, however fast the table is set to go.
const MIN_PAUSE: Duration = Duration::from_millis(1);
/// Keeps a spectator from making bots spin a core.
const MIN_PAUSE_FOR_BOTS_ALONE: Duration = Duration::from_secs(1);

/// Where a table is in its cycle of rounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Phase {
    /// No round can start.
    Idle,
    /// The next round starts at this time, if it still can. Any last one is on show until then.
    Paused(Timestamp),
    /// A round has started and not finished.
    Playing,
}

impl Phase {
    pub(crate) fn pause(now: Timestamp, length: Duration, is_slowed: bool) -> Self {
        Self::Paused(match is_slowed {
            true => now + length.max(MIN_PAUSE_FOR_BOTS_ALONE),
            false => now + length.max(MIN_PAUSE),
        })
    }

    /// When the pause ends, during one.
    pub fn paused_until(self) -> Option<Timestamp> {
        match self {
            Self::Paused(until) => Some(until),
            Self::Idle | Self::Playing => None,
        }
    }
}
