//! Blackjack's odds, worked out once for each set of rules.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, OnceLock};

use croupier_blackjack::{HouseRules, Odds};
use parking_lot::Mutex;

/// Only operators choose rules, so it stays small.
static SOLVED: LazyLock<Mutex<HashMap<HouseRules, Arc<Solved>>>> = LazyLock::new(Mutex::default);

pub(crate) struct Solved {
    pub odds: Odds,
    edge: OnceLock<f64>,
}

impl Solved {
    pub fn of(rules: HouseRules) -> Arc<Self> {
        let solve = || Self {
            odds: Odds::new(rules),
            edge: OnceLock::new(),
        };
        Arc::clone(SOLVED.lock().entry(rules).or_insert_with(|| solve().into()))
    }

    /// The first call takes about a tenth of a second.
    pub fn edge(&self) -> f64 {
        *self.edge.get_or_init(|| self.odds.house_edge())
    }
}

pub(crate) fn millionths(edge: f64) -> i32 {
    (edge * 1e6).round() as i32
}
