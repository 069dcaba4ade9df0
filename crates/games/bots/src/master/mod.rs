//! The master: a mixed strategy from a small neural network.
//!
//! The network is shown the player's cards ([`ladder`]), the betting ([`line`]) and one opponent's
//! habits, and scores a [`menu`] of actions. [`training`] makes its weights.

mod advice;
mod blueprint;
mod ladder;
mod line;
mod menu;
mod network;
mod reason;
pub mod training;

use std::sync::LazyLock;

use arrayvec::ArrayVec;
use croupier_cards::Holding;
use croupier_holdem::hand::Action;

pub use advice::{Advice, Choice};
use ladder::Ladder;
use line::Line;
use menu::{CALL, FIRST_RAISE, FOLD, Menu, SLOTS, normalised};
use network::Inputs;
pub use reason::Reason;

use crate::Situation;
use crate::strategy::Lean;

/// Training keeps every action alive. Play raises the chances to this power, before the flop and
/// after it, which leaves close choices mixed and makes clear ones clearer.
const SHARPNESS: [f32; 2] = [3.0, 1.3];
/// An action that would be rarer than this is never taken.
const RAREST: f32 = 0.04;
/// How far a style moves the scores. Starting hands lie further apart than later ones do.
const LOOSENESS_REACH: [f64; 2] = [9.0, 2.0];
const AGGRESSION_REACH: f64 = 3.0;
/// An opponent's habits are the reason for an action if they add this much to its probability.
const HABIT_SHIFT: f64 = 0.3;

/// Each action once, with its probability.
pub(crate) type Mix = ArrayVec<(Action, f64), SLOTS>;

/// Unpacks the master's weights and charts now, so that no decision has to wait for that.
pub fn prepare_master() {
    LazyLock::force(&blueprint::TRAINED);
    LazyLock::force(&ladder::RANGES);
}

/// A turn, ready to be decided for any hole cards.
pub(crate) struct Master<'a> {
    situation: &'a Situation<'a>,
    ladder: Ladder,
    menu: Menu,
    inputs: Inputs,
}

impl<'a> Master<'a> {
    pub fn new(situation: &'a Situation<'a>) -> Self {
        let (story, position, spot) = (situation.story, situation.position, situation.spot());
        let rival = line::rival(&story.felt, position);
        let departures = situation.habits_of(rival).departures();
        let limits = situation.legal.raise;
        Self {
            situation,
            ladder: Ladder::of(&story.board),
            menu: Menu::new(
                &spot,
                limits.map(|to| (story.blinds(to.min), story.blinds(to.max))),
            ),
            inputs: Line::of(story).inputs(&story.felt, (position, &spot), rival, &departures),
        }
    }

    pub fn mix(&self, hole: Holding, lean: Lean) -> Mix {
        let street = self.situation.story.felt.street;
        let inputs = line::with_cards(self.inputs, &self.ladder.inputs(hole));
        let mut scores = blueprint::TRAINED.on(street).run(&inputs).scores;
        let reach = LOOSENESS_REACH[blueprint::phase(street)];
        scores[FOLD] -= (reach * lean.looseness.max(0.01).ln()) as f32;
        for score in &mut scores[FIRST_RAISE..] {
            *score += (AGGRESSION_REACH * lean.aggression.max(0.01).ln()) as f32;
        }
        // The network only estimates, and in a spot unlike any that it met it could fold anything.
        if self.ladder.is_unbeaten(hole) {
            scores[FOLD] = f32::MIN;
        }
        let chances = self.menu.chances(&scores);
        let power = SHARPNESS[blueprint::phase(street)];
        let mut sizes = [0.0; SLOTS];
        for slot in FIRST_RAISE..SLOTS {
            sizes[self.menu.first_like(slot)] += chances[slot];
        }
        let [fold, call, raise] =
            sharpened([chances[FOLD], chances[CALL], sizes.iter().sum()], power);

        let mut mix = Mix::new();
        let mut add = |action: Action, chance: f32| {
            match mix.iter_mut().find(|(known, _)| *known == action) {
                Some((_, sum)) => *sum += f64::from(chance),
                None if chance > 0.0 => mix.push((action, chance.into())),
                None => {}
            };
        };
        add(self.situation.legal.check_or_fold(), fold);
        add(self.situation.legal.check_or_call(), call);
        if raise > 0.0 {
            for (slot, share) in sharpened(sizes, power).into_iter().enumerate() {
                if let Some(to) = self.menu.raise(slot) {
                    add(self.situation.raise_to(to), raise * share);
                }
            }
        }
        mix
    }

    pub fn advice(&self, lean: Lean) -> Advice {
        let standing = self.ladder.standing(self.situation.hole);
        let choice = |(action, probability)| Choice {
            action,
            probability,
            reason: Reason::of(self.situation, standing, action),
        };
        Advice::new(
            self.mix(self.situation.hole, lean)
                .into_iter()
                .map(choice)
                .collect(),
        )
    }
}

fn sharpened<const N: usize>(chances: [f32; N], power: f32) -> [f32; N] {
    let sharp = normalised(normalised(chances).map(|chance| chance.powf(power)));
    normalised(sharp.map(|chance| if chance < RAREST { 0.0 } else { chance }))
}

impl Advice {
    /// What the master would do in this player's place. It takes no randomness.
    pub fn of(situation: &Situation) -> Self {
        let among_strangers = Situation {
            habits: &[],
            ..*situation
        };
        let [advice, usual] =
            [situation, &among_strangers].map(|view| Master::new(view).advice(Lean::NONE));
        let explained = advice.choices().iter().map(|&choice| {
            match advice.share_like(choice.action) - usual.share_like(choice.action) > HABIT_SHIFT {
                true => Choice {
                    reason: Reason::OpponentHabit,
                    ..choice
                },
                false => choice,
            }
        });
        Self::new(explained.collect())
    }
}
