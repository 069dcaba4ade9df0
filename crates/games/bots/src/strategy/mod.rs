//! The ways to play.

mod baseline;
mod beginner;
mod expert;
mod preflop;
mod regular;

use std::fmt;
use std::str::FromStr;

use croupier_cards::Holding;
use croupier_holdem::hand::Action;
use croupier_holdem::table::{BotLevel, Temper};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use crate::Situation;
use crate::master::Master;

/// A level of play, or a baseline that ignores its cards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strategy {
    /// Plays as a table's bots do.
    Level(BotLevel),
    /// Folds, calls or raises, each as likely as the others, but never folds for free.
    Random,
    /// Always checks or calls.
    Caller,
    /// Always bets or raises the pot.
    Raiser,
    /// Always bets or raises the most that it may.
    Shover,
    /// Always bets or raises the least that it may.
    MinRaiser,
    /// Bets whenever it could check, and otherwise calls.
    Stabber,
}

const NAMES: [(&str, Strategy); 10] = [
    ("beginner", Strategy::Level(BotLevel::Beginner)),
    ("regular", Strategy::Level(BotLevel::Regular)),
    ("expert", Strategy::Level(BotLevel::Expert)),
    ("master", Strategy::Level(BotLevel::Master)),
    ("random", Strategy::Random),
    ("caller", Strategy::Caller),
    ("raiser", Strategy::Raiser),
    ("shover", Strategy::Shover),
    ("min-raiser", Strategy::MinRaiser),
    ("stabber", Strategy::Stabber),
];

impl Strategy {
    /// Whether it ignores its cards, and so its temper.
    pub fn is_baseline(self) -> bool {
        !matches!(self, Self::Level(_))
    }

    /// Every strategy.
    pub fn all() -> impl Iterator<Item = Self> {
        NAMES.into_iter().map(|(_, strategy)| strategy)
    }
}

impl fmt::Display for Strategy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let named = NAMES.iter().find(|(_, strategy)| strategy == self);
        f.pad(named.map_or("", |(name, _)| name))
    }
}

impl FromStr for Strategy {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let named = NAMES
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(text.trim()));
        named.map(|&(_, strategy)| strategy).ok_or_else(|| {
            format!(
                "there is no bot {text:?}: try {}",
                NAMES.map(|(name, _)| name).join(", ")
            )
        })
    }
}

/// A strategy, and the temper with which it is played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Player {
    /// How it decides.
    pub strategy: Strategy,
    /// How far it leans from that. Baselines ignore this.
    pub temper: Temper,
}

impl From<Strategy> for Player {
    fn from(strategy: Strategy) -> Self {
        Self {
            strategy,
            temper: Temper::default(),
        }
    }
}

/// A [`Temper`] as factors, of which 1 changes nothing.
#[derive(Clone, Copy)]
pub(crate) struct Lean {
    pub looseness: f64,
    pub aggression: f64,
}

impl Lean {
    pub const NONE: Self = Self {
        looseness: 1.0,
        aggression: 1.0,
    };
}

impl Player {
    /// Chooses a legal action, with a bounded amount of work.
    pub fn decide(&self, situation: &Situation, rng: &mut (impl Rng + ?Sized)) -> Action {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(rng.next_u64());
        let lean = self.lean();
        match self.strategy {
            Strategy::Level(BotLevel::Beginner) => beginner::decide(situation, lean, rng),
            Strategy::Level(BotLevel::Regular) => regular::decide(situation, lean, rng),
            Strategy::Level(BotLevel::Expert) => expert::decide(situation, lean, rng),
            Strategy::Level(BotLevel::Master) => {
                Master::new(situation).advice(lean).pick(rng).action
            }
            Strategy::Random => baseline::random(situation, rng),
            Strategy::Caller => situation.legal.check_or_call(),
            Strategy::Raiser => situation.raise_to(situation.spot().raise_of(1.0)),
            Strategy::Shover => situation.raise_to(f64::INFINITY),
            Strategy::MinRaiser => situation.raise_to(0.0),
            Strategy::Stabber => baseline::stab(situation),
        }
    }

    /// For each of `holes` in place of the situation's own, the mean `measure` of the action taken.
    /// It is exact for the master. Any other strategy is asked once, and so gives a sample.
    pub(crate) fn expect(
        &self,
        situation: &Situation,
        holes: &[Holding],
        measure: impl Fn(Action) -> f64,
        rng: &mut impl Rng,
    ) -> Vec<f64> {
        let master =
            (self.strategy == Strategy::Level(BotLevel::Master)).then(|| Master::new(situation));
        let mean = |&hole: &Holding| match &master {
            Some(master) => {
                let mix = master.mix(hole, self.lean()).into_iter();
                mix.map(|(action, chance)| chance * measure(action)).sum()
            }
            None => measure(self.decide(&Situation { hole, ..*situation }, rng)),
        };
        holes.iter().map(mean).collect()
    }

    fn lean(&self) -> Lean {
        Lean {
            looseness: f64::from(self.temper.looseness) / 100.0,
            aggression: f64::from(self.temper.aggression) / 100.0,
        }
    }
}
