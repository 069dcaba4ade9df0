//! What the stacks at one table are worth, quickly enough to decide a hand by.

use std::array;

use croupier_game::Chips;

use crate::Prizes;
use crate::structure::MAX_SEATS;

/// The curve has this many points, `PER_DOUBLING` to each doubling of the stack, and the average
/// stack in the middle.
const POINTS: usize = 97;
const PER_DOUBLING: f64 = 6.0;

/// What is still to be won. It holds only what the lobby shows.
///
/// At the last table it is the exact model. Before that, it is the model for a player whose
/// opponents all have the same stack, which needs nothing from the other tables.
#[derive(Clone, Debug)]
pub struct Prospects {
    left: usize,
    /// How many more may go out before the curve is out of date.
    slack: usize,
    /// The prizes of the last table.
    top: Vec<f64>,
    /// The prize of the next player out.
    assured: f64,
    /// Stacks, and what they are worth.
    curve: [(f64, f64); POINTS],
}

impl Prospects {
    /// For `left` players who have `chips` between them. Its cost grows with the number of bands.
    pub fn new(prizes: &Prizes, left: u32, chips: Chips) -> Self {
        let (left, chips) = (left.max(2), chips.0.max(1) as f64);
        let average = chips / f64::from(left);
        let point = |index: usize| {
            let stack = average * ((index as f64 - (POINTS / 2) as f64) / PER_DOUBLING).exp2();
            (stack, against_equals(prizes, left, stack / chips))
        };
        let top = 1..=prizes.paid().min(MAX_SEATS as u32);
        Self {
            left: left as usize,
            slack: (left.min(left.abs_diff(prizes.paid())) / 200) as usize,
            top: top.map(|place| prizes.of(place).0 as f64).collect(),
            assured: prizes.of(left).0 as f64,
            curve: array::from_fn(point),
        }
    }

    /// Whether these still serve when so many of the same field are left. Near the money and near
    /// the end, every player who goes out calls for new ones.
    pub fn suit(&self, left: u32) -> bool {
        (self.left - self.slack..=self.left).contains(&(left as usize))
    }

    /// The expected prize of one player at a table with these stacks, in chips. A stack of 0 has
    /// just gone out. With no prize to play for, a stack is worth its chips.
    pub fn value(&self, stacks: &[f64], player: usize) -> f64 {
        if self.top.is_empty() {
            return stacks[player];
        } else if stacks.len() == self.left && self.left <= MAX_SEATS {
            return super::equities(stacks, &self.top)[player];
        }
        let stack = stacks[player];
        let above = self.curve.partition_point(|point| point.0 < stack);
        let (low, high) = match above.min(POINTS - 1) {
            0 => ((0.0, self.assured), self.curve[0]),
            above => (self.curve[above - 1], self.curve[above]),
        };
        low.1 + (high.1 - low.1) * (stack - low.0) / (high.0 - low.0)
    }
}

/// The expected prize for this share of the chips, when the others share the rest equally.
fn against_equals(prizes: &Prizes, left: u32, share: f64) -> f64 {
    if share >= 1.0 {
        return prizes.of(1).0 as f64;
    }
    let others = f64::from(left - 1);
    let weight = share * others / (1.0 - share);
    // The chance to miss the best k places is the product of n / (n + weight), for the k largest n
    // up to `others`. In each band the smallest n is taken exactly, as it counts for most. The
    // logarithms of the rest are summed by the midpoint rule.
    let integral = |n: f64| -n * (weight / n).ln_1p() - weight * (n + weight).ln();
    let (mut missed, mut value) = (1.0, 0.0);
    for band in prizes.bands().iter().take_while(|band| band.first <= left) {
        let [most, fewest] = [band.first, band.last.min(left)].map(|it| f64::from(left - it));
        let mut misses = fewest / (fewest + weight);
        if most > fewest {
            misses *= (integral(most + 0.5) - integral(fewest + 0.5)).exp();
        }
        value += missed * (1.0 - misses) * band.prize.0 as f64;
        missed *= misses;
    }
    value
}
