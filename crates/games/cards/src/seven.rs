//! Exactly seven cards, one hand at a time: six additions and two table reads.

use std::hint;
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
    + size_of_val(&FIRST_KEYS)
    + size_of_val(&HALF_KEYS)
    + size_of_val(&SETS);

/// Where a key counts cards, with four bits for each suit. It leaves every key even.
const SUITS_SHIFT: u32 = 4;
/// Counts start at three, so that a suit's fifth card sets the top bit of its count.
const NO_CARDS: u64 = 0x3333 << SUITS_SHIFT;
const FIVE_OF_A_SUIT: u64 = 0x8888 << SUITS_SHIFT;

const fn keys(start: u64, divisor: u64) -> [u64; 256] {
    let mut keys = [0; 256];
    let mut card = 0;
    while card < 52 {
        let suit = 1 << (SUITS_SHIFT as usize + card % 4 * 4);
        keys[card] = (start + RANK_KEYS[card / 4] + suit) / divisor;
        card += 1;
    }
    keys
}

// These have an entry for every byte, so that reading them needs no bounds check.
static KEYS: [u64; 256] = keys(0, 1);
static FIRST_KEYS: [u64; 256] = keys(NO_CARDS, 1);
static HALF_KEYS: [u64; 256] = keys(0, 2);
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
#[inline(always)]
pub fn evaluate_seven(cards: &[Card; 7]) -> Strength {
    let index = |card: &Card| usize::from(card.index());
    let sum = |start: u64, keys: &[u64; 256], cards: &[Card]| {
        (cards.iter()).fold(start, |sum, card| sum.wrapping_add(keys[index(card)]))
    };
    // Two short sums run side by side. Doubling one is free, and stops the compiler joining them.
    let front = sum(FIRST_KEYS[index(&cards[0])], &KEYS, &cards[1..4]);
    let key = front.wrapping_add(sum(0, &HALF_KEYS, &cards[4..]) << 1);
    if key & FIVE_OF_A_SUIT == 0 {
        return unsuited(key);
    }
    // Three hands in a hundred come here. They read their cards again, so that the rest need not
    // keep theirs in registers.
    hint::cold_path();
    let sets = hint::black_box(cards).iter().map(|card| SETS[index(card)]);
    flush(key, sets.fold(CardSet::EMPTY, |all, set| all | set))
}

#[inline]
fn unsuited(key: u64) -> Strength {
    let displacement = DISPLACEMENTS[(key as u32 >> BUCKET_SHIFT) as usize];
    Strength(UNSUITED[(key >> 48) as usize ^ usize::from(displacement)])
}

/// Seven cards with five of a suit have no room for a full house or quads, so only that suit matters.
#[inline]
fn flush(key: u64, cards: CardSet) -> Strength {
    let suit = ((key >> SUITS_SHIFT) & 0x8888).trailing_zeros() / 4 % 4;
    let ranks = (cards.0 >> (16 * suit)) as u16 & ALL_RANKS;
    Strength(u32::from(FLUSHES[usize::from(ranks)]) << 16)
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
