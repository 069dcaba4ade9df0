//! Opponents that never look at their cards.

use croupier_holdem::hand::Action;
use rand::{Rng, RngExt};

use crate::Situation;

pub fn random(situation: &Situation, rng: &mut impl Rng) -> Action {
    match rng.random_range(0..3) {
        0 => situation.legal.check_or_fold(),
        1 => situation.legal.check_or_call(),
        _ => situation.raise_to(situation.spot().raise_of(rng.random_range(0.0..2.0))),
    }
}

pub fn stab(situation: &Situation) -> Action {
    match situation.legal.call {
        Some(_) => Action::Call,
        None => situation.raise_to(situation.spot().raise_of(0.75)),
    }
}
