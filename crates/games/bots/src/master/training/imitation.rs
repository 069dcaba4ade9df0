//! Fits the networks to the choices of recorded players.

use croupier_holdem::hand::Action;
use rand::seq::SliceRandom;
use rand::{Rng, RngExt};

use super::Recorded;
use super::learner::Learner;
use crate::Situation;
use crate::arena::Failure;
use crate::master::blueprint::{Blueprint, phase};
use crate::master::menu::{CALL, FIRST_RAISE, FOLD, Menu, SLOTS};
use crate::master::network::{INPUTS, Inputs, Network};
use crate::master::{Master, line};
use crate::review::each_turn;

const EPOCHS: usize = 24;
const BATCH: usize = 64;
const RATE: f32 = 0.004;
const DECAY: f32 = 0.15;
/// How many of the other players' choices one of the model's counts for.
const MODEL_WEIGHT: f32 = 2.0;
/// An input that marks the other players' choices, so that their ways are kept apart from the
/// model's. In play it is zero.
const OTHER_PLAYER: usize = INPUTS - 1;

struct Example {
    phase: usize,
    inputs: Inputs,
    menu: Menu,
    /// The first of the slots that are nearest to what the player did.
    slot: usize,
    weight: f32,
}

impl Example {
    fn new(situation: &Situation, action: Action, is_model: bool) -> Option<Self> {
        let Master {
            ladder,
            menu,
            mut inputs,
            ..
        } = Master::new(situation);
        inputs[OTHER_PLAYER] = f32::from(!is_model);
        let slot = match action {
            Action::Fold => FOLD,
            Action::Check | Action::Call => CALL,
            Action::RaiseTo(to) => {
                let to = situation.story.blinds(to);
                let miss = |slot| menu.raise(slot).map_or(0.0, |own| (own / to).ln().abs());
                (FIRST_RAISE..SLOTS).min_by(|&a, &b| miss(a).total_cmp(&miss(b)))?
            }
        };
        menu.offers(slot).then(|| Self {
            phase: phase(situation.story.felt.street),
            inputs: line::with_cards(inputs, &ladder.inputs(situation.hole)),
            menu,
            slot,
            weight: if is_model { MODEL_WEIGHT } else { 1.0 },
        })
    }
}

pub fn fit(recorded: &[Recorded], rng: &mut impl Rng) -> Result<Blueprint, Failure> {
    let mut examples = Vec::new();
    for Recorded { history, model } in recorded {
        each_turn(history, |_, situation, action| {
            examples.extend(Example::new(
                situation,
                action,
                *model == Some(situation.position),
            ));
        })?;
    }
    if examples.is_empty() {
        return Err("no recorded player makes a decision with known cards".into());
    }
    let mut start = |is_first| rng.random_range(-1.0..1.0) * if is_first { 0.1 } else { 0.2 };
    let mut networks = [(); 2].map(|()| Network::from_fn(&mut start));
    let mut learners = [(); 2].map(|()| Learner::new(BATCH, DECAY));
    for epoch in 0..EPOCHS {
        examples.shuffle(rng);
        let rate = RATE * (1.0 - epoch as f32 / EPOCHS as f32);
        for Example {
            phase,
            inputs,
            menu,
            slot,
            weight,
        } in &examples
        {
            let (network, learner) = (&mut networks[*phase], &mut learners[*phase]);
            let pass = network.run(inputs);
            let chances = menu.chances(&pass.scores);
            let right: [f32; SLOTS] =
                std::array::from_fn(|at| chances[at] * f32::from(menu.first_like(at) == *slot));
            let total: f32 = right.iter().sum();
            let wish = std::array::from_fn(|at| weight * (right[at] / total - chances[at]));
            learner.wish(network, inputs, &pass, &wish);
            learner.step_if_due(network, rate);
        }
    }
    Ok(Blueprint(networks))
}
