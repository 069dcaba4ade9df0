//! Removes old data in the background, a batch at a time. Every replica may do it at once.

use std::fmt::Display;
use std::time::Duration;

use crate::clock;

/// The most rows that one step should take, so that no transaction holds its locks for long.
pub const BATCH: i64 = 500;

const SHORTEST: Duration = Duration::from_hours(24);
const INTERVAL: Duration = Duration::from_hours(1);
/// Leaves the database to the players between batches.
const PAUSE: Duration = Duration::from_millis(50);

/// Reads a retention flag. The floor keeps `1m`, meant as a month, from deleting everything.
pub fn parse(text: &str) -> Result<Duration, &'static str> {
    humantime::parse_duration(text.trim())
        .or_else(|_| humantime::parse_duration(&text.trim().to_lowercase()))
        .ok()
        .filter(|kept| *kept >= SHORTEST)
        .ok_or("expected a day or more, such as 90days")
}

/// Now and every hour, calls `prune` until it removes nothing. It is given the SQL time before
/// which things are too old. With no limit in `kept`, this returns at once.
pub async fn enforce<F, E>(what: &'static str, kept: Option<Duration>, prune: impl Fn(i64) -> F)
where
    F: Future<Output = Result<u64, E>>,
    E: Display,
{
    let Some(kept) = kept else { return };
    loop {
        let (cutoff, mut removed) = (clock::to_sql(clock::now() - kept), 0);
        loop {
            match prune(cutoff).await {
                Ok(0) => break,
                Ok(count) => removed += count,
                Err(error) => {
                    tracing::warn!(%error, "cannot prune {what}; trying again in an hour");
                    break;
                }
            }
            tokio::time::sleep(PAUSE).await;
        }
        if removed > 0 {
            tracing::info!(removed, "pruned {what}");
        }
        tokio::time::sleep(INTERVAL).await;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_minute_is_not_taken_for_a_month() {
        assert!(parse("1m").is_err());
        assert!(parse("1M").is_ok_and(|kept| kept > 30 * SHORTEST));
        assert_eq!(parse(" 90 Days "), Ok(90 * SHORTEST));
    }
}
