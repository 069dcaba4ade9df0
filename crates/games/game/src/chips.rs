//! Play money.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub, SubAssign};

use serde::{Deserialize, Serialize};

/// A number of chips.
///
/// The operators panic on overflow in every build rather than wrap. Input never gets that far:
/// amounts are held to [`Chips::MAX_AMOUNT`] where they enter, which leaves room to add thousands.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(transparent)]
pub struct Chips(pub i64);

impl Chips {
    /// No chips.
    pub const ZERO: Self = Self(0);
    /// The largest stack, bet or transfer. A JavaScript number holds it exactly.
    pub const MAX_AMOUNT: Self = Self(1_000_000_000_000_000);

    /// Whether this is more than nothing.
    #[inline]
    pub const fn is_positive(self) -> bool {
        self.0 > 0
    }
}

impl Add for Chips {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0.strict_add(other.0))
    }
}

impl Sub for Chips {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0.strict_sub(other.0))
    }
}

impl Mul<i64> for Chips {
    type Output = Self;

    #[inline]
    fn mul(self, factor: i64) -> Self {
        Self(self.0.strict_mul(factor))
    }
}

impl Div<i64> for Chips {
    type Output = Self;

    #[inline]
    fn div(self, divisor: i64) -> Self {
        Self(self.0 / divisor)
    }
}

impl Neg for Chips {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self(self.0.strict_neg())
    }
}

impl AddAssign for Chips {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Chips {
    #[inline]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl Sum for Chips {
    fn sum<I: Iterator<Item = Self>>(amounts: I) -> Self {
        amounts.fold(Self::ZERO, Add::add)
    }
}

impl fmt::Display for Chips {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
