//! Likes to see cards: it plays too many hands, calls too often and seldom bets without the goods.

use croupier_holdem::hand::{Action, Street};
use rand::{Rng, RngExt};

use super::Lean;
use crate::Situation;
use crate::landscape::Landscape;

pub fn decide(situation: &Situation, lean: Lean, rng: &mut impl Rng) -> Action {
    let spot = situation.spot();
    let value = Landscape::of(situation.board()).value(situation.hole);
    // It judges its own hand roughly, and gives no thought to position or to the others' hands.
    let better = (1.0 - value) * rng.random_range(0.7..1.3);
    let (raise, play) = match (spot.street, spot.raises) {
        (Street::Preflop, 0) => (0.08, 0.62),
        (Street::Preflop, _) => (0.025, 0.6 * (6.0 / spot.to_call.max(6.0)).powf(0.45)),
        (_, 0) => (0.14, 1.0),
        _ => (0.035, 0.85 - 0.7 * spot.price()),
    };
    let whim = spot.to_call == 0.0 && rng.random_bool(0.04);
    if better < raise * lean.aggression || whim {
        situation.raise_or_commit(spot.raise_of(rng.random_range(0.25..0.55)))
    } else if better < play * lean.looseness {
        situation.legal.check_or_call()
    } else {
        situation.legal.check_or_fold()
    }
}
