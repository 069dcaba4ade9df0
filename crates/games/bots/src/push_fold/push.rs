//! The first raise, all-in: a game between the pusher and those who may call.

use arrayvec::ArrayVec;
use croupier_holdem::hand::{MAX_PLAYERS, Position};

use super::matchups::{MATCHUPS, widest};
use super::outcomes::{Outcomes, Showdown};

/// Each player pushes or calls with the best hands down to some rank, and at most one calls.
pub struct Push {
    folded: f64,
    stolen: f64,
    /// For each opponent in turn, the equity that they need to call, and what a call means for the
    /// pusher.
    callers: ArrayVec<(f64, Showdown), MAX_PLAYERS>,
}

impl Push {
    /// `opponents` are in order of play. If the pusher folds, the last is taken to win the pot.
    pub fn new(outcomes: &Outcomes, pusher: Position, opponents: &[Position]) -> Option<Self> {
        let caller = |&other: &Position| {
            let folded = outcomes.uncontested(other, pusher);
            let needed = outcomes.showdown(other, pusher).break_even(folded);
            (needed, outcomes.showdown(pusher, other))
        };
        Some(Self {
            folded: outcomes.uncontested(pusher, *opponents.last()?),
            stolen: outcomes.uncontested(pusher, pusher),
            callers: opponents.iter().map(caller).collect(),
        })
    }

    /// Whether a hand does better to push than to fold, when the others expect a range this wide.
    pub fn pays(&self, rank: usize, width: usize) -> bool {
        let (mut value, mut uncalled) = (0.0, 1.0);
        for &(needed, showdown) in &self.callers {
            let callers = MATCHUPS.callers(width, needed);
            let called = uncalled * MATCHUPS.chance(rank, callers);
            value += called * showdown.value(MATCHUPS.equity(rank, callers));
            uncalled -= called;
        }
        value + uncalled * self.stolen > self.folded
    }

    /// The range in equilibrium: its worst hand just pays against the best answer to it.
    pub fn width(&self) -> usize {
        widest(|width| self.pays(width - 1, width)).max(1)
    }
}
