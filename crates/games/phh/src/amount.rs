//! Exact decimal amounts, and the whole units that the engine counts them in.

use std::fmt;
use std::str::FromStr;

use croupier_game::Chips;

use crate::error::excerpt;

/// The most decimal places that an amount may have.
const MAX_DECIMALS: u32 = 8;

/// An amount in a history: an exact decimal, or the `inf` of an unknown stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Amount(Option<i128>);

/// The unit of one hand: a chip, or the decimal place that its amounts need.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Unit(i128);

const ONE: i128 = 10_i128.pow(MAX_DECIMALS);

impl Amount {
    pub(crate) const UNKNOWN: Self = Self(None);

    /// Whether this is a number, and not `inf`.
    pub fn is_known(self) -> bool {
        self.0.is_some()
    }
}

impl FromStr for Amount {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text.trim_start_matches('+').eq_ignore_ascii_case("inf") {
            return Ok(Self::UNKNOWN);
        }
        parse_decimal(text).map(|value| Self(Some(value))).ok_or_else(|| {
            format!(
                "{:?} is not an amount: write a number up to {}, with a point before at most {MAX_DECIMALS} decimals",
                excerpt(text),
                Chips::MAX_AMOUNT,
            )
        })
    }
}

fn parse_decimal(text: &str) -> Option<i128> {
    let (number, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    if !number.contains(|c: char| c.is_ascii_digit()) || fraction.starts_with(['+', '-']) {
        return None;
    }
    let fraction = fraction.trim_end_matches('0');
    let value: i128 = format!("{whole}{fraction}0").parse().ok()?;
    let shift = i64::from(exponent.parse::<i32>().ok()?) + i64::from(MAX_DECIMALS)
        - i64::try_from(fraction.len()).ok()?;
    let value = (value / 10).checked_mul(10_i128.checked_pow(shift.try_into().ok()?)?)?;
    (value.checked_abs()? <= i128::from(Chips::MAX_AMOUNT.0) * ONE).then_some(value)
}

/// With no trailing zeros, so that a known amount is also a JSON number.
impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(value) = self.0 else {
            return f.write_str("inf");
        };
        let sign = if value < 0 { "-" } else { "" };
        let (whole, fraction) = (value.abs() / ONE, value.abs() % ONE);
        let fraction = format!(".{fraction:0width$}", width = MAX_DECIMALS as usize);
        let fraction = fraction.trim_end_matches('0').trim_end_matches('.');
        write!(f, "{sign}{whole}{fraction}")
    }
}

impl Unit {
    /// Whole chips if all `amounts` are whole, and otherwise hundredths or as much finer as they need.
    pub fn fitting(amounts: impl IntoIterator<Item = Amount>) -> Self {
        let mut unit = ONE;
        for value in amounts.into_iter().filter_map(|amount| amount.0) {
            while value % unit != 0 {
                unit = (unit / 10).min(ONE / 100);
            }
        }
        Self(unit)
    }

    /// `amount` as a count of this unit.
    pub fn count(self, amount: Amount) -> Result<Chips, String> {
        let count = amount.0.ok_or("only a stack may be inf")? / self.0;
        (i64::try_from(count).ok().map(Chips))
            .filter(|chips| chips.0.abs() <= Chips::MAX_AMOUNT.0)
            .ok_or_else(|| {
                format!(
                    "{amount} is too large to count in {}s",
                    Amount(Some(self.0))
                )
            })
    }

    pub fn amount(self, count: Chips) -> Amount {
        Amount(Some(i128::from(count.0) * self.0))
    }

    /// Whether two amounts are less than one unit apart. An unknown amount is near any.
    pub fn is_near(self, a: Amount, b: Amount) -> bool {
        a.0.zip(b.0).is_none_or(|(a, b)| (a - b).abs() < self.0)
    }
}
