//! What the commands that play, load and run tournaments have in common.

pub mod autopilot;
pub mod words;

use std::time::Duration;

/// Reads a flag such as `90s` or `5m`.
pub fn length(text: &str) -> Result<prost_types::Duration, &'static str> {
    let time = humantime::parse_duration(&text.trim().to_lowercase()).ok();
    let time = time.filter(|time| *time <= Duration::from_hours(24 * 366));
    (time.and_then(|time| time.try_into().ok()))
        .ok_or("expected a time such as 90s or 5m, of at most a year")
}

/// Reads a flag that is an amount, such as `1,500`.
pub fn chips(text: &str) -> Result<i64, &'static str> {
    let amount = text.trim().replace([',', '_'], "").parse().ok();
    (amount.filter(|amount| *amount >= 0)).ok_or("expected a number of chips, such as 1500")
}
