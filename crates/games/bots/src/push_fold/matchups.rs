//! How each starting hand fares all-in against the best so many.

use std::array;
use std::sync::LazyLock;

use croupier_cards::{Card, evaluate_seven};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;

/// The kinds of starting hand: pairs, suited and offsuit.
pub const KINDS: usize = 169;
/// Each is a board and 23 hands. This many give a hand's equity to about half a percent.
const DEALS: usize = 60_000;
/// Hands are ranked by how they fare against this many of the best against a random one.
const TYPICAL_RANGE: usize = 90;

/// Sampled on first use, from a fixed seed.
pub static MATCHUPS: LazyLock<Matchups> = LazyLock::new(Matchups::sample);

/// A hand is named by its rank, 0 for aces. A range is named by its width: it holds the ranks below.
pub struct Matchups {
    rank_of_kind: [usize; KINDS],
    /// For each rank and width, the sum over that range.
    totals: Vec<[Tally; KINDS + 1]>,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    showdowns: u32,
    /// Two for a win, and one for a tie.
    points: u32,
}

impl Tally {
    fn plus(self, other: Self) -> Self {
        Self {
            showdowns: self.showdowns + other.showdowns,
            points: self.points + other.points,
        }
    }

    fn equity(self) -> f64 {
        f64::from(self.points) / f64::from(2 * self.showdowns.max(1))
    }
}

fn kind([a, b]: [Card; 2]) -> usize {
    let [x, y] = [a, b].map(|card| usize::from(card.rank().index()));
    match a.suit() == b.suit() {
        true => 13 * x.max(y) + x.min(y),
        false => 13 * x.min(y) + x.max(y),
    }
}

/// Every kind against every other.
fn showdowns() -> Vec<[Tally; KINDS]> {
    let mut tallies = vec![[Tally::default(); KINDS]; KINDS];
    let (mut deck, rng) = (Card::ALL, &mut Xoshiro256PlusPlus::seed_from_u64(0));
    for _ in 0..DEALS {
        deck.shuffle(rng);
        let [b1, b2, b3, b4, b5, rest @ ..] = deck;
        let hands: [_; 23] = array::from_fn(|index| {
            let [a, b] = [rest[2 * index], rest[2 * index + 1]];
            (kind([a, b]), evaluate_seven(&[a, b, b1, b2, b3, b4, b5]))
        });
        for (index, &(own, strength)) in hands.iter().enumerate() {
            let row = &mut tallies[own];
            for &(other, rival) in hands[..index].iter().chain(&hands[index + 1..]) {
                row[other].showdowns += 1;
                row[other].points += u32::from(strength > rival) + u32::from(strength >= rival);
            }
        }
    }
    tallies
}

impl Matchups {
    fn sample() -> Self {
        let tallies = showdowns();
        let best_against = |range: &[usize]| {
            let equities: [_; KINDS] = array::from_fn(|own| {
                let each = range.iter().map(|&other| tallies[own][other]);
                each.fold(Tally::default(), Tally::plus).equity()
            });
            let mut kinds: Vec<_> = (0..KINDS).collect();
            kinds.sort_by(|&a, &b| equities[b].total_cmp(&equities[a]));
            kinds
        };
        let all: Vec<_> = (0..KINDS).collect();
        let order = best_against(&best_against(&all)[..TYPICAL_RANGE]);

        let (mut rank_of_kind, mut totals) = ([0; KINDS], Vec::new());
        for (rank, &own) in order.iter().enumerate() {
            rank_of_kind[own] = rank;
            let mut sums = [Tally::default(); KINDS + 1];
            for (width, &other) in order.iter().enumerate() {
                sums[width + 1] = sums[width].plus(tallies[own][other]);
            }
            totals.push(sums);
        }
        Self {
            rank_of_kind,
            totals,
        }
    }

    pub fn rank(&self, cards: [Card; 2]) -> usize {
        self.rank_of_kind[kind(cards)]
    }

    /// A hand's share of the pot against a range.
    pub fn equity(&self, rank: usize, width: usize) -> f64 {
        self.totals[rank][width].equity()
    }

    /// The chance that an opponent of this hand holds one of a range.
    pub fn chance(&self, rank: usize, width: usize) -> f64 {
        let totals = &self.totals[rank];
        f64::from(totals[width].showdowns) / f64::from(totals[KINDS].showdowns)
    }

    /// The range that is about this share of all hands.
    pub fn width_of(&self, share: f64) -> usize {
        widest(|width| self.chance(KINDS / 2, width) <= share).max(1)
    }

    /// The hands that have at least this equity against a range.
    pub fn callers(&self, width: usize, needed: f64) -> usize {
        widest(|callers| self.equity(callers - 1, width) >= needed)
    }
}

/// The widest range that passes a test which narrower ones pass too; 0 if none does.
pub fn widest(passes: impl Fn(usize) -> bool) -> usize {
    let (mut passing, mut failing) = (0, KINDS + 1);
    while failing - passing > 1 {
        match passing.midpoint(failing) {
            width if passes(width) => passing = width,
            width => failing = width,
        }
    }
    passing
}

#[cfg(test)]
mod tests {
    use croupier_cards::parse_cards;

    use super::*;

    #[test]
    fn equities_against_a_random_hand_are_the_known_ones() {
        for (hand, known) in [
            ("AsAh", 0.852),
            ("AsKs", 0.670),
            ("2s2h", 0.503),
            ("7s2h", 0.346),
        ] {
            let cards = parse_cards(hand).unwrap();
            let equity = MATCHUPS.equity(MATCHUPS.rank([cards[0], cards[1]]), KINDS);
            assert!((equity - known).abs() < 0.012, "{hand}: {equity}");
        }
    }
}
