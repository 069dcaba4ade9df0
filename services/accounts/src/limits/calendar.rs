//! Days, weeks and months, in UTC.

use std::ops::Range;

use croupier_game::Timestamp;
use serde::{Deserialize, Serialize};
use time::Date;

use crate::leaderboard::{self, MILLIS_PER_DAY};

const JULIAN_DAY_OF_EPOCH: i64 = 2_440_588;

/// The span over which a loss limit counts. The names are a stored format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Period {
    Day,
    Week,
    Month,
}

impl Period {
    pub const ALL: [Self; 3] = [Self::Day, Self::Week, Self::Month];

    /// The days, counted from the epoch, of the period that `time` is in.
    pub fn days(self, time: Timestamp) -> Range<i64> {
        let today = leaderboard::Period::Day.index(time);
        let julian = i32::try_from(today + JULIAN_DAY_OF_EPOCH).unwrap_or(i32::MAX);
        let date = Date::from_julian_day(julian).unwrap_or(Date::MAX);
        let (gone, length) = match self {
            Self::Day => (0, 1),
            Self::Week => (date.weekday().number_days_from_monday(), 7),
            Self::Month => (date.day() - 1, date.month().length(date.year())),
        };
        let start = today - i64::from(gone);
        start..start + i64::from(length)
    }
}

/// The start of a day.
pub fn midnight(day: i64) -> Timestamp {
    Timestamp::from_millis(u64::try_from(day).unwrap_or(0) * MILLIS_PER_DAY)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn periods_follow_the_calendar() {
        let at = |text: &str| {
            Timestamp::default()
                + humantime::parse_rfc3339(text)
                    .unwrap()
                    .duration_since(std::time::UNIX_EPOCH)
                    .unwrap()
        };
        let bounds = |time| {
            Period::ALL
                .map(|period| period.days(at(time)))
                .map(|days| (midnight(days.start), midnight(days.end)))
        };
        let span = |from: &str, to: &str| {
            (
                at(&format!("{from}T00:00:00Z")),
                at(&format!("{to}T00:00:00Z")),
            )
        };
        assert_eq!(
            bounds("2024-02-29T23:59:59Z"),
            [
                span("2024-02-29", "2024-03-01"),
                span("2024-02-26", "2024-03-04"),
                span("2024-02-01", "2024-03-01")
            ]
        );
        assert_eq!(
            bounds("2023-01-01T00:00:00Z"),
            [
                span("2023-01-01", "2023-01-02"),
                span("2022-12-26", "2023-01-02"),
                span("2023-01-01", "2023-02-01")
            ]
        );
    }
}
