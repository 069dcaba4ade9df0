//! Whose turn it is.

use serde::{Deserialize, Serialize};

/// The seats that are still in, taking turns. It always holds at least one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Order {
    /// Starting with the one that opens each round.
    seats: Vec<usize>,
    at: usize,
    round: u32,
}

impl Order {
    /// Seats 0 to `players - 1` in rising order, starting from `first` and wrapping round.
    pub fn new(players: usize, first: usize) -> Self {
        let players = players.max(1);
        Self {
            seats: (first..first + players)
                .map(|seat| seat % players)
                .collect(),
            at: 0,
            round: 1,
        }
    }

    /// The seat to move.
    #[inline]
    pub fn current(&self) -> usize {
        self.seats[self.at]
    }

    /// Counts from 1. A round is one move by everyone who is still in.
    pub fn round(&self) -> u32 {
        self.round
    }

    /// Every seat that is still in, starting with the one to move.
    pub fn upcoming(&self) -> impl Iterator<Item = usize> {
        let (moved, waiting) = self.seats.split_at(self.at);
        waiting.iter().chain(moved).copied()
    }

    #[inline]
    pub(super) fn advance(&mut self) {
        self.at += 1;
        self.wrap();
    }

    /// Takes a seat out, unless it is the last.
    pub(super) fn remove(&mut self, seat: usize) {
        if let Some(index) = self.seats.iter().position(|each| *each == seat)
            && self.seats.len() > 1
        {
            self.seats.remove(index);
            self.at -= usize::from(index < self.at);
            self.wrap();
        }
    }

    #[inline]
    fn wrap(&mut self) {
        if self.at == self.seats.len() {
            self.at = 0;
            self.round += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn next(order: &mut Order) -> (u32, usize) {
        order.advance();
        (order.round(), order.current())
    }

    #[test]
    fn a_round_starts_with_the_first_player() {
        let mut order = Order::new(3, 2);
        assert_eq!(order.upcoming().collect::<Vec<_>>(), [2, 0, 1]);
        let turns = [(); 4].map(|()| next(&mut order));
        assert_eq!(turns, [(1, 0), (1, 1), (2, 2), (2, 0)]);
    }

    #[test]
    fn a_lone_player_has_a_round_to_each_move() {
        let mut order = Order::new(1, 0);
        order.remove(0);
        assert_eq!([(); 2].map(|()| next(&mut order)), [(2, 0), (3, 0)]);
    }

    #[test]
    fn nobody_gains_or_loses_a_turn_when_a_seat_goes() {
        let mut order = Order::new(4, 0);
        order.advance();
        order.advance();
        order.remove(0);
        assert_eq!((order.round(), order.current()), (1, 2));
        assert_eq!(next(&mut order), (1, 3));
        order.remove(3);
        assert_eq!((order.round(), order.current()), (2, 1));
    }
}
