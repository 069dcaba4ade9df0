//! Rate limits, kept by each replica in its own memory.

use std::hash::Hash;
use std::num::NonZeroU32;
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use governor::clock::Clock;
use governor::{DefaultDirectRateLimiter, Quota};
use quick_cache::sync::Cache;
use tonic::Status;

use crate::{Failure, Reason};

/// Callers tracked by one limiter. Past it, those seen least are forgotten.
const MAX_KEYS: usize = 100_000;

/// So many in a second, a minute or an hour, which may all come at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rate(Option<Quota>);

impl Rate {
    /// No limit.
    pub const OFF: Self = Self(None);

    /// This rate, and its burst, multiplied.
    #[must_use]
    pub fn times(self, factor: u32) -> Self {
        Self(self.0.and_then(|quota| {
            let burst = quota.burst_size().saturating_mul(NonZeroU32::new(factor)?);
            Some(Quota::with_period(quota.replenish_interval() / factor)?.allow_burst(burst))
        }))
    }

    /// The rate that can be kept up, if there is a limit.
    pub fn per_second(self) -> Option<f64> {
        Some(self.0?.replenish_interval().as_secs_f64().recip())
    }
}

impl FromStr for Rate {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const EXPECTED: &str = "expected a rate such as 20/s, 10/m or 100/h, or off";
        let text = text.trim().to_ascii_lowercase();
        if text == "off" {
            return Ok(Self::OFF);
        }
        let (count, unit) = text.split_once('/').ok_or(EXPECTED)?;
        let count: NonZeroU32 = count.trim().parse().map_err(|_| EXPECTED)?;
        Ok(Self(Some(match unit.trim() {
            "s" | "sec" | "second" => Quota::per_second(count),
            "m" | "min" | "minute" => Quota::per_minute(count),
            "h" | "hour" => Quota::per_hour(count),
            _ => return Err(EXPECTED),
        })))
    }
}

/// Holds each key to a [`Rate`].
pub struct RateLimiter<K> {
    what: &'static str,
    rate: Rate,
    buckets: Cache<K, Arc<DefaultDirectRateLimiter>>,
}

impl<K: Clone + Eq + Hash> RateLimiter<K> {
    /// `what` is the plural of what is counted, for the error's message.
    pub fn new(what: &'static str, rate: Rate) -> Self {
        Self {
            what,
            rate,
            buckets: Cache::new(MAX_KEYS),
        }
    }

    /// Counts one, or answers `RATE_LIMITED` with the time to wait.
    pub fn check(&self, key: &K) -> Result<(), Status> {
        let Some(quota) = self.rate.0 else {
            return Ok(());
        };
        let Ok(bucket) = self.buckets.get_or_insert_with(key, || {
            Ok::<_, std::convert::Infallible>(Arc::new(DefaultDirectRateLimiter::direct(quota)))
        });
        bucket.check().map_err(|until| {
            let wait = until.wait_time_from(bucket.clock().now()) + Duration::from_millis(1);
            let message = format!(
                "too many {}; try again in {} s",
                self.what,
                wait.as_secs() + 1
            );
            Failure::new(Reason::RateLimited, message)
                .retry_after(wait)
                .into()
        })
    }
}
