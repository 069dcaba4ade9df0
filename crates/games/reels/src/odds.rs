//! Exact odds, by counting.

use std::collections::HashMap;

use crate::machine::Showing;
use crate::{Line, Reel};

/// What a machine does in the long run. Counts are exact; a fraction is rounded only when it is read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Odds {
    /// The equally likely ways in which the reels can stop.
    pub outcomes: i64,
    /// How many of them each line is paid for.
    pub ways: Vec<i64>,
    /// The most that a spin can lose, price included.
    pub max_loss: i64,
    /// The outcomes that leave the player with more than before.
    winning: i64,
    /// Over all outcomes: the prices, what lines pay, and what lines take.
    prices: i128,
    prizes: i128,
    penalties: i128,
}

impl Odds {
    pub(crate) fn count(price: i64, reels: &[Reel], lines: &[Line]) -> Self {
        let (mut outcomes, mut ways) = (0, vec![0; lines.len()]);
        for (showing, count) in combinations(reels) {
            outcomes += count;
            if let Some(index) = lines
                .iter()
                .position(|line| line.matching(&showing).is_some())
            {
                ways[index] += count;
            }
        }
        let paid = || lines.iter().map(|line| line.pays).zip(ways.iter().copied());
        let total = |sign: i64| {
            paid()
                .map(|(pays, ways)| i128::from((sign * pays).max(0)) * i128::from(ways))
                .sum()
        };
        let unpaid = (ways.iter().sum::<i64>() < outcomes).then_some(0);
        let worst = paid()
            .map(|(pays, _)| pays)
            .chain(unpaid)
            .min()
            .unwrap_or(0);
        Self {
            outcomes,
            max_loss: (price - worst).max(0),
            winning: paid()
                .filter(|&(pays, _)| pays > price)
                .map(|(_, ways)| ways)
                .sum(),
            prices: i128::from(price) * i128::from(outcomes),
            prizes: total(1),
            penalties: total(-1),
            ways,
        }
    }

    /// What lines pay, per spin.
    pub fn expected_win(&self) -> f64 {
        self.per_spin(self.prizes)
    }

    /// The price and what lines take, per spin.
    pub fn expected_loss(&self) -> f64 {
        self.per_spin(self.prices + self.penalties)
    }

    /// The player's net, per spin.
    pub fn expected_net(&self) -> f64 {
        self.per_spin(self.prizes - self.prices - self.penalties)
    }

    /// What comes back for each chip of the price.
    pub fn return_to_player(&self) -> f64 {
        (self.prizes - self.penalties) as f64 / self.prices as f64
    }

    /// The chance that a spin leaves the player with more than before.
    pub fn win_probability(&self) -> f64 {
        self.per_spin(self.winning.into())
    }

    /// Whether the player wins in the long run, by however little.
    pub fn favour_player(&self) -> bool {
        self.prizes > self.prices + self.penalties
    }

    fn per_spin(&self, total: i128) -> f64 {
        total as f64 / self.outcomes as f64
    }
}

/// The ways to show each set of symbols. No line cares which reel shows which, so five reels of 24
/// symbols make under 100,000 sets rather than eight million rows.
fn combinations(reels: &[Reel]) -> HashMap<Showing, i64> {
    reels
        .iter()
        .fold(HashMap::from([(Showing::new(), 1)]), |so_far, reel| {
            let mut next = HashMap::new();
            for (showing, ways) in so_far {
                for (symbol, &weight) in (0..).zip(&reel.weights).filter(|(_, weight)| **weight > 0)
                {
                    let mut showing = showing.clone();
                    showing.insert(showing.partition_point(|&other| other < symbol), symbol);
                    *next.entry(showing).or_default() += ways * i64::from(weight);
                }
            }
            next
        })
}
