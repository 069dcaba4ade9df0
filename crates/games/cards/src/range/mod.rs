//! What a player might hold, and how likely each holding is.

mod error;
mod notation;
mod parse;
mod part;
mod shape;
mod top;

use std::fmt;

pub use error::{RangeError, RangeWarning};
pub use parse::MAX_RANGE_BYTES;

use crate::Holding;

/// Weights are stored in ten-thousandths, so that sums of them are exact.
const FULL_WEIGHT: f64 = 10_000.0;

/// A weight from 0 to 1 for each of the 1,326 holdings.
///
/// ```
/// let range: croupier_cards::Range = "QQ+, AKs, A5s-A2s:0.5".parse()?;
/// assert_eq!(range.len(), 18 + 4 + 16);
/// # Ok::<(), croupier_cards::RangeError>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Range(Box<[u16; Holding::COUNT]>);

impl Range {
    /// No holdings.
    pub fn empty() -> Self {
        Self(Box::new([0; Holding::COUNT]))
    }

    /// Any two cards, all equally likely.
    pub fn random() -> Self {
        Self(Box::new([FULL_WEIGHT as u16; Holding::COUNT]))
    }

    /// The range that gives each holding this weight, as by [`set`](Self::set).
    pub fn from_fn(mut weight: impl FnMut(Holding) -> f64) -> Self {
        let mut range = Self::empty();
        Holding::all().for_each(|holding| range.set(holding, weight(holding)));
        range
    }

    /// Sets a weight, clamped to between 0 and 1 and rounded to four places, but never rounded to 0.
    #[inline]
    pub fn set(&mut self, holding: Holding, weight: f64) {
        let units = (weight.clamp(0.0, 1.0) * FULL_WEIGHT + 0.5) as u16;
        self.0[holding.index()] = units.max((weight > 0.0).into());
    }

    /// The weight of a holding: 0 if it is not in the range.
    #[inline]
    pub fn weight(&self, holding: Holding) -> f64 {
        f64::from(self.0[holding.index()]) / FULL_WEIGHT
    }

    /// The holdings in the range, and their weights.
    pub fn iter(&self) -> impl Iterator<Item = (Holding, f64)> {
        self.units()
            .map(|(holding, units)| (holding, f64::from(units) / FULL_WEIGHT))
    }

    /// The number of holdings in the range.
    pub fn len(&self) -> usize {
        self.units().count()
    }

    /// Whether no holding is in the range.
    pub fn is_empty(&self) -> bool {
        self.units().next().is_none()
    }

    /// The holding, if the range is a single known hand.
    pub fn only(&self) -> Option<Holding> {
        let mut all = self.units();
        let (first, _) = all.next()?;
        all.next().is_none().then_some(first)
    }

    pub(crate) fn units(&self) -> impl Iterator<Item = (Holding, u16)> {
        Holding::all()
            .zip(self.0.iter().copied())
            .filter(|&(_, units)| units > 0)
    }
}

impl From<Holding> for Range {
    fn from(holding: Holding) -> Self {
        let mut range = Self::empty();
        range.set(holding, 1.0);
        range
    }
}

/// Every holding with its weight, in a form that reads back as the same range.
impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut gap = "";
        for (holding, units) in self.units() {
            match f64::from(units) < FULL_WEIGHT {
                true => write!(f, "{gap}{holding}:0.{units:04}")?,
                false => write!(f, "{gap}{holding}")?,
            }
            gap = " ";
        }
        Ok(())
    }
}

impl fmt::Debug for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}
