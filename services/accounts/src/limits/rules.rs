//! What a player has asked to be held to, and how that may change.

use std::collections::BTreeMap;
use std::time::Duration;

use croupier_game::Timestamp;
use serde::{Deserialize, Serialize};

use super::Period;

/// How long a loosening waits.
const COOLING_OFF: Duration = Duration::from_hours(24);

/// One player's limits. As JSON, this is a stored format.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Limits {
    pub losses: BTreeMap<Period, LossLimit>,
    pub break_end: Timestamp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LossLimit {
    pub amount: i64,
    pub pending: Option<Loosening>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Loosening {
    /// `None` removes the limit.
    pub amount: Option<i64>,
    pub at: Timestamp,
}

/// What a player asks for.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    LossLimit(Period, Option<i64>),
    Break(Duration),
}

impl Limits {
    /// The limits once every loosening that is due by `now` has taken effect.
    pub fn advance_to(mut self, now: Timestamp) -> Self {
        self.losses.retain(
            |_, limit| match limit.pending.take_if(|pending| pending.at <= now) {
                Some(due) => due
                    .amount
                    .inspect(|&amount| limit.amount = amount)
                    .is_some(),
                None => true,
            },
        );
        self
    }

    /// Changes limits that are as of `now`.
    pub fn apply(&mut self, change: Change, now: Timestamp) {
        match change {
            Change::Break(length) => {
                self.break_end = (now + length).max(self.break_end.min(now + COOLING_OFF))
            }
            Change::LossLimit(period, amount) => match self.losses.get_mut(&period) {
                Some(limit) if amount.is_none_or(|amount| amount > limit.amount) => {
                    // A wait already begun also serves for anything that is no looser.
                    let covers = |waiting: &Loosening| {
                        amount.unwrap_or(i64::MAX) <= waiting.amount.unwrap_or(i64::MAX)
                    };
                    let at = limit
                        .pending
                        .filter(covers)
                        .map_or(now + COOLING_OFF, |waiting| waiting.at);
                    limit.pending = Some(Loosening { amount, at });
                }
                _ => self.losses.extend(amount.map(|amount| {
                    (
                        period,
                        LossLimit {
                            amount,
                            pending: None,
                        },
                    )
                })),
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hour(hours: u64) -> Timestamp {
        Timestamp::default() + Duration::from_hours(hours)
    }

    /// The limits at hour `at`, after these changes at their hours.
    fn after(changes: impl IntoIterator<Item = (u64, Change)>, at: u64) -> Limits {
        let mut limits = Limits::default();
        for (when, change) in changes {
            limits = limits.advance_to(hour(when));
            limits.apply(change, hour(when));
        }
        limits.advance_to(hour(at))
    }

    fn daily(changes: &[(u64, Option<i64>)], at: u64) -> Option<i64> {
        let changes = changes
            .iter()
            .map(|&(when, amount)| (when, Change::LossLimit(Period::Day, amount)));
        after(changes, at)
            .losses
            .get(&Period::Day)
            .map(|limit| limit.amount)
    }

    #[test]
    fn tightening_is_immediate_and_loosening_waits_a_day() {
        assert_eq!(daily(&[(0, Some(9)), (1, Some(0))], 1), Some(0));
        for looser in [Some(10), None] {
            let changes = [(0, Some(9)), (1, looser)];
            assert_eq!(
                [daily(&changes, 24), daily(&changes, 25)],
                [Some(9), looser]
            );
        }
    }

    #[test]
    fn a_small_loosening_cannot_be_swapped_for_a_large_one() {
        let changes = [(0, Some(9)), (1, Some(10)), (24, None)];
        assert_eq!([daily(&changes, 47), daily(&changes, 48)], [Some(9), None]);
        assert_eq!(
            daily(&[(0, Some(9)), (1, None), (24, Some(10))], 25),
            Some(10)
        );
    }

    #[test]
    fn setting_the_limit_again_calls_off_a_loosening() {
        assert_eq!(daily(&[(0, Some(9)), (1, None), (2, Some(9))], 99), Some(9));
    }

    #[test]
    fn a_break_lengthens_at_once_and_is_cut_short_only_after_a_day() {
        let end = |breaks: [(u64, u64); 2]| {
            after(
                breaks.map(|(when, hours)| (when, Change::Break(Duration::from_hours(hours)))),
                0,
            )
            .break_end
        };
        assert_eq!(end([(0, 2), (1, 100)]), hour(101));
        assert_eq!(end([(0, 100), (1, 0)]), hour(25));
        assert_eq!(end([(0, 100), (1, 50)]), hour(51));
        assert_eq!(end([(0, 2), (1, 0)]), hour(2));
    }

    #[test]
    fn limits_keep_their_stored_form() {
        let limits = after(
            [Some(9), None].map(|amount| (0, Change::LossLimit(Period::Week, amount))),
            0,
        );
        let stored = r#"{"losses":{"week":{"amount":9,"pending":{"amount":null,"at":86400000}}},"break_end":0}"#;
        assert_eq!(serde_json::from_str::<Limits>(stored).unwrap(), limits);
    }
}
