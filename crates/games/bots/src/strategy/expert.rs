//! Enters a pot by charts fitted to the opponents. From there on, it reads their ranges and weighs
//! each action by a [`Forecast`].

use arrayvec::ArrayVec;
use croupier_holdem::hand::{Action, Street};
use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;

use super::{Lean, preflop};
use crate::Situation;
use crate::felt::Spot;
use crate::forecast::Forecast;
use crate::norm::Norm;

/// With this many big blinds or fewer, the charts give way to moving all-in or folding.
const SHORT_STACK: f64 = 12.0;
/// The charts know nothing of raises that cost more big blinds than this.
const LARGE_RAISE: f64 = 15.0;
/// An all-in of more pots than this is never considered, unless the stack is short.
const MAX_OVERBET: f64 = 2.5;
/// Actions are mixed when their worths are about this many pots apart, or less.
const MIXING: f64 = 0.012;

pub fn decide(situation: &Situation, lean: Lean, rng: &mut Xoshiro256PlusPlus) -> Action {
    let spot = situation.spot();
    let is_routine = spot.depth > SHORT_STACK && spot.to_call < LARGE_RAISE.min(spot.depth / 4.0);
    if spot.street == Street::Preflop && !spot.entered && is_routine {
        let (norm, folds) = fitted_norm(situation, spot);
        let bluffs =
            spot.raises == 1 && rng.random::<f64>() < 1.6 * (folds - 0.15) * lean.aggression;
        return preflop::by_chart(situation, norm, lean, bluffs);
    }

    let forecast = Forecast::new(situation, rng);
    let pot = spot.pot + spot.to_call;
    let mut options = ArrayVec::<(Action, f64), 8>::new();
    let passive = forecast.worth(None) + 0.2 * (lean.looseness - 1.0) * spot.to_call;
    options.push((situation.legal.check_or_call(), passive));
    if situation.legal.call.is_some() {
        options.push((Action::Fold, 0.0));
    }
    for action in raises(situation, &spot) {
        if let Action::RaiseTo(to) = action
            && options.iter().all(|(known, _)| *known != action)
        {
            let worth = forecast.worth(Some(situation.story.blinds(to)));
            options.push((action, worth + 0.12 * (lean.aggression - 1.0) * pot));
        }
    }
    // Gumbel noise makes this a softmax: a close choice goes either way, and a clear one never does.
    let noisy = options.into_iter().map(|(action, worth)| {
        (
            action,
            worth - MIXING * pot * (-rng.random_range(1e-9..1.0_f64).ln()).ln(),
        )
    });
    let best = noisy.max_by(|a, b| a.1.total_cmp(&b.1));
    best.map_or(situation.legal.check_or_fold(), |(action, _)| action)
}

/// The bets or raises worth weighing.
fn raises(situation: &Situation, spot: &Spot) -> impl Iterator<Item = Action> {
    let is_short = spot.street == Street::Preflop && spot.depth <= 2.0 * SHORT_STACK;
    let sizes: &[f64] = match (spot.street, spot.raises) {
        _ if is_short => &[],
        (Street::Preflop, _) => &[0.7],
        (Street::Flop, 0) => &[0.33, 0.66, 1.0],
        (_, 0) => &[0.4, 0.75, 1.25],
        _ => &[0.6, 1.0],
    };
    let may_shove =
        is_short || spot.depth - spot.to_call <= MAX_OVERBET * (spot.pot + spot.to_call);
    let all_in = situation.story.felt.stakes[situation.position].bet + spot.depth;
    let amounts = sizes.iter().map(|&pots| spot.raise_of(pots));
    amounts
        .chain(may_shove.then_some(all_in))
        .map(|to| situation.raise_or_commit(to))
}

/// The norm against these opponents, and how often the raiser, if any, gives up to a re-raise.
fn fitted_norm(situation: &Situation, mut spot: Spot) -> (Norm, f64) {
    let (story, position) = (situation.story, situation.position);
    let mut felt = story.felt.clone();
    felt.raise(position, spot.raise_of(0.8), Norm::of(&spot).raise);
    let folds = |other| situation.habits_of(other).norm(&felt.spot(other)).fold;

    if let Some(raise) = story.moves.iter().rfind(|turn| turn.is_raise()) {
        let habits = situation.habits_of(raise.position);
        spot.aggressor_width =
            habits.norm(&raise.spot).raise * habits.share_as_large(&raise.spot, raise.size);
        return (Norm::of(&spot), folds(raise.position));
    }

    // Open wider where a raise takes the pot more often than is usual, and tighter where it is re-raised.
    let (mut steal, mut peace) = (1.0, 1.0);
    for (other, _) in felt
        .opponents(position)
        .filter(|(_, stake)| stake.can_act())
    {
        let theirs = felt.spot(other);
        let (actual, usual) = (situation.habits_of(other).norm(&theirs), Norm::of(&theirs));
        steal *= actual.fold / usual.fold.max(0.01);
        peace *= (1.0 - actual.raise) / (1.0 - usual.raise);
    }
    let factor = steal.clamp(1.0, 1.5) * peace.clamp(0.5, 1.0);
    let usual = Norm::of(&spot);
    (
        Norm {
            fold: 1.0 - usual.play() * factor,
            raise: usual.raise * factor,
        },
        0.0,
    )
}
