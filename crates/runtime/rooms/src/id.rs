//! The name of a room.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

const MAX_LENGTH: usize = 64;

/// Up to 64 lower-case letters, digits and hyphens, which makes it safe inside any key or log.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RoomId(Arc<str>);

/// The text cannot name a room.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("an id is 1 to {MAX_LENGTH} letters, digits and hyphens")]
pub struct InvalidRoomId;

impl RoomId {
    /// The id that is these bits in hexadecimal.
    pub fn from_bits(bits: u64) -> Self {
        Self(format!("{bits:016x}").into())
    }

    /// The id as text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for RoomId {
    type Err = InvalidRoomId;

    fn from_str(text: &str) -> Result<Self, InvalidRoomId> {
        let text = text.trim();
        let allowed = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'-';
        if (1..=MAX_LENGTH).contains(&text.len()) && text.bytes().all(allowed) {
            Ok(Self(text.to_ascii_lowercase().into()))
        } else {
            Err(InvalidRoomId)
        }
    }
}

impl serde::Serialize for RoomId {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.0)
    }
}

impl fmt::Display for RoomId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_and_padding_are_ignored() {
        assert_eq!(" Low-1 ".parse::<RoomId>().unwrap().as_str(), "low-1");
    }

    #[test]
    fn what_could_escape_a_key_is_refused() {
        for text in ["", "a{b}", "a:b", "a\nb", &"a".repeat(65)] {
            assert_eq!(text.parse::<RoomId>(), Err(InvalidRoomId), "{text:?}");
        }
    }
}
