//! Counts one board's showdowns for any number of players, by trying every combination of holdings.

use super::boards::Board;
use super::spot::{Candidate, Spot};
use super::tally::{Lead, Tally};
use crate::{CardSet, Strength};

struct Seat {
    player: usize,
    candidates: Vec<Candidate>,
    /// The cards, strength and weight of each holding that the current board allows.
    live: Vec<(CardSet, Strength, f64)>,
}

/// The players, narrowest range first.
pub(super) struct Nested(Vec<Seat>);

impl Nested {
    pub fn new(spot: &Spot) -> Self {
        let seat = |(player, candidates)| Seat {
            player,
            candidates,
            live: Vec::new(),
        };
        let mut seats: Vec<_> = spot.players.iter().cloned().enumerate().map(seat).collect();
        seats.sort_by_key(|seat| seat.candidates.len());
        Self(seats)
    }

    /// The work for one board.
    pub fn cost(&self) -> f64 {
        let (mut combinations, mut cost) = (1.0, 0.0);
        for seat in &self.0 {
            let holdings = seat.candidates.len() as f64;
            combinations *= holdings;
            cost += 8.0 + 2.0 * holdings + 3.0 * combinations;
        }
        cost
    }

    pub fn count(&mut self, board: Board, tally: &mut Tally) {
        for seat in &mut self.0 {
            seat.live.clear();
            for &Candidate { hand, weight, .. } in &seat.candidates {
                if !hand.cards.intersects(board.hand.cards) {
                    let strength = (board.hand + hand).strength();
                    seat.live.push((hand.cards, strength, weight.into()));
                }
            }
        }
        let deal = Deal {
            used: CardSet::EMPTY,
            lead: Lead::default(),
            weight: board.copies.into(),
        };
        deal.finish(&self.0, board.copies.into(), tally);
    }
}

/// The holdings chosen so far.
#[derive(Clone, Copy)]
struct Deal {
    used: CardSet,
    lead: Lead,
    weight: f64,
}

impl Deal {
    fn finish(self, seats: &[Seat], copies: u64, tally: &mut Tally) {
        let Some((seat, others)) = seats.split_first() else {
            return;
        };
        for &(cards, strength, weight) in &seat.live {
            if cards.intersects(self.used) {
                continue;
            }
            let next = Self {
                used: self.used | cards,
                lead: self.lead.after(seat.player, strength),
                weight: self.weight * weight,
            };
            if others.is_empty() {
                tally.add(next.lead.winners, copies, next.weight);
            } else {
                next.finish(others, copies, tally);
            }
        }
    }
}
