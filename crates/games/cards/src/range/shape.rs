//! Holdings named by their ranks, such as `QQ`, `AK`, `T9s` or `Th9h`.

use std::fmt;

use crate::{Card, Holding, Rank, Suit};

/// Which suits a shape has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Suits {
    Any,
    Same,
    Different,
    /// The higher card's, and the lower's.
    Exactly(Suit, Suit),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Shape {
    high: u8,
    low: u8,
    suits: Suits,
}

impl Shape {
    pub fn new(a: Rank, b: Rank, suits: Suits) -> Self {
        let (high, low) = (a.max(b).index(), a.min(b).index());
        Self { high, low, suits }
    }

    pub fn holdings(self) -> impl Iterator<Item = Holding> {
        let cards = |rank: u8| Suit::ALL.map(|suit| Card::new(Rank::ALL[usize::from(rank)], suit));
        cards(self.high)
            .into_iter()
            .flat_map(move |a| cards(self.low).map(|b| (a, b)))
            .filter(move |(a, b)| match self.suits {
                Suits::Any => a > b,
                Suits::Same => a.suit() == b.suit(),
                Suits::Different => a.suit() != b.suit(),
                Suits::Exactly(high, low) => (a.suit(), b.suit()) == (high, low),
            })
            .filter_map(|(a, b)| Holding::new(a, b))
    }

    fn gap(self) -> u8 {
        self.high - self.low
    }

    /// The end of the span that `+` stands for: aces for a pair, or else the best kicker.
    pub fn best(self) -> Self {
        match self.gap() {
            0 => self.slid_to_ace(),
            _ => Self {
                low: self.high - 1,
                ..self
            },
        }
    }

    /// The shape with the same gap and an ace on top.
    pub fn slid_to_ace(self) -> Self {
        let high = Rank::Ace.index();
        Self {
            high,
            low: high - self.gap(),
            ..self
        }
    }

    /// The holdings from here to `end`, if the two share their top card or their gap.
    pub fn span(self, end: Self) -> Option<Vec<Holding>> {
        let slides = self.gap() == end.gap();
        let kicks = self.high == end.high && self.gap() > 0 && end.gap() > 0;
        (self.suits == end.suits && (slides || kicks)).then(|| {
            (self.low.min(end.low)..=self.low.max(end.low))
                .flat_map(|low| {
                    let high = if slides { low + self.gap() } else { self.high };
                    Self { high, low, ..self }.holdings()
                })
                .collect()
        })
    }
}

impl From<Holding> for Shape {
    fn from(holding: Holding) -> Self {
        let [high, low] = holding.cards();
        Self::new(
            high.rank(),
            low.rank(),
            Suits::Exactly(high.suit(), low.suit()),
        )
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [high, low] = [self.high, self.low].map(|rank| Rank::ALL[usize::from(rank)].symbol());
        match self.suits {
            Suits::Any => write!(f, "{high}{low}"),
            Suits::Same => write!(f, "{high}{low}s"),
            Suits::Different => write!(f, "{high}{low}o"),
            Suits::Exactly(a, b) => write!(f, "{high}{}{low}{}", a.symbol(), b.symbol()),
        }
    }
}
