//! What is settled before anyone enters.

use std::ops::{Deref, RangeInclusive};

use croupier_game::{Chips, Timestamp};
use serde::{Deserialize, Serialize};

use crate::{Level, Payouts, Prizes};

/// The largest field, re-entries included.
pub const MAX_ENTRIES: u32 = 1_000_000;
pub(crate) const MAX_SEATS: usize = 9;
const MAX_LEVELS: i64 = 200;
const MAX_REENTRIES: i64 = 100;
const SECONDS_IN_A_DAY: i64 = 86_400;

/// When play begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Start {
    /// A sit-and-go: as soon as it has `max_entries`.
    WhenFull,
    /// At this time. With fewer than `min_entries` it is cancelled instead.
    At(Timestamp),
}

/// A tournament's settings, not yet checked.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Draft {
    /// What each entry adds to the prize pool; 0 for a freeroll.
    pub buy_in: Chips,
    /// What each entry also pays to the house.
    #[serde(default)]
    pub fee: Chips,
    /// The house makes the pool up to this.
    #[serde(default)]
    pub guarantee: Chips,
    /// The smallest field that starts.
    pub min_entries: u32,
    /// The largest field, re-entries included.
    pub max_entries: u32,
    /// When play begins.
    pub start: Start,
    /// The seats at each table.
    pub seats: u8,
    /// The tournament chips that each entry gets.
    pub stack: Chips,
    /// Players may enter until this level and its break are over; 0 for no late entry.
    #[serde(default)]
    pub late_entry_levels: u32,
    /// How often in that time a player who is out may enter again.
    #[serde(default)]
    pub reentries: u32,
    /// The schedule. After its last level, the blinds double with each further one.
    pub levels: Vec<Level>,
    /// Whether the big blind pays the only ante.
    #[serde(default)]
    pub big_blind_ante: bool,
    /// How the pool is shared.
    #[serde(default)]
    pub payouts: Payouts,
}

/// Why a [`Draft`] cannot be played.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum StructureError {
    #[error("{setting} is {value}, and must be from {min} to {max}")]
    OutOfRange {
        setting: String,
        value: i64,
        min: i64,
        max: i64,
    },
    #[error("a sit-and-go starts full, so it can have no late entry")]
    LateEntryWhenFull,
    #[error("re-entry is possible only during late entry, and late_entry_levels is 0")]
    ReentryWithoutLateEntry,
    #[error("the shares of payout tier {tier} add up to {sum} basis points, and not to 10000")]
    SharesNotWhole { tier: usize, sum: i64 },
}

pub(crate) fn within(
    setting: &str,
    value: impl Into<i64>,
    range: RangeInclusive<i64>,
) -> Result<(), StructureError> {
    let value = value.into();
    if range.contains(&value) {
        return Ok(());
    }
    Err(StructureError::OutOfRange {
        setting: setting.into(),
        value,
        min: *range.start(),
        max: *range.end(),
    })
}

impl Draft {
    /// A sit-and-go for 1,000 chips, with nine seats a table, 100 big blinds, and the
    /// [standard](Level::standard) levels at ten minutes each.
    pub fn sit_and_go(entries: u32) -> Self {
        Self {
            buy_in: Chips(1_000),
            fee: Chips::ZERO,
            guarantee: Chips::ZERO,
            min_entries: entries,
            max_entries: entries,
            start: Start::WhenFull,
            seats: MAX_SEATS as u8,
            stack: Chips(10_000),
            late_entry_levels: 0,
            reentries: 0,
            levels: Level::standard(600),
            big_blind_ante: true,
            payouts: Payouts::Standard,
        }
    }

    /// Checks every setting, and names the first that is wrong.
    pub fn check(self) -> Result<Structure, StructureError> {
        within("max_entries", self.max_entries, 2..=MAX_ENTRIES.into())?;
        within("min_entries", self.min_entries, 2..=self.max_entries.into())?;
        // The pool and the winner's stack must each be an amount of chips.
        let most = Chips::MAX_AMOUNT.0 / i64::from(self.max_entries);
        within("buy_in", self.buy_in.0, 0..=most)?;
        within("fee", self.fee.0, 0..=most)?;
        within("guarantee", self.guarantee.0, 0..=Chips::MAX_AMOUNT.0)?;
        within("stack", self.stack.0, 1..=most)?;
        within("seats", self.seats, 2..=MAX_SEATS as i64)?;
        self.check_levels()?;
        let levels = self.levels.len() as i64;
        within("late_entry_levels", self.late_entry_levels, 0..=levels)?;
        within("reentries", self.reentries, 0..=MAX_REENTRIES)?;
        if self.late_entry_levels > 0 && self.start == Start::WhenFull {
            return Err(StructureError::LateEntryWhenFull);
        } else if self.reentries > 0 && self.late_entry_levels == 0 {
            return Err(StructureError::ReentryWithoutLateEntry);
        }
        self.payouts.check(self.min_entries)?;
        Ok(Structure(self))
    }

    fn check_levels(&self) -> Result<(), StructureError> {
        let count = self.levels.len() as i64;
        within("the number of levels", count, 1..=MAX_LEVELS)?;
        let mut least = 1;
        for (level, number) in self.levels.iter().zip(1..) {
            let check = |name: &str, value: i64, range| {
                within(&format!("{name} of level {number}"), value, range)
            };
            let (big_blind, pause) = (level.big_blind.0, level.break_seconds);
            check("big_blind", big_blind, least..=Chips::MAX_AMOUNT.0)?;
            check("small_blind", level.small_blind.0, 1..=big_blind)?;
            check("ante", level.ante.0, 0..=big_blind)?;
            check("seconds", level.seconds.into(), 1..=SECONDS_IN_A_DAY)?;
            check("break_seconds", pause.into(), 0..=SECONDS_IN_A_DAY)?;
            least = big_blind;
        }
        Ok(())
    }
}

/// A [`Draft`] that has been checked. It is stored as its draft, and checked again when it is read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Draft", into = "Draft")]
pub struct Structure(Draft);

impl Structure {
    /// A level, counted from 1. There is always a next one.
    pub fn level(&self, number: u32) -> Level {
        let stated = self.levels.len() as u32;
        let level = self.levels[number.clamp(1, stated) as usize - 1];
        match number.saturating_sub(stated) {
            0 => level,
            beyond => level.doubled(beyond),
        }
    }

    /// What a field of this size plays for.
    pub fn prizes(&self, entries: u32) -> Prizes {
        let entries = entries.min(self.max_entries);
        let pool = (self.buy_in * entries.into()).max(self.guarantee);
        self.payouts.prizes(entries.max(self.min_entries), pool)
    }
}

impl Deref for Structure {
    type Target = Draft;

    fn deref(&self) -> &Draft {
        &self.0
    }
}

impl TryFrom<Draft> for Structure {
    type Error = StructureError;

    fn try_from(draft: Draft) -> Result<Self, StructureError> {
        draft.check()
    }
}

impl From<Structure> for Draft {
    fn from(structure: Structure) -> Self {
        structure.0
    }
}
