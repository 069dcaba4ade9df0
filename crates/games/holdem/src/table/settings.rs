//! A table's rules: an unchecked [`Draft`] becomes [`Settings`] once, at the edge.

use std::fmt::Debug;
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use croupier_game::Chips;
use serde::{Deserialize, Serialize};

use super::{BotLevel, BotStyle, Roster, TournamentTable};
use crate::hand::{Rake, Structure};

const MAX_BIG_BLIND: i64 = 1_000_000;
const RETURN_WINDOWS: RangeInclusive<Duration> = Duration::ZERO..=Duration::from_hours(24);

/// How much may be bet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Limit {
    #[default]
    NoLimit,
    PotLimit,
    FixedLimit,
}

impl Limit {
    /// Its name, such as `no-limit`.
    pub fn name(self) -> &'static str {
        ["no-limit", "pot-limit", "fixed-limit"][self as usize]
    }
}

/// Checked rules. `proto/croupier/tables/v1/table.proto` explains each.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
#[non_exhaustive]
pub struct Settings {
    pub name: String,
    pub limit: Limit,
    pub seat_count: u8,
    pub small_blind: Chips,
    pub big_blind: Chips,
    pub ante: Chips,
    pub big_blind_ante: bool,
    pub allow_straddle: bool,
    pub min_buy_in: Chips,
    pub max_buy_in: Chips,
    pub bot_count: u8,
    pub bot_level: BotLevel,
    pub bot_style: Option<BotStyle>,
    pub roster: Arc<Roster>,
    pub allow_hints: bool,
    pub invite_only: bool,
    #[serde(default, skip_serializing_if = "Duration::is_zero")]
    pub return_window: Duration,
    pub pacing: Pacing,
    /// The operator's, so it is no part of a [`Draft`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rake: Option<Rake>,
    /// Nor is this, which a tournament's director sets.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tournament: Option<Box<TournamentTable>>,
}

/// Checked clocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Pacing {
    pub turn_timeout: Duration,
    pub time_bank: Duration,
    pub bot_delay: Duration,
    pub run_out_pause: Duration,
    pub hand_pause: Duration,
    pub max_absence: Duration,
}

/// Rules as someone asked for them. What is left out gets its default.
#[derive(Clone, Debug, Default)]
#[allow(missing_docs)]
pub struct Draft {
    pub name: Option<String>,
    pub limit: Limit,
    pub seat_count: Option<i64>,
    pub small_blind: Option<i64>,
    pub big_blind: Option<i64>,
    pub ante: i64,
    pub big_blind_ante: bool,
    pub allow_straddle: bool,
    pub min_buy_in: Option<i64>,
    pub max_buy_in: Option<i64>,
    pub bot_count: i64,
    pub bot_level: BotLevel,
    pub bot_style: Option<BotStyle>,
    pub roster: Arc<Roster>,
    pub allow_hints: bool,
    pub invite_only: bool,
    pub return_window: Duration,
    pub pacing: PacingDraft,
}

/// Clocks as someone asked for them.
#[derive(Clone, Copy, Debug, Default)]
#[allow(missing_docs)]
pub struct PacingDraft {
    pub turn_timeout: Option<Duration>,
    pub time_bank: Option<Duration>,
    pub bot_delay: Option<Duration>,
    pub run_out_pause: Option<Duration>,
    pub hand_pause: Option<Duration>,
    pub max_absence: Option<Duration>,
}

/// What an operator allows a [`Draft`], beyond what any table must keep to.
#[derive(Clone, Copy, Debug, Default)]
#[allow(missing_docs)]
pub struct Bounds {
    pub max_big_blind: Option<i64>,
    pub min_hand_pause: Duration,
    pub min_bot_delay: Duration,
}

/// Names a setting and what is wrong with it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{setting} {problem}")]
#[allow(missing_docs)]
pub struct SettingsError {
    pub setting: &'static str,
    pub problem: String,
    /// `min` and `max`, or the `other_field` that it clashes with.
    pub parameters: Vec<(&'static str, String)>,
}

fn within<T: PartialOrd + Debug>(
    setting: &'static str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<T, SettingsError> {
    if range.contains(&value) {
        return Ok(value);
    }
    let [min, max] = [range.start(), range.end()].map(|bound| format!("{bound:?}"));
    Err(SettingsError {
        setting,
        problem: format!("must be from {min} to {max}, not {value:?}"),
        parameters: vec![("min", min), ("max", max)],
    })
}

impl Draft {
    /// Fills in the defaults and checks the result.
    pub fn check(self) -> Result<Settings, SettingsError> {
        self.check_within(Bounds::default())
    }

