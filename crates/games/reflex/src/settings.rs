//! What an operator chooses about a duel.

use std::num::{NonZeroU8, NonZeroU32};
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// The board, the goal and the timing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings {
    /// Columns.
    pub width: NonZeroU8,
    /// Rows.
    pub height: NonZeroU8,
    /// The first to this many hits wins.
    pub target_score: NonZeroU32,
    /// From the start of a bout to the pause before its first square.
    pub countdown: Duration,
    /// The shortest pause before a square.
    pub min_pause: Duration,
    /// The longest. A random length keeps players from timing their hits.
    pub max_pause: Duration,
    /// How long a square stays if nobody hits it.
    pub square_lifetime: Duration,
}
