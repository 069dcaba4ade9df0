//! How good a hand is, and what to call it.

use std::fmt;

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};

use crate::Rank;
use crate::rules::{ALL_RANKS, class};

/// The kinds of poker hand, weakest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Category {
    HighCard,
    Pair,
    TwoPair,
    ThreeOfAKind,
    Straight,
    Flush,
    FullHouse,
    FourOfAKind,
    StraightFlush,
    /// The ace-high straight flush.
    RoyalFlush,
}

/// The value of a hand: the greater wins, and equals split the pot.
///
/// From the top, the bits hold a class (3), a mask of the ranks that make the hand (13) and a mask of
/// the ranks that break ties (16). Each half fits a 16-bit vector lane. That leaves eight classes for
/// nine categories, so high card shares the lowest with a pair: it is a pair of nothing.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
#[repr(transparent)]
pub struct Strength(pub(crate) u32);

const ACE: u16 = 1 << 12;

/// The ranks in a mask, highest first.
pub(crate) fn ranks(mask: u16) -> impl Iterator<Item = Rank> {
    Rank::ALL
        .into_iter()
        .rev()
        .filter(move |rank| mask >> rank.index() & 1 == 1)
}

impl Strength {
    /// A number that compares as the strength does.
    #[inline]
    pub const fn value(self) -> u32 {
        self.0
    }

    pub(crate) const fn made(self) -> u16 {
        (self.0 >> 16) as u16 & ALL_RANKS
    }

    pub(crate) const fn kickers(self) -> u16 {
        self.0 as u16
    }

    /// The kind of hand.
    pub const fn category(self) -> Category {
        match (self.0 >> 16) as u16 & !ALL_RANKS {
            class::PAIR if self.made() == 0 => Category::HighCard,
            class::PAIR => Category::Pair,
            class::TWO_PAIR => Category::TwoPair,
            class::TRIPS => Category::ThreeOfAKind,
            class::STRAIGHT => Category::Straight,
            class::FLUSH => Category::Flush,
            class::FULL_HOUSE => Category::FullHouse,
            class::QUADS => Category::FourOfAKind,
            _ if self.made() == ACE => Category::RoyalFlush,
            _ => Category::StraightFlush,
        }
    }

    /// The ranks that [`describe`](Self::describe) names, in its order, for translating it.
    pub fn named_ranks(self) -> ArrayVec<Rank, 2> {
        let count = match self.category() {
            Category::RoyalFlush => 0,
            Category::TwoPair | Category::FullHouse => 2,
            _ => 1,
        };
        ranks(self.made())
            .chain(ranks(self.kickers()))
            .take(count)
            .collect()
    }

    /// The hand's English name, such as "Kings full of fives".
    pub fn describe(self) -> String {
        let plural = |rank: Rank| match rank {
            Rank::Six => "sixes".to_owned(),
            _ => format!("{}s", rank.name()),
        };
        let mut text = match (self.category(), self.named_ranks().as_slice()) {
            (Category::HighCard, &[top]) => format!("{} high", top.name()),
            (Category::Pair, &[rank]) => format!("pair of {}", plural(rank)),
            (Category::TwoPair, &[high, low]) => {
                format!("two pair, {} and {}", plural(high), plural(low))
            }
            (Category::ThreeOfAKind, &[rank]) => format!("three {}", plural(rank)),
            (Category::Straight, &[top]) => format!("{}-high straight", top.name()),
            (Category::Flush, &[top]) => format!("{}-high flush", top.name()),
            (Category::FullHouse, &[three, two]) => {
                format!("{} full of {}", plural(three), plural(two))
            }
            (Category::FourOfAKind, &[rank]) => format!("four {}", plural(rank)),
            (Category::StraightFlush, &[top]) => format!("{}-high straight flush", top.name()),
            (Category::RoyalFlush, _) => "royal flush".to_owned(),
            _ => "no cards".to_owned(),
        };
        text[..1].make_ascii_uppercase();
        text
    }
}

impl fmt::Debug for Strength {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({:#010x})", self.describe(), self.0)
    }
}
