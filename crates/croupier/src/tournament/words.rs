//! A tournament's figures in words.

use std::time::Duration;

use croupier_api::tournaments::v1::{Clock, Level, Settings, clock};
use prost_types::Timestamp;

use crate::terminal::grouped;

/// Such as `1st` or `1,012th`.
pub fn ordinal(number: i32) -> String {
    let ending = match (number % 100, number % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    grouped(number) + ending
}

/// Such as `50/100, ante 100`.
pub fn blinds(level: Level) -> String {
    let blinds = format!(
        "{}/{}",
        grouped(level.small_blind),
        grouped(level.big_blind)
    );
    match level.ante {
        0 => blinds,
        ante => format!("{blinds}, ante {}", grouped(ante)),
    }
}

/// Such as `100 + 10`, for the buy-in and the fee.
pub fn price(settings: &Settings) -> String {
    match (settings.buy_in, settings.fee) {
        (0, 0) => "free".to_owned(),
        (buy_in, 0) => grouped(buy_in),
        (buy_in, fee) => format!("{} + {}", grouped(buy_in), grouped(fee)),
    }
}

/// The time from `now` to `then`, such as `4m 30s`.
pub fn time_until(then: Timestamp, now: Option<Timestamp>) -> String {
    seconds(then.seconds.saturating_sub(now.unwrap_or(then).seconds))
}

/// What is left of a level or a break. A break that waits to begin has no time yet.
pub fn time_left(clock: &Clock, now: Option<Timestamp>) -> Option<String> {
    Some(match clock.time? {
        clock::Time::EndTime(end) => time_until(end, now),
        clock::Time::TimeLeft(left) => seconds(left.seconds),
    })
}

fn seconds(count: i64) -> String {
    humantime::format_duration(Duration::from_secs(count.try_into().unwrap_or(0))).to_string()
}

#[cfg(test)]
mod tests {
    #[test]
    fn places_have_their_endings() {
        let places = [1, 2, 3, 4, 11, 21, 112, 1_003].map(super::ordinal);
        let expected = [
            "1st", "2nd", "3rd", "4th", "11th", "21st", "112th", "1,003rd",
        ];
        assert_eq!(places, expected);
    }
}
