//! Hashes and salts.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// Exactly `N` bytes, shown and parsed as hexadecimal.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Bytes<const N: usize>(#[serde(with = "serde_bytes")] pub [u8; N]);

/// A SHA-256 hash.
pub type Digest = Bytes<32>;
/// What keeps one card's hash from being guessed.
pub type Salt = Bytes<16>;

/// Text or bytes that do not make a hash or a salt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected {length} bytes, written as {} hexadecimal digits", length * 2)]
pub struct InvalidBytes {
    length: usize,
}

impl<const N: usize> FromStr for Bytes<N> {
    type Err = InvalidBytes;

    fn from_str(text: &str) -> Result<Self, InvalidBytes> {
        let mut bytes = [0; N];
        hex::decode_to_slice(text.trim(), &mut bytes).map_err(|_| InvalidBytes { length: N })?;
        Ok(Self(bytes))
    }
}

impl<const N: usize> From<[u8; N]> for Bytes<N> {
    fn from(bytes: [u8; N]) -> Self {
        Self(bytes)
    }
}

impl<const N: usize> TryFrom<&[u8]> for Bytes<N> {
    type Error = InvalidBytes;

    fn try_from(bytes: &[u8]) -> Result<Self, InvalidBytes> {
        (bytes.try_into().map(Self)).map_err(|_| InvalidBytes { length: N })
    }
}

impl<const N: usize> fmt::Display for Bytes<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&hex::encode(self.0))
    }
}

impl<const N: usize> fmt::Debug for Bytes<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
