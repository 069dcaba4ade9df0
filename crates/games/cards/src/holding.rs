//! A player's two cards.

use std::fmt;

use crate::{Card, CardSet};

/// Two different cards, in no order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Holding {
    high: Card,
    low: Card,
}

impl Holding {
    /// How many there are.
    pub const COUNT: usize = 1326;

    /// The holding of these cards, unless they are the same card.
    #[inline]
    pub fn new(a: Card, b: Card) -> Option<Self> {
        (a != b).then(|| Self {
            high: a.max(b),
            low: a.min(b),
        })
    }

    /// The holding of these cards, if there are two.
    pub fn from_set(cards: CardSet) -> Option<Self> {
        let mut each = cards.iter();
        Self::new(each.next()?, each.next()?).filter(|_| cards.len() == 2)
    }

    /// Every holding, in index order.
    pub fn all() -> impl Iterator<Item = Self> {
        static ALL: [Holding; Holding::COUNT] = {
            let (high, low) = (Card::ALL[1], Card::ALL[0]);
            let mut all = [Holding { high, low }; Holding::COUNT];
            let mut pair = 0;
            while pair < 52 * 52 {
                let (high, low) = (Card::ALL[pair / 52], Card::ALL[pair % 52]);
                if low.index() < high.index() {
                    all[Holding { high, low }.index()] = Holding { high, low };
                }
                pair += 1;
            }
            all
        };
        ALL.iter().copied()
    }

    /// A number below [`COUNT`](Self::COUNT), for tables of holdings.
    #[inline]
    pub const fn index(self) -> usize {
        let high = self.high.index() as usize;
        high * (high - 1) / 2 + self.low.index() as usize
    }

    /// The cards, higher first.
    #[inline]
    pub const fn cards(self) -> [Card; 2] {
        [self.high, self.low]
    }
}

impl From<Holding> for CardSet {
    #[inline]
    fn from(holding: Holding) -> Self {
        Self::of(holding.high).with(holding.low)
    }
}

impl fmt::Display for Holding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.high, self.low)
    }
}

impl fmt::Debug for Holding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
