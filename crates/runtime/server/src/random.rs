//! Randomness from the operating system, for ids and secrets.

use std::time::Duration;

use ring::rand::{SecureRandom, SystemRandom};

/// `N` unpredictable bytes.
pub fn bytes<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    SystemRandom::new()
        .fill(&mut bytes)
        .expect("the operating system has a random source");
    bytes
}

/// 128 unpredictable bits, as 32 hexadecimal digits.
pub fn id() -> String {
    format!("{:032x}", u128::from_le_bytes(bytes()))
}

/// A time from half of `longest` to all of it, so that things begun together do not end together.
pub(crate) fn jittered(longest: Duration) -> Duration {
    let share = f64::from(u32::from_le_bytes(bytes())) / f64::from(u32::MAX);
    longest.mul_f64(0.5 + share / 2.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn jitter_covers_the_upper_half() {
        let draw = |_| jittered(Duration::from_secs(10)).as_secs();
        let seconds: std::collections::BTreeSet<_> = (0..1000).map(draw).collect();
        assert_eq!(Vec::from_iter(seconds), [5, 6, 7, 8, 9]);
    }
}
