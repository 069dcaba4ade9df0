//! Table chat and emotes, and their rate limit.

use std::time::Duration;

use croupier_game::{PlayerId, Timestamp};
use serde::{Deserialize, Serialize};

use crate::SeatNumber;

const INTERVAL: Duration = Duration::from_secs(2);
const BURST: u32 = 5;

/// How a person appears to others.
#[derive(Clone, Default)]
pub struct Appearance {
    /// What they are called.
    pub name: String,
    /// Their profile, which the table only passes on.
    pub profile: Vec<u8>,
}

/// What someone says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Utterance {
    /// Words, already clean.
    Text(String),
    /// A gesture.
    Emote {
        /// Which one. The table only passes it on.
        emote: i32,
        /// Whom it is aimed at.
        target: Option<SeatNumber>,
    },
}

/// A line of chat, or an emote.
#[derive(Clone)]
pub struct Line {
    /// What is said.
    pub said: Utterance,
    /// The speaker as they are now, which their seat takes on.
    pub speaker: Appearance,
    /// Those who have blocked the speaker, which the table only passes on.
    pub hidden_from: Vec<PlayerId>,
}

/// Lets a seat say five things at once, and then one every two seconds. It holds the time at
/// which the allowance is whole again.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ChatAllowance(Timestamp);

impl ChatAllowance {
    /// What is left after one more line, or else how long the speaker must wait.
    pub(crate) fn spend(self, now: Timestamp) -> Result<Self, Duration> {
        let whole_at = self.0.max(now) + INTERVAL;
        match whole_at.since(now + INTERVAL * BURST) {
            Duration::ZERO => Ok(Self(whole_at)),
            wait => Err(wait),
        }
    }

    pub(crate) fn rewind(&mut self, by: Duration) {
        self.0 = self.0 - by;
    }
}
