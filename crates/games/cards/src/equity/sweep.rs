//! Counts one board's showdowns for two players, without pairing their holdings.
//!
//! The holdings are visited from weakest to strongest. Each beats all that came before it, less
//! those that share one of its cards, which running totals for each card give at once.

use std::array;

use super::boards::Board;
use super::spot::Spot;
use super::tally::Tally;
use crate::seven::Partial;
use crate::{Holding, Strength};

/// For each player, a number of holdings and their weight. These are whole numbers, and no product
/// of two reaches 2⁵³, so the arithmetic is exact.
#[derive(Clone, Copy, Default)]
struct Mass([[f64; 2]; 2]);

impl Mass {
    #[inline]
    fn zip(self, other: Self, f: impl Fn(f64, f64) -> f64) -> Self {
        Self(array::from_fn(|p| {
            array::from_fn(|i| f(self.0[p][i], other.0[p][i]))
        }))
    }

    #[inline]
    fn plus(self, other: Self) -> Self {
        self.zip(other, |a, b| a + b)
    }

    #[inline]
    fn minus(self, other: Self) -> Self {
        self.zip(other, |a, b| a - b)
    }

    /// For each player, the pairings of their holdings here with their opponent's in `other`.
    #[inline]
    fn against(self, other: Self) -> Self {
        self.zip(Self([other.0[1], other.0[0]]), |a, b| a * b)
    }
}

/// A holding that is in either range, or in both.
struct Entry {
    hand: Partial,
    cards: [u8; 2],
    mass: Mass,
}

pub(super) struct Sweep {
    entries: Vec<Entry>,
    /// Indices of `entries`, in order of strength on the current ranks if flushes did not count.
    by_ranks: Vec<u64>,
    /// Those that the current board allows, in their true order.
    live: Vec<u64>,
}

/// An index under a strength, so that sorting the numbers sorts the holdings.
#[inline]
fn sort_key(strength: Strength, index: usize) -> u64 {
    u64::from(strength.value()) << 32 | index as u64
}

#[inline]
fn index_of(key: u64) -> usize {
    key as u32 as usize
}

impl Sweep {
    /// The counter, if there are just two players.
    pub fn new(spot: &Spot) -> Option<Self> {
        let players: &[_; 2] = spot.players.as_slice().try_into().ok()?;
        let mut entries: Vec<Option<Entry>> = Holding::all().map(|_| None).collect();
        for (player, candidates) in players.iter().enumerate() {
            for candidate in candidates {
                let entry = entries[candidate.holding.index()].get_or_insert(Entry {
                    hand: candidate.hand,
                    cards: candidate.holding.cards().map(u8::from),
                    mass: Mass::default(),
                });
                entry.mass.0[player] = [1.0, candidate.weight.into()];
            }
        }
        let entries: Vec<_> = entries.into_iter().flatten().collect();
        Some(Self {
            by_ranks: (0..entries.len() as u64).collect(),
            live: vec![0; entries.len()],
            entries,
        })
    }

    /// The work for one board.
    pub fn cost(&self) -> f64 {
        100.0 + 9.0 * self.entries.len() as f64
    }

    /// Prepares for boards with the ranks of this one. Most allow no flush, and need no other sort.
    pub fn order_for(&mut self, board: Board) {
        for key in &mut self.by_ranks {
            let index = index_of(*key);
            let hand = board.hand + self.entries[index].hand;
            *key = sort_key(hand.unsuited_strength(), index);
        }
        self.by_ranks.sort_unstable();
    }

    pub fn count(&mut self, board: Board, tally: &mut Tally) {
        let mut len = 0;
        for &key in &self.by_ranks {
            let hand = self.entries[index_of(key)].hand;
            self.live[len] = key;
            len += usize::from(!hand.cards.intersects(board.hand.cards));
        }
        let live = &mut self.live[..len];
        if board.hand.allows_flush() {
            for key in &mut *live {
                let index = index_of(*key);
                *key = sort_key((board.hand + self.entries[index].hand).strength(), index);
            }
            live.sort_unstable();
        }

        let (mut wins, mut weaker, mut mirrored) = <(Mass, Mass, Mass)>::default();
        let mut weaker_with = [Mass::default(); 52];
        for equals in live.chunk_by(|a, b| a >> 32 == b >> 32) {
            let equals = equals.iter().map(|&key| &self.entries[index_of(key)]);
            for entry in equals.clone() {
                let [a, b] = entry.cards.map(|card| weaker_with[usize::from(card)]);
                wins = wins.plus(entry.mass.against(weaker.minus(a).minus(b)));
            }
            for &Entry { cards, mass, .. } in equals {
                weaker = weaker.plus(mass);
                mirrored = mirrored.plus(mass.against(mass));
                for card in cards.map(usize::from) {
                    weaker_with[card] = weaker_with[card].plus(mass);
                }
            }
        }

        // All pairings, less those that share a card. A holding paired with itself shares two.
        let all = weaker.against(weaker).plus(mirrored);
        let legal = weaker_with
            .iter()
            .fold(all, |all, &with| all.minus(with.against(with)));
        let [first, second] = wins.0;
        let ties = [0, 1].map(|i| legal.0[0][i] - first[i] - second[i]);
        let copies = f64::from(board.copies);
        for (winners, [count, weight]) in [(0b01, first), (0b10, second), (0b11, ties)] {
            tally.add(winners, (count * copies) as u64, weight * copies);
        }
    }
}
