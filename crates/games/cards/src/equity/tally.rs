//! Showdowns counted by who won them, and the equities that follow.

use std::cmp::Ordering;

use crate::Strength;

/// The answer to a [`Spot`](crate::Spot).
#[derive(Debug, Clone, PartialEq)]
pub struct Equity {
    /// Whether every deal was counted, rather than a sample.
    pub exact: bool,
    /// The number of deals counted or sampled.
    pub showdowns: u64,
    /// The players, in the order given.
    pub players: Vec<PlayerEquity>,
}

/// How one player fares.
///
/// Exact counts take each deal once, whatever its weight. The fractions always respect weights.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct PlayerEquity {
    /// The showdowns won outright.
    pub wins: u64,
    /// The showdowns in which the player shared the pot.
    pub ties: u64,
    /// The chance of winning outright.
    pub win_probability: f64,
    /// The chance of sharing the pot.
    pub tie_probability: f64,
    /// The expected share of the pot, from 0 to 1.
    pub equity: f64,
    /// The standard error of `equity`: 0 if it is exact.
    pub standard_error: f64,
}

/// The best hand shown so far, and a bit for each player who holds it.
#[derive(Clone, Copy, Default)]
pub(super) struct Lead {
    best: Strength,
    pub winners: usize,
}

impl Lead {
    #[inline]
    pub fn after(self, player: usize, strength: Strength) -> Self {
        let order = strength.cmp(&self.best);
        let kept = self.winners * usize::from(order != Ordering::Greater);
        Self {
            best: self.best.max(strength),
            winners: kept | usize::from(order != Ordering::Less) << player,
        }
    }
}

/// The count and the total weight of showdowns, for each set of winners.
#[derive(Debug, Clone)]
pub(super) struct Tally(Vec<(u64, f64)>);

impl Tally {
    pub fn new(players: usize) -> Self {
        Self(vec![(0, 0.0); 1 << players])
    }

    #[inline]
    pub fn add(&mut self, winners: usize, count: u64, weight: f64) {
        let entry = &mut self.0[winners];
        *entry = (entry.0 + count, entry.1 + weight);
    }

    /// The equities, unless nothing has been counted.
    pub fn equity(&self, exact: bool) -> Option<Equity> {
        let showdowns = self.0.iter().map(|&(count, _)| count).sum();
        let players = 0..self.0.len().ilog2();
        (showdowns > 0).then(|| Equity {
            exact,
            showdowns,
            players: players.map(|player| self.player(player, exact)).collect(),
        })
    }

    fn player(&self, player: u32, exact: bool) -> PlayerEquity {
        let total: f64 = self.0.iter().map(|&(_, weight)| weight).sum();
        let mut result = PlayerEquity::default();
        let mut mean_square = 0.0;
        for (winners, &(count, weight)) in self.0.iter().enumerate() {
            if winners >> player & 1 == 0 {
                continue;
            }
            let (chance, share) = (weight / total, 1.0 / f64::from(winners.count_ones()));
            if winners.is_power_of_two() {
                result.wins += count;
                result.win_probability += chance;
            } else {
                result.ties += count;
                result.tie_probability += chance;
            }
            result.equity += chance * share;
            mean_square += chance * share * share;
        }
        if !exact {
            // One imagined win and one loss keep a short run of equal results from claiming no error.
            let with_both = |mean: f64| (mean * total + 1.0) / (total + 2.0);
            let variance = with_both(mean_square) - with_both(result.equity).powi(2);
            result.standard_error = (variance.max(0.0) / total).sqrt();
        }
        result
    }
}
