//! Monte Carlo: random deals, each as likely as its weight.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use super::spot::{Candidate, MAX_PLAYERS, Spot, certain};
use super::tally::{Lead, Tally};
use crate::seven::Partial;
use crate::{Card, CardSet};

/// Draws weighted holdings in constant time, by Walker's alias method.
struct Urn {
    player: usize,
    hands: Vec<Partial>,
    /// For each hand, its share of its column out of 2³², and the hand that has the rest.
    columns: Vec<(u32, u16)>,
}

impl Urn {
    fn new(player: usize, candidates: &[Candidate]) -> Self {
        let count = candidates.len();
        let height: u64 = candidates.iter().map(|c| u64::from(c.weight)).sum();
        let mut left: Vec<_> = candidates
            .iter()
            .map(|c| u64::from(c.weight) * count as u64)
            .collect();
        let (mut short, mut tall): (Vec<_>, Vec<_>) = (0..count).partition(|&i| left[i] < height);
        let mut columns: Vec<_> = (0..count).map(|i| (0, i as u16)).collect();
        while let (Some(filled), Some(&donor)) = (short.pop(), tall.last()) {
            columns[filled] = (((left[filled] << 32) / height) as u32, donor as u16);
            left[donor] -= height - left[filled];
            if left[donor] < height {
                short.extend(tall.pop());
            }
        }
        Self {
            player,
            hands: candidates.iter().map(|c| c.hand).collect(),
            columns,
        }
    }

    #[inline]
    fn draw(&self, rng: &mut Xoshiro256PlusPlus) -> Partial {
        let bits = rng.next_u64();
        let column = scale((bits >> 32) as u32, self.columns.len());
        let (share, alias) = self.columns[column];
        self.hands[std::hint::select_unpredictable((bits as u32) < share, column, alias.into())]
    }
}

/// A number below `bound`. The bias, under one part in a million, is far below any sampling error.
#[inline]
fn scale(random: u32, bound: usize) -> usize {
    ((u64::from(random) * bound as u64) >> 32) as usize
}

pub(super) struct Sampler {
    rng: Xoshiro256PlusPlus,
    /// The players who have a range, narrowest first.
    urns: Vec<Urn>,
    /// The players who may hold anything. Dealing to them last, from what is left, biases nothing.
    unknown: Vec<usize>,
    players: usize,
    board: Partial,
    cards_to_come: usize,
    deck: Vec<Card>,
    pub tally: Tally,
    /// The deals tried, and those of them that were legal.
    pub attempts: u64,
    pub samples: u64,
}

impl Sampler {
    pub fn new(spot: &Spot, seed: u64) -> Self {
        let any_two = spot.deck.len() * spot.deck.len().saturating_sub(1) / 2;
        let (mut urns, mut unknown) = (Vec::new(), Vec::new());
        for (player, candidates) in spot.players.iter().enumerate() {
            let even = candidates.iter().all(|c| c.weight == candidates[0].weight);
            if even && candidates.len() == any_two && certain(candidates).is_empty() {
                unknown.push(player);
            } else {
                urns.push(Urn::new(player, candidates));
            }
        }
        urns.sort_by_key(|urn| urn.hands.len());
        Self {
            rng: Xoshiro256PlusPlus::seed_from_u64(seed),
            urns,
            unknown,
            players: spot.players.len(),
            board: spot.board.into(),
            cards_to_come: spot.cards_to_come(),
            deck: spot.deck.into(),
            tally: Tally::new(spot.players.len()),
            attempts: 0,
            samples: 0,
        }
    }

    /// Deals until either total is reached.
    pub fn run_until(&mut self, samples: u64, attempts: u64) {
        while self.samples < samples && self.attempts < attempts {
            self.attempts += 1;
            if let Some(winners) = self.deal() {
                self.samples += 1;
                self.tally.add(winners, 1, 1.0);
            }
        }
    }

    /// The winners of one deal. A clash voids it all: redrawing one hand would favour those before it.
    #[inline]
    fn deal(&mut self) -> Option<usize> {
        let mut hands = [Partial::default(); MAX_PLAYERS];
        let mut used = CardSet::EMPTY;
        for urn in &self.urns {
            let hand = urn.draw(&mut self.rng);
            if hand.cards.intersects(used) {
                return None;
            }
            used |= hand.cards;
            hands[urn.player] = hand;
        }
        let mut next_card = || loop {
            let card = Partial::from(self.deck[scale(self.rng.next_u32(), self.deck.len())]);
            if !card.cards.intersects(used) {
                used |= card.cards;
                break card;
            }
        };
        for &player in &self.unknown {
            hands[player] = next_card() + next_card();
        }
        let board = (0..self.cards_to_come).fold(self.board, |board, _| board + next_card());
        let shown = hands[..self.players].iter().enumerate();
        let lead = shown.fold(Lead::default(), |lead, (player, &hand)| {
            lead.after(player, (board + hand).strength())
        });
        Some(lead.winners)
    }
}
