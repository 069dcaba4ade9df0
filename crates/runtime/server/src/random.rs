//! Randomness from the operating system, for ids and secrets.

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