    /// The same, within `bounds`. A default that falls outside them is brought inside.
    pub fn check_within(self, bounds: Bounds) -> Result<Settings, SettingsError> {
        let bound = (bounds.max_big_blind).map(|most| most.clamp(2, MAX_BIG_BLIND));
        let max_blind = bound.unwrap_or(MAX_BIG_BLIND);
        if let Some(small_blind) = self.small_blind {
            within("small_blind", small_blind, 1..=max_blind)?;
        }
        let usual = self.small_blind.map_or(10, |small| small * 2);
        let usual = bound.map_or(usual, |most| usual.min(most));
        let big = within("big_blind", self.big_blind.unwrap_or(usual), 2..=max_blind)?;
        let small = within("small_blind", self.small_blind.unwrap_or(big / 2), 1..=big)?;
        let seats = within("seat_count", self.seat_count.unwrap_or(6), 2..=9)?;

        let least = (20 * big).min(self.max_buy_in.unwrap_or(i64::MAX)).max(big);
        let least = within(
            "min_buy_in",
            self.min_buy_in.unwrap_or(least),
            big..=1000 * big,
        )?;
        let most = self.max_buy_in.unwrap_or(least.max(200 * big));
        let most = within("max_buy_in", most, least..=1000 * big)?;

        let clash = |setting, other: &str, problem: &str| {
            Err(SettingsError {
                setting,
                problem: problem.to_owned(),
                parameters: vec![("other_field", other.to_owned())],
            })
        };
        if self.allow_straddle && self.limit == Limit::FixedLimit {
            return clash(
                "allow_straddle",
                "structure",
                "cannot be set in fixed-limit",
            );
        }
        if self.big_blind_ante && self.ante == 0 {
            return clash("big_blind_ante", "ante", "needs an ante");
        }
        let limit = self.limit.name();
        Ok(Settings {
            name: self
                .name
                .unwrap_or_else(|| format!("{small}/{big} {limit}")),
            limit: self.limit,
            seat_count: seats as u8,
            small_blind: Chips(small),
            big_blind: Chips(big),
            ante: Chips(within("ante", self.ante, 0..=big)?),
            big_blind_ante: self.big_blind_ante,
            allow_straddle: self.allow_straddle,
            min_buy_in: Chips(least),
            max_buy_in: Chips(most),
            bot_count: within("bot_count", self.bot_count, 0..=seats - 1)? as u8,
            bot_level: self.bot_level,
            bot_style: self.bot_style,
            roster: self.roster,
            allow_hints: self.allow_hints,
            invite_only: self.invite_only,
            return_window: within("return_window", self.return_window, RETURN_WINDOWS)?,
            pacing: self.pacing.check(bounds)?,
            rake: None,
            tournament: None,
        })
    }
}

impl PacingDraft {
    fn check(self, bounds: Bounds) -> Result<Pacing, SettingsError> {
        let (none, second) = (Duration::ZERO, Duration::from_secs(1));
        let (bot_delay, hand_pause) = (bounds.min_bot_delay, bounds.min_hand_pause);
        let clock = |setting, given: Option<Duration>, default_ms, min: Duration, max_s| {
            let max = Duration::from_secs(max_s);
            let min = min.min(max);
            let default = Duration::from_millis(default_ms).max(min);
            let value = within(setting, given.unwrap_or(default), min..=max)?;
            Ok(Duration::from_millis(value.as_millis() as u64))
        };
        Ok(Pacing {
            turn_timeout: clock("turn_timeout", self.turn_timeout, 30_000, second, 600)?,
            time_bank: clock("time_bank", self.time_bank, 30_000, none, 600)?,
            bot_delay: clock("bot_delay", self.bot_delay, 800, bot_delay, 10)?,
            run_out_pause: clock("run_out_pause", self.run_out_pause, 1_000, none, 10)?,
            hand_pause: clock("hand_pause", self.hand_pause, 3_000, hand_pause, 60)?,
            max_absence: clock("max_absence", self.max_absence, 300_000, second, 3_600)?,
        })
    }
}

impl Settings {
    /// 100 big blinds, or the nearest that the table allows.
    pub fn usual_buy_in(&self) -> Chips {
        (self.big_blind * 100).clamp(self.min_buy_in, self.max_buy_in)
    }

    /// Whether the table's bots compare cards.
    pub fn has_colluding_bots(&self) -> bool {
        self.bot_style == Some(BotStyle::Team)
    }

    pub(super) fn structure(&self) -> Structure {
        let min_bet = self.big_blind;
        match self.limit {
            Limit::NoLimit => Structure::NoLimit { min_bet },
            Limit::PotLimit => Structure::PotLimit { min_bet },
            Limit::FixedLimit => Structure::FixedLimit {
                small_bet: min_bet,
                big_bet: min_bet * 2,
            },
        }
    }
}
