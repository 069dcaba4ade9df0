//! What can be wrong with a range, or doubtful about it.

use std::fmt;

use super::MAX_RANGE_BYTES;
use crate::Card;

/// Why a range could not be read. The strings are the start of the part at fault.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum RangeError {
    /// A part is in no known notation.
    #[error(
        "{0:?} is not a hand or a range: write two cards (AhKh), or forms such as QQ+, ATs+, KQo, A5s-A2s, 15% and random"
    )]
    Unreadable(String),
    /// The ends of a span have nothing in common.
    #[error("{0:?} is not a span: its ends must be alike, as in 22-66, A5s-A2s or T9s-54s")]
    Span(String),
    /// A weight is not a number, or is out of bounds.
    #[error(
        "{0:?} has a bad weight: write from :0 to :1 with a point (:0.25), from :0% to :100%, or a group such as [25]AKs,AQs[/25]"
    )]
    Weight(String),
    /// A hand has the same card twice.
    #[error("{0} appears twice")]
    Duplicate(Card),
    /// Nothing has a weight above zero.
    #[error("the range is empty: write \"random\" for any two cards")]
    Empty,
    /// The text has this many bytes, which is too many.
    #[error("a range may be {MAX_RANGE_BYTES} bytes long, and this one is {0}")]
    TooLong(usize),
}

/// A part that was read, but may not mean what its writer thought.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum RangeWarning {
    /// A `+` raises only the lower card, which in a hand such as `65s` cannot rise.
    PlusAddsNothing {
        /// What came before the `+`.
        hand: String,
        /// What solvers mean by it, such as `AKs-65s`, if that is more.
        span: Option<String>,
    },
}

impl fmt::Display for RangeWarning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self::PlusAddsNothing { hand, span } = self;
        write!(f, "the + in {hand}+ adds nothing, so it means {hand} alone")?;
        match span {
            Some(span) => write!(f, "; for the connectors from there up, write {span}"),
            None => Ok(()),
        }
    }
}
