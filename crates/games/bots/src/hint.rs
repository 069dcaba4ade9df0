//! What the expert would do in a player's place.

use croupier_cards::{CardSet, Holding, Range};
use croupier_holdem::hand::Action;
use croupier_holdem::table::BotLevel;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use crate::reading::{Reading, read_opponents};
use crate::{Player, Situation, Strategy};

/// Advice for one turn, and what its player's equity can be worked out from.
#[derive(Clone, Debug, PartialEq)]
pub struct Hint {
    /// The expert's choice.
    pub action: Action,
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
    /// The same `seed` gives the same advice.
    pub fn new(situation: &Situation, seed: u64) -> Self {
        let expert = Player::from(Strategy::Level(BotLevel::Expert));
        Self {
            action: expert.decide(situation, &mut Xoshiro256PlusPlus::seed_from_u64(seed)),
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
