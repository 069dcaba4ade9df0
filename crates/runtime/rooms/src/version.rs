//! Where a room is in its history.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// One commit of a room. Its text form is the cursor that clients hold.
///
/// After a store loses acknowledged writes, the same number can name another state. The random
/// tag keeps a stale cache or cursor from passing for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "(u64, u64)", into = "(u64, u64)")]
pub struct Version {
    /// Counts commits from 1.
    pub sequence: u64,
    /// Drawn afresh for each commit.
    pub tag: u64,
}

impl From<(u64, u64)> for Version {
    fn from((sequence, tag): (u64, u64)) -> Self {
        Self { sequence, tag }
    }
}

impl From<Version> for (u64, u64) {
    fn from(version: Version) -> Self {
        (version.sequence, version.tag)
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:x}.{:x}", self.sequence, self.tag)
    }
}

/// The text was never a cursor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("not a cursor")]
pub struct InvalidCursor;

impl FromStr for Version {
    type Err = InvalidCursor;

    fn from_str(text: &str) -> Result<Self, InvalidCursor> {
        let (sequence, tag) = text.trim().split_once('.').ok_or(InvalidCursor)?;
        let number = |digits| u64::from_str_radix(digits, 16).map_err(|_| InvalidCursor);
        Ok(Self {
            sequence: number(sequence)?,
            tag: number(tag)?,
        })
    }
}
