//! Who is playing.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// A person's or a bot's identity, written as 16 hexadecimal digits.
///
/// People have the top bit clear, so their ids fit a signed SQL integer; bots have it set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct PlayerId(u64);

const BOT_BIT: u64 = 1 << 63;

impl PlayerId {
    /// The person with the low 63 of these bits.
    pub const fn person(bits: u64) -> Self {
        Self(bits & !BOT_BIT)
    }

    /// The bot with the low 63 of these bits.
    pub const fn bot(bits: u64) -> Self {
        Self(bits | BOT_BIT)
    }

    /// Whether this is a bot.
    pub const fn is_bot(self) -> bool {
        self.0 & BOT_BIT != 0
    }

    /// The id as stored in SQL.
    pub const fn to_i64(self) -> i64 {
        self.0.cast_signed()
    }

    /// The inverse of [`Self::to_i64`].
    pub const fn from_i64(stored: i64) -> Self {
        Self(stored.cast_unsigned())
    }
}

impl fmt::Display for PlayerId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

/// The text is not a player id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a player id is 16 hexadecimal digits")]
pub struct InvalidPlayerId;

impl FromStr for PlayerId {
    type Err = InvalidPlayerId;

    fn from_str(text: &str) -> Result<Self, InvalidPlayerId> {
        let text = text.trim();
        if text.len() != 16 || !text.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return Err(InvalidPlayerId);
        }
        u64::from_str_radix(text, 16)
            .map(Self)
            .map_err(|_| InvalidPlayerId)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_reads_back_in_either_case() {
        let id = PlayerId::person(0xab);
        assert_eq!(id.to_string(), "00000000000000ab");
        assert_eq!(" 00000000000000AB ".parse(), Ok(id));
        assert_eq!("+0000000000000ab".parse::<PlayerId>(), Err(InvalidPlayerId));
    }

    #[test]
    fn people_and_bots_never_share_an_id() {
        assert!(!PlayerId::person(u64::MAX).is_bot());
        assert!(PlayerId::bot(0).is_bot());
    }
}
