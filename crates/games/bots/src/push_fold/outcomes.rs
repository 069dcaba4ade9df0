//! The ways in which an all-in can end, valued in prizes.

use arrayvec::ArrayVec;
use croupier_holdem::hand::{MAX_PLAYERS, Position};
use croupier_tournament::Prospects;

use crate::Story;

/// The chips before the flop. Whoever is not in the all-in is taken to fold, and lose their bet.
pub struct Outcomes<'a> {
    prospects: &'a Prospects,
    big_blind: f64,
    antes: f64,
    /// Each player's bet, and that with their stack, in big blinds.
    bets: ArrayVec<(f64, f64), MAX_PLAYERS>,
}

/// What a player is worth after winning an all-in against one opponent, and after losing it.
#[derive(Clone, Copy)]
pub struct Showdown {
    won: f64,
    lost: f64,
}

impl Showdown {
    pub fn value(self, equity: f64) -> f64 {
        self.lost + equity * (self.won - self.lost)
    }

    /// The equity at which it is worth as much as `otherwise`.
    pub fn break_even(self, otherwise: f64) -> f64 {
        (otherwise - self.lost) / (self.won - self.lost).max(f64::MIN_POSITIVE)
    }
}

impl<'a> Outcomes<'a> {
    pub fn new(story: &Story, prospects: &'a Prospects) -> Self {
        let stakes = story.felt.stakes.iter();
        Self {
            prospects,
            big_blind: story.big_blind(),
            antes: story.felt.antes,
            bets: stakes.map(|stake| (stake.bet, stake.reach())).collect(),
        }
    }

    /// Goes back to when a player had bet only this much.
    pub fn take_back(&mut self, player: Position, bet: f64) {
        self.bets[player].0 = bet;
    }

    /// What `player` is worth if everyone folds to `winner`.
    pub fn uncontested(&self, player: Position, winner: Position) -> f64 {
        self.value(player, winner, None)
    }

    pub fn showdown(&self, player: Position, rival: Position) -> Showdown {
        Showdown {
            won: self.value(player, player, Some(rival)),
            lost: self.value(player, rival, Some(player)),
        }
    }

    fn value(&self, player: Position, winner: Position, loser: Option<Position>) -> f64 {
        let (mut stacks, mut pot) = (ArrayVec::<_, MAX_PLAYERS>::new(), self.antes);
        for (position, &(bet, reach)) in self.bets.iter().enumerate() {
            let risked = if Some(position) == loser { reach } else { bet };
            let paid = risked.min(self.bets[winner].1);
            pot += paid;
            stacks.push((reach - paid) * self.big_blind);
        }
        stacks[winner] += pot * self.big_blind;
        self.prospects.value(&stacks, player)
    }
}
