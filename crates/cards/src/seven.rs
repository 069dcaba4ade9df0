//! Exactly seven cards, one hand at a time: seven additions and two table reads.

use std::ops::Add;

use crate::rules::ALL_RANKS;
use crate::{Card, CardSet, Strength};

// See build.rs.
include!(concat!(env!("OUT_DIR"), "/tables.rs"));

/// The size of the evaluator's lookup tables, all of which are built at compile time.
pub const TABLE_BYTES: usize = size_of_val(&DISPLACEMENTS)
    + size_of_val(&UNSUITED)
    + size_of_val(&FLUSHES)
    + size_of_val(&KEYS)
    + size_of_val(&SETS);

/// Where a key counts cards, with four bits for each suit: clear of the carries from its low half.
const SUITS_SHIFT: u32 = 32;
/// Counts start at three, so that a suit's fifth card sets the top bit of its count.
const NO_CARDS: u64 = 0x3333 << SUITS_SHIFT;
const FIVE_OF_A_SUIT: u64 = 0x8888 << SUITS_SHIFT;

// These two have an entry for every byte, so that reading them needs no bounds check.
static KEYS: [u64; 256] = {
    let mut keys = [0; 256];
    let mut card = 0;
    while card < 52 {
        keys[card] = RANK_KEYS[card / 4] | 1 << (SUITS_SHIFT as usize + card % 4 * 4);
        card += 1;
    }
    keys
};
static SETS: [CardSet; 256] = {
    let mut sets = [CardSet::EMPTY; 256];
    let mut card = 0;
    while card < 52 {
        sets[card] = CardSet::of(Card::ALL[card]);
        card += 1;
    }
    sets
};

/// The strength of seven distinct cards: the same as [`evaluate`](crate::evaluate), but faster.
///
/// If a card is repeated, the answer means nothing.
#[inline]
pub fn evaluate_seven(cards: &[Card; 7]) -> Strength {
    let key = cards.iter().fold(NO_CARDS, |sum, card| {
        sum.wrapping_add(KEYS[usize::from(card.index())])
    });
    if key & FIVE_OF_A_SUIT == 0 {
        unsuited(key)
    } else {
        flush_among(key, cards)
    }
}

/// Three hands in a hundred come here. Inlined, it would make the rest hold on to their cards.
#[cold]
#[inline(never)]
fn flush_among(key: u64, cards: &[Card; 7]) -> Strength {
    let sets = cards.iter().map(|card| SETS[usize::from(card.index())]);
    flush(key, sets.fold(CardSet::EMPTY, |all, set| all | set))
}

#[inline]
fn unsuited(key: u64) -> Strength {
    let slot = key as u16 ^ DISPLACEMENTS[(key >> BUCKET_SHIFT) as usize];
    Strength(UNSUITED[usize::from(slot)])
}

/// Seven cards with five of a suit have no room for a full house or quads, so only that suit matters.
#[inline]
fn flush(key: u64, cards: CardSet) -> Strength {
    let suit = (key & FIVE_OF_A_SUIT).trailing_zeros() / 4 % 4;
    Strength(FLUSHES[usize::from((cards.0 >> (16 * suit)) as u16 & ALL_RANKS)])
}

/// Some of a hand's seven cards, summed once to be used in many hands: a board, or a holding.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Partial {
    key: u64,
    pub cards: CardSet,
}

impl Partial {
    /// The strength, once there are seven cards.
    #[inline]
    pub fn strength(self) -> Strength {
        let key = self.key.wrapping_add(NO_CARDS);
        if key & FIVE_OF_A_SUIT == 0 {
            unsuited(key)
        } else {
            flush(key, self.cards)
        }
    }

    /// Whether this board has three cards of a suit.
    #[inline]
    pub fn allows_flush(self) -> bool {
        self.key.wrapping_add(0x5555 << SUITS_SHIFT) & FIVE_OF_A_SUIT != 0
    }

    /// The strength of seven cards if flushes did not count. Here a card may be repeated.
    #[inline]
    pub fn unsuited_strength(self) -> Strength {
        unsuited(self.key)
    }
}

impl From<Card> for Partial {
    #[inline]
    fn from(card: Card) -> Self {
        let index = usize::from(card.index());
        Self {
            key: KEYS[index],
            cards: SETS[index],
        }
    }
}

impl From<CardSet> for Partial {
    fn from(cards: CardSet) -> Self {
        cards.iter().map(Self::from).fold(Self::default(), Add::add)
    }
}

impl Add for Partial {
    type Output = Self;

    #[inline]
    #[expect(clippy::suspicious_arithmetic_impl, reason = "sets add by union")]
    fn add(self, other: Self) -> Self {
        Self {
            key: self.key.wrapping_add(other.key),
            cards: CardSet(self.cards.0 | other.cards.0),
        }
    }
}
