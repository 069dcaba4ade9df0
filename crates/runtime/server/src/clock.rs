//! The wall clock, and time in its other forms.

use std::time::{SystemTime, UNIX_EPOCH};

use croupier_game::Timestamp;

/// The time now.
pub fn now() -> Timestamp {
    Timestamp::default()
        + SystemTime::now()
            .duration_since(UNIX_EPOCH)
            .unwrap_or_default()
}

/// Milliseconds since the epoch, as SQL stores them.
pub fn to_sql(time: Timestamp) -> i64 {
    i64::try_from(time.as_millis()).unwrap_or(i64::MAX)
}

/// The inverse of [`to_sql`].
pub fn from_sql(millis: i64) -> Timestamp {
    Timestamp::from_millis(u64::try_from(millis).unwrap_or(0))
}

/// The time as protobuf has it.
pub fn to_proto(time: Timestamp) -> prost_types::Timestamp {
    let millis = to_sql(time);
    prost_types::Timestamp {
        seconds: millis / 1000,
        nanos: (millis % 1000) as i32 * 1_000_000,
    }
}

/// The inverse of [`to_proto`]. Times out of range saturate.
pub fn from_proto(time: prost_types::Timestamp) -> Timestamp {
    from_sql(
        time.seconds
            .saturating_mul(1000)
            .saturating_add(i64::from(time.nanos / 1_000_000)),
    )
}
