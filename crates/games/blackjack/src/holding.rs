//! Cards as blackjack counts them: by value, with no suit or order.

use std::ops::{Add, Index};

use croupier_cards::{Card, Rank};

/// What a card counts for, from 1 for an ace to 10.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Value(u8);

impl Value {
    /// An ace.
    pub const ACE: Self = Self(1);
    /// A ten or a picture card.
    pub const TEN: Self = Self(10);

    /// Every value, aces first.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (1..=10).map(Self)
    }

    /// With an ace as 1.
    pub fn points(self) -> u8 {
        self.0
    }

    pub(crate) fn index(self) -> usize {
        usize::from(self.0 - 1)
    }
}

impl From<Card> for Value {
    fn from(card: Card) -> Self {
        match card.rank() {
            Rank::Ace => Self::ACE,
            rank => Self((rank.index() + 2).min(10)),
        }
    }
}

/// How many cards there are of each value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Counts([u8; 10]);

impl Counts {
    /// A full shoe, of up to eight decks.
    pub(crate) fn of_decks(decks: u8) -> Self {
        let mut counts = [4 * decks; 10];
        counts[Value::TEN.index()] *= 4;
        Self(counts)
    }

    /// How many in all.
    pub fn size(self) -> u32 {
        self.0.iter().map(|&count| u32::from(count)).sum()
    }

    /// What is left when `taken` are gone.
    pub(crate) fn without(self, taken: Self) -> Self {
        Self(std::array::from_fn(|at| {
            self.0[at].saturating_sub(taken.0[at])
        }))
    }

    /// The chance that a card drawn from these has `value`; 0 if there are none.
    pub(crate) fn chance(self, value: Value) -> f64 {
        f64::from(self[value]) / f64::from(self.size().max(1))
    }
}

impl Index<Value> for Counts {
    type Output = u8;

    fn index(&self, value: Value) -> &u8 {
        &self.0[value.index()]
    }
}

impl Add<Value> for Counts {
    type Output = Self;

    fn add(mut self, value: Value) -> Self {
        self.0[value.index()] += 1;
        self
    }
}

impl<V: Into<Value>> FromIterator<V> for Counts {
    fn from_iter<I: IntoIterator<Item = V>>(values: I) -> Self {
        (values.into_iter()).fold(Self::default(), |counts, value| counts + value.into())
    }
}

/// All that the rules ask of one hand.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Holding {
    /// Its cards.
    pub cards: Counts,
    /// The pair that it was split from, if it was.
    pub split_from: Option<Value>,
}

impl Holding {
    /// A hand that was not split from another.
    pub fn of<V: Into<Value>>(cards: impl IntoIterator<Item = V>) -> Self {
        Self {
            cards: cards.into_iter().collect(),
            split_from: None,
        }
    }

    fn hard_total(self) -> u32 {
        let counts = self.cards.0.iter().zip(1..);
        counts
            .map(|(&count, points)| u32::from(count) * points)
            .sum()
    }

    /// Whether an ace counts as 11.
    pub fn is_soft(self) -> bool {
        self.cards[Value::ACE] > 0 && self.hard_total() <= 11
    }

    /// The best total. Above 21 the hand is bust.
    pub fn total(self) -> u32 {
        self.hard_total() + if self.is_soft() { 10 } else { 0 }
    }

    /// Whether it is 21 on the first two cards. After a split, that is only 21.
    pub fn is_blackjack(self) -> bool {
        self.split_from.is_none() && self.cards.size() == 2 && self.total() == 21
    }

    /// The value of its cards, if it is just two of one value.
    pub fn pair(self) -> Option<Value> {
        Value::all().find(|&value| self.cards[value] == 2 && self.cards.size() == 2)
    }
}

impl Add<Value> for Holding {
    type Output = Self;

    fn add(self, value: Value) -> Self {
        let cards = self.cards + value;
        Self { cards, ..self }
    }
}
