//! Seeded random hands that favour short stacks, all-ins and ties.

use croupier_cards::Card;
use croupier_game::Chips;
use croupier_holdem::hand::{
    Action, Blind, Entrant, Hand, Hole, Input, Legal, Next, Rake, Setup, Structure,
};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Makes every choice in one hand, for the dealer and the players.
pub struct RandomHand {
    rng: ChaCha8Rng,
    deck: Vec<Card>,
}

impl RandomHand {
    pub fn new(seed: u64) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        // Six ranks are enough for nine players, and make split pots common.
        let size = if rng.random_bool(0.3) { 24 } else { 52 };
        let mut deck = Card::ALL[..size].to_vec();
        deck.shuffle(&mut rng);
        Self { rng, deck }
    }

    pub fn setup(&mut self) -> Setup {
        let rng = &mut self.rng;
        let players = rng.random_range(2..=9);
        let big = Chips(rng.random_range(2..=20));
        let structure = match rng.random_range(0..4) {
            0 => Structure::PotLimit { min_bet: big },
            1 => Structure::FixedLimit {
                small_bet: big,
                big_bet: big * 2,
            },
            _ => Structure::NoLimit { min_bet: big },
        };
        let mut blinds = match (players, rng.random_range(0..8)) {
            (2, _) => vec![Blind::big(big), Blind::small(big / 2)],
            (_, 0) => vec![Blind::big(big)],
            (_, 1) => vec![
                Blind::small(big / 2),
                Blind::big(big),
                Blind::straddle(big * 2),
            ],
            _ => vec![Blind::small(big / 2), Blind::big(big)],
        }
        .into_iter();
        let (ante, big_blind_ante) = match rng.random_range(0..4) {
            0 => (Chips(rng.random_range(1..=big.0)), false),
            kind => (Chips::ZERO, kind == 1),
        };
        let entrant = |_| {
            let depth = [3, 10, 10, 40, 40, 150][rng.random_range(0..6)];
            let blind = (blinds.next()).or_else(|| rng.random_bool(0.05).then(|| Blind::post(big)));
            let pays_for_all = big_blind_ante && blind == Some(Blind::big(big));
            Entrant {
                stack: Chips(rng.random_range(1..=big.0 * depth)),
                ante: if pays_for_all { big } else { ante },
                blind,
            }
        };
        Setup {
            structure,
            entrants: (0..players).map(entrant).collect(),
            trim_antes: !big_blind_ante,
            rake: None,
        }
    }

    pub fn rake(&mut self) -> Rake {
        let rng = &mut self.rng;
        Rake {
            basis_points: [1, 250, 500, 1_999, Rake::WHOLE][rng.random_range(0..5)],
            cap: rng.random_bool(0.5).then(|| Chips(rng.random_range(1..60))),
            no_flop_no_drop: rng.random(),
        }
    }

    /// A legal next input, until the hand is over.
    pub fn input(&mut self, hand: &Hand) -> Option<Input> {
        Some(match hand.next() {
            Next::Hole { position } => Input::Hole {
                position,
                cards: Hole([self.deck.pop(), self.deck.pop()]),
            },
            Next::Board { count, .. } => Input::Board {
                cards: self.deck.drain(..count).collect(),
            },
            Next::Action { position, legal } => Input::Act {
                position,
                action: self.action(legal),
            },
            Next::Showdown { position, may_muck } if may_muck && self.rng.random_bool(0.3) => {
                Input::Muck { position }
            }
            Next::Showdown { position, .. } => Input::Show {
                position,
                cards: Hole::UNKNOWN,
            },
            Next::Over => return None,
        })
    }

    fn action(&mut self, legal: Legal) -> Action {
        match (self.rng.random_range(0..100), legal.raise) {
            (0, _) => Action::Fold,
            (1..25, _) => legal.check_or_fold(),
            (25..40, Some(range)) => Action::RaiseTo(range.min),
            (40..44, Some(range)) => Action::RaiseTo(range.max),
            (44..48, Some(range)) => {
                Action::RaiseTo(Chips(self.rng.random_range(range.min.0..=range.max.0)))
            }
            _ => legal.check_or_call(),
        }
    }
}
