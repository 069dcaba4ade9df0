//! Plays by the book: sound starting hands, then its own hand against the price. It never reads an
//! opponent's range, and never adapts.

use croupier_holdem::hand::{Action, Street};
use rand::{Rng, RngExt};

use super::{Lean, preflop};
use crate::Situation;
use crate::chart;
use crate::landscape::{Landscape, outs};
use crate::norm::Norm;

pub fn decide(situation: &Situation, lean: Lean, rng: &mut impl Rng) -> Action {
    let spot = situation.spot();
    if spot.street == Street::Preflop && !spot.entered {
        return preflop::by_chart(situation, Norm::of(&spot), lean, false);
    }
    let crowd = (spot.opponents as f64).powf(0.6);
    let raises = i32::from(spot.raises);
    let (better, raise, play) = if spot.street == Street::Preflop {
        let play = (0.62 - spot.price()).max(0.1) * if raises > 1 { 0.55 } else { 1.2 };
        (chart::raising(situation.hole), 0.025, play)
    } else {
        let value = Landscape::of(situation.board()).value(situation.hole);
        let play = (0.72 - 1.05 * spot.price()) * 0.5_f64.powi(raises - 1);
        (1.0 - value, 0.24 * 0.3_f64.powi(raises), play)
    };

    let draws = outs(situation.hole, situation.board()) >= 8;
    let continues = spot.is_aggressor && spot.street == Street::Flop;
    let bluffs =
        raises == 0 && (draws || continues) && rng.random::<f64>() < 0.5 * lean.aggression / crowd;
    if better < raise * lean.aggression / crowd || bluffs {
        situation.raise_or_commit(spot.raise_of(0.65))
    } else if better < play * lean.looseness / crowd {
        situation.legal.check_or_call()
    } else {
        situation.legal.check_or_fold()
    }
}
