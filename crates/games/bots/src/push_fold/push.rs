//! An all-in that others may fold to: a game between the pusher and those who may call.

use arrayvec::ArrayVec;
use croupier_holdem::hand::{MAX_PLAYERS, Position};

use super::matchups::{MATCHUPS, widest};
use super::outcomes::{Outcomes, Showdown};

/// Against several opponents, a push must beat a fold by this share of the pot. The model leaves out
/// a second caller, and that others may knock each other out after a fold.
const MARGIN: f64 = 0.1;

/// Each player pushes or calls with the best hands down to some rank, and at most one calls.
pub struct Push {
    /// What a fold is worth to the pusher, and what the pot is.
    folded: f64,
    stolen: f64,
    opponents: ArrayVec<Opponent, MAX_PLAYERS>,
}

struct Opponent {
    /// The range that their play so far shows.
    holds: usize,
    /// The equity that they need to call.
    needs: f64,
    /// What their call means for the pusher.
    showdown: Showdown,
}

impl Push {
    /// `opponents` are in order of play, each with the range that they hold. If the pusher folds,
    /// `heir` is taken to win the pot.
    pub fn new(
        outcomes: &Outcomes,
        (pusher, heir): (Position, Position),
        opponents: impl Iterator<Item = (Position, usize)>,
    ) -> Self {
        let opponent = |(other, holds)| {
            let folded = outcomes.uncontested(other, pusher);
            Opponent {
                holds,
                needs: outcomes.showdown(other, pusher).break_even(folded),
                showdown: outcomes.showdown(pusher, other),
            }
        };
        Self {
            folded: outcomes.uncontested(pusher, heir),
            stolen: outcomes.uncontested(pusher, pusher),
            opponents: opponents.map(opponent).collect(),
        }
    }

    /// Whether to push a hand, against opponents who call as they should.
    pub fn pays(&self, rank: usize) -> bool {
        let crowd = if self.opponents.len() > 1 {
            MARGIN
        } else {
            0.0
        };
        // Hands outside the range may gain too, but only while the others do not expect them.
        let width = self.width();
        rank < width && self.gain(rank, width) > crowd * (self.stolen - self.folded)
    }

    /// The range in equilibrium: its worst hand just gains against the best answer to it.
    pub fn width(&self) -> usize {
        widest(|width| self.gain(width - 1, width) > 0.0).max(1)
    }

    /// What a push is worth more than a fold, when the others expect a range this wide.
    fn gain(&self, rank: usize, width: usize) -> f64 {
        let (mut value, mut uncalled) = (0.0, 1.0);
        for opponent in &self.opponents {
            let calls = MATCHUPS.callers(width, opponent.needs).min(opponent.holds);
            let chance = MATCHUPS.chance(rank, calls) / MATCHUPS.chance(rank, opponent.holds);
            value += uncalled * chance * opponent.showdown.value(MATCHUPS.equity(rank, calls));
            uncalled *= 1.0 - chance;
        }
        value + uncalled * self.stolen - self.folded
    }
}
