//! What the master would do in a player's place.

use croupier_cards::{CardSet, Holding, Range};

use crate::reading::{Reading, read_opponents};
use crate::{Advice, Situation};

/// Advice for one turn, and what its player's equity can be worked out from.
#[derive(Clone, Debug, PartialEq)]
pub struct Hint {
    /// The master's choices.
    pub advice: Advice,
    /// The share of the pot that a call must win to break even; 0 if there is nothing to call.
    pub pot_odds: f64,
    /// The player's cards.
    pub hole: Holding,
    /// The community cards.
    pub board: CardSet,
    /// For each opponent still in, the range that their actions imply.
    pub opponents: Vec<Range>,
}

impl Hint {
    /// The same situation gives the same advice.
    pub fn new(situation: &Situation) -> Self {
        Self {
            advice: Advice::of(situation),
            pot_odds: situation.spot().price(),
            hole: situation.hole,
            board: situation.board(),
            opponents: read_opponents(situation)
                .0
                .iter()
                .map(Reading::range)
                .collect(),
        }
    }
}
