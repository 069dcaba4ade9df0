//! The tables at which the master practises.
//!
//! At most of them everyone is a stranger and plays the network as it is, which is how it nears an
//! equilibrium. At the rest some players have quirks, and the others keep count of their habits.

use croupier_game::Chips;
use croupier_holdem::hand::{Position, Setup, Street, Structure};
use rand::{Rng, RngExt};

use crate::arena::{BIG_BLIND, blinds_of};
use crate::felt::Spot;
use crate::habits::Departures;
use crate::master::menu::{CALL, FIRST_RAISE, FOLD, SLOTS};
use crate::master::network::Scores;
use crate::{Habits, Story};

/// The share of tables at which habits are counted.
const ACQUAINTED: f64 = 0.4;

/// A lasting departure from the network's play.
pub struct Quirk {
    /// How much they heed the network, and so their cards: from 0 to 1.
    heed: f32,
    /// Added to the scores before the flop, after it with no bet to face, and after it with one.
    biases: [Scores; 3],
}

impl Quirk {
    fn new(rng: &mut impl Rng) -> Self {
        let (heed, size) = match rng.random_range(0..10) {
            0 if rng.random() => {
                let (favourite, mut bias) = (rng.random_range(CALL..SLOTS), [0.0; SLOTS]);
                (bias[CALL], bias[favourite]) = (4.0, 9.0);
                return Self {
                    heed: 0.0,
                    biases: [bias; 3],
                };
            }
            0 => (0.0, 6.0),
            1 => (0.4, 2.0),
            2..5 => (1.0, 2.5),
            _ => (1.0, 1.2),
        };
        let mut draw = || rng.random_range(-size..size);
        let (folds, raises) = (draw(), draw());
        let sizes = [(); SLOTS].map(|()| draw() / 2.0);
        let biases = [(); 3].map(|()| {
            let (folds, raises) = (folds + 0.7 * draw(), raises + 0.7 * draw());
            std::array::from_fn(|slot| match slot {
                FOLD => folds,
                FIRST_RAISE.. => raises + sizes[slot] - 2.0 * (1.0 - heed),
                _ => 0.0,
            })
        });
        Self { heed, biases }
    }

    pub fn bend(&self, scores: &Scores, spot: &Spot) -> Scores {
        let bias = match spot.street {
            Street::Preflop => &self.biases[0],
            _ => &self.biases[1 + usize::from(spot.to_call > 0.0)],
        };
        std::array::from_fn(|slot| self.heed * scores[slot] + bias[slot])
    }
}

#[derive(Default)]
pub struct Sitter {
    pub quirk: Option<Quirk>,
    pub departures: Departures,
    habits: Habits,
}

pub struct Table {
    /// By position.
    pub sitters: Vec<Sitter>,
    structure: Structure,
    is_acquainted: bool,
    hands_left: u32,
}

impl Table {
    pub fn new(rng: &mut impl Rng) -> Self {
        let seats = match rng.random_range(0..10) {
            0..3 => 2,
            3..8 => 6,
            _ => rng.random_range(3..=9),
        };
        let is_acquainted = rng.random_bool(ACQUAINTED);
        let sitter = |seat| Sitter {
            quirk: (is_acquainted && seat % 2 == 1 && rng.random_bool(0.85))
                .then(|| Quirk::new(rng)),
            ..Sitter::default()
        };
        Self {
            sitters: (0..seats).map(sitter).collect(),
            structure: match rng.random_range(0..25) {
                0 => Structure::PotLimit { min_bet: BIG_BLIND },
                1 | 2 => Structure::FixedLimit {
                    small_bet: BIG_BLIND,
                    big_bet: BIG_BLIND * 2,
                },
                _ => Structure::NoLimit { min_bet: BIG_BLIND },
            },
            is_acquainted,
            hands_left: rng.random_range(50..500),
        }
    }

    /// Whether the players know each other's habits.
    pub fn is_acquainted(&self) -> bool {
        self.is_acquainted
    }

    /// The next hand's stacks and blinds, and who has the big blind.
    pub fn setup(&self, rng: &mut impl Rng) -> (Setup, Position) {
        let mut setup = blinds_of(self.sitters.len(), self.structure, BIG_BLIND * 100);
        let kind = rng.random_range(0..10);
        if kind < 4 {
            let ante = Chips(if rng.random_bool(0.3) {
                rng.random_range(5..=25)
            } else {
                0
            });
            let usual = rng.random_range(1.3..6.0_f64);
            for entrant in &mut setup.entrants {
                let spread = rng.random_range(-0.4..0.4) * f64::from(kind);
                let blinds = (usual + spread).exp().max(1.5);
                (entrant.stack, entrant.ante) = (Chips((blinds * BIG_BLIND.0 as f64) as i64), ante);
            }
        }
        (setup, usize::from(self.sitters.len() > 2))
    }

    /// Learns from a finished hand and moves the button, or makes way for a new table.
    pub fn finish(&mut self, story: &Story, rng: &mut impl Rng) {
        if self.is_acquainted {
            for (position, sitter) in self.sitters.iter_mut().enumerate() {
                sitter.habits.learn(story, position);
                sitter.departures = sitter.habits.departures();
            }
            self.sitters.rotate_left(1);
        }
        self.hands_left -= 1;
        if self.hands_left == 0 {
            *self = Self::new(rng);
        }
    }
}
