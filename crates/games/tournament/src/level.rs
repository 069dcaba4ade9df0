//! The blinds, and how long they last.

use std::time::Duration;

use croupier_game::Chips;
use serde::{Deserialize, Serialize};

/// One step of the schedule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Level {
    /// The small blind.
    pub small_blind: Chips,
    /// The big blind.
    pub big_blind: Chips,
    /// What each player antes, or what the big blind antes for the whole table.
    #[serde(default)]
    pub ante: Chips,
    /// How long the level lasts.
    pub seconds: u32,
    /// The break that follows it; 0 for none.
    #[serde(default)]
    pub break_seconds: u32,
}

impl Level {
    /// 56 levels from 50/100, with an ante of one big blind and a break of five minutes after every
    /// sixth. The blinds grow tenfold every seven levels.
    pub fn standard(seconds: u32) -> Vec<Self> {
        const BIG_BLINDS: [i64; 7] = [100, 150, 200, 300, 400, 600, 800];
        let level = |index: u32| {
            let big_blind = Chips(BIG_BLINDS[index as usize % 7] * 10_i64.pow(index / 7));
            Self {
                small_blind: big_blind / 2,
                big_blind,
                ante: big_blind,
                seconds,
                break_seconds: if index % 6 == 5 { 300 } else { 0 },
            }
        };
        (0..56).map(level).collect()
    }

    /// This level with its blinds and ante doubled so many times, and with no break.
    pub(crate) fn doubled(self, times: u32) -> Self {
        let factor = 2_i64.saturating_pow(times);
        let raise = |chips: Chips| Chips(chips.0.saturating_mul(factor)).min(Chips::MAX_AMOUNT);
        Self {
            small_blind: raise(self.small_blind),
            big_blind: raise(self.big_blind),
            ante: raise(self.ante),
            seconds: self.seconds,
            break_seconds: 0,
        }
    }

    pub(crate) fn length(self) -> Duration {
        Duration::from_secs(self.seconds.into())
    }

    pub(crate) fn break_length(self) -> Duration {
        Duration::from_secs(self.break_seconds.into())
    }
}
