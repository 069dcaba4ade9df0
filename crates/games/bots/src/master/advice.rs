//! A mixed strategy for one turn.

use croupier_holdem::hand::Action;
use rand::{Rng, RngExt};

use super::Reason;

/// One of the actions that the master takes in a spot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Choice {
    /// It is legal.
    pub action: Action,
    /// How often the master takes it: above 0, and at most 1.
    pub probability: f64,
    /// What kind of play it is.
    pub reason: Reason,
}

/// What the master does in a spot, and how often.
#[derive(Clone, Debug, PartialEq)]
pub struct Advice {
    /// Never empty.
    choices: Vec<Choice>,
}

impl Advice {
    pub(super) fn new(mut choices: Vec<Choice>) -> Self {
        choices.sort_by(|a, b| b.probability.total_cmp(&a.probability));
        Self { choices }
    }

    /// Each action once, the likeliest first. The probabilities add up to 1.
    pub fn choices(&self) -> &[Choice] {
        &self.choices
    }

    /// The action that it takes most often.
    pub fn likeliest(&self) -> Choice {
        self.choices[0]
    }

    /// How often it folds, checks or calls, or bets or raises any amount: whichever `action` does.
    pub fn share_like(&self, action: Action) -> f64 {
        let alike = self.choices.iter().filter(|choice| {
            std::mem::discriminant(&choice.action) == std::mem::discriminant(&action)
        });
        alike.fold(0.0, |share, choice| share + choice.probability)
    }

    /// Draws one choice by the probabilities.
    pub fn pick(&self, rng: &mut (impl Rng + ?Sized)) -> Choice {
        let mut left: f64 = rng.random();
        let drawn = self.choices.iter().find(|choice| {
            left -= choice.probability;
            left < 0.0
        });
        drawn.copied().unwrap_or(self.likeliest())
    }
}
