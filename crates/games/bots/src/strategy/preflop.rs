//! A first decision before the flop, from the charts.

use croupier_holdem::hand::Action;

use super::Lean;
use crate::norm::Norm;
use crate::{Situation, chart};

/// Of a norm's re-raises, the share that are for value.
const VALUE_SHARE: f64 = 0.72;

/// Plays and raises the best hands, in the shares that `norm` gives.
pub fn by_chart(situation: &Situation, norm: Norm, lean: Lean, bluffs: bool) -> Action {
    let (spot, hole) = (situation.spot(), situation.hole);
    let play = norm.play() * lean.looseness;
    let raise = norm.raise * lean.aggression;
    let (plays, raises) = if spot.raises == 0 {
        let place = chart::raising(hole);
        // Whoever is first in comes in raising, unless they are in a blind or timid.
        let is_first = spot.callers == 0 && !spot.blind;
        let raise = if is_first {
            play * lean.aggression.min(1.0)
        } else {
            raise * lean.looseness
        };
        (place < play, place < raise)
    } else {
        let plays = chart::calling(hole) < play;
        let for_value = chart::raising(hole) < raise * VALUE_SHARE;
        (
            plays,
            for_value || (plays && bluffs && chart::is_bluff(hole)),
        )
    };
    let callers = f64::from(spot.callers);
    let multiple = match (spot.raises, spot.blind && !spot.last) {
        (0, _) if spot.to_call == 0.0 => 2.5 + callers,
        (0, true) => 3.0 + callers,
        (0, false) if spot.callers == 0 => 2.3,
        (0, false) => 3.0 + callers,
        (1, _) if spot.after_aggressor => 3.2 + callers,
        (1, _) => 4.2 + callers,
        _ => 2.4,
    };
    match (raises, plays) {
        (true, _) => situation.raise_or_commit(spot.bet * multiple),
        (false, true) => situation.legal.check_or_call(),
        (false, false) => situation.legal.check_or_fold(),
    }
}
