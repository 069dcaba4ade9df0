//! What each place wins.

use std::cmp::Reverse;

use croupier_game::Chips;
use serde::Serialize;

/// Places that win the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Band {
    /// The best of them.
    pub first: u32,
    /// The worst of them.
    pub last: u32,
    /// What each wins.
    pub prize: Chips,
}

/// The prizes of one field. They add up to the pool exactly, and none is more than the one above.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Prizes {
    pool: Chips,
    bands: Vec<Band>,
}

impl Prizes {
    /// First place, which has a band to itself, also gets what rounding down has left over.
    pub(crate) fn new(pool: Chips, bands: Vec<Band>) -> Self {
        let mut prizes = Self { pool, bands };
        let left_over = pool - prizes.total(1, u32::MAX);
        if let Some(winner) = prizes.bands.first_mut() {
            winner.prize += left_over;
        }
        prizes.bands.retain(|band| band.prize.is_positive());
        prizes
    }

    /// Each band's worst place and its prize, which is all that [`Self::from_list`] needs.
    pub fn to_list(&self) -> Vec<(u32, Chips)> {
        self.bands.iter().map(|it| (it.last, it.prize)).collect()
    }

    /// The inverse of [`Self::to_list`].
    pub fn from_list(list: &[(u32, Chips)]) -> Self {
        let firsts = [1].into_iter().chain(list.iter().map(|(last, _)| last + 1));
        let band = |(first, &(last, prize))| Band { first, last, prize };
        let mut prizes = Self {
            pool: Chips::ZERO,
            bands: firsts.zip(list).map(band).collect(),
        };
        prizes.pool = prizes.total(1, u32::MAX);
        prizes
    }

    /// All the prizes together.
    pub fn pool(&self) -> Chips {
        self.pool
    }

    /// How many places win something.
    pub fn paid(&self) -> u32 {
        self.bands.last().map_or(0, |band| band.last)
    }

    /// The paid places, best first.
    pub fn bands(&self) -> &[Band] {
        &self.bands
    }

    /// What a place wins, counted from 1.
    pub fn of(&self, place: u32) -> Chips {
        self.total(place, place)
    }

    /// What the places from `first` to `last` win together.
    pub fn total(&self, first: u32, last: u32) -> Chips {
        let within = |band: &Band| {
            let places = (band.last.min(last) + 1).saturating_sub(band.first.max(first));
            band.prize * places.into()
        };
        self.bands.iter().map(within).sum()
    }

    /// What the players with these stacks get when play is cancelled.
    pub(crate) fn on_cancellation(&self, stacks: &[Chips]) -> Vec<Chips> {
        let left = stacks.len() as u32;
        let unpaid = self.total(1, left);
        let each = match left <= self.paid() {
            true => self.of(left),
            false => unpaid / 2 / left.into(),
        };
        let by_chips = apportion(unpaid - each * left.into(), stacks);
        by_chips.into_iter().map(|share| each + share).collect()
    }
}

/// `amount * parts / whole`, rounded down, where `parts` is at most `whole`.
pub(crate) fn portion(amount: Chips, parts: i64, whole: i64) -> Chips {
    Chips((i128::from(amount.0) * i128::from(parts) / i128::from(whole)) as i64)
}

/// Shares out all of `amount` by positive weights. The odd chips go to those who lost most by
/// rounding, and among equals to the earliest.
pub(crate) fn apportion(amount: Chips, weights: &[Chips]) -> Vec<Chips> {
    let whole = weights.iter().copied().sum::<Chips>().0;
    let share = |weight: &Chips| portion(amount, weight.0, whole);
    let mut shares: Vec<_> = weights.iter().map(share).collect();
    let odd = amount - shares.iter().copied().sum();
    let lost = |weight: Chips| i128::from(amount.0) * i128::from(weight.0) % i128::from(whole);
    let mut order: Vec<_> = (0..weights.len()).collect();
    order.sort_by_key(|&index| Reverse(lost(weights[index])));
    for index in order.into_iter().take(odd.0 as usize) {
        shares[index] += Chips(1);
    }
    shares
}
