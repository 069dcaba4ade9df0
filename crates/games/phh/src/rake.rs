//! The `_rake*` fields. PHH has none for rake, which it shows only in `finishing_stacks`.

use std::fmt;

use croupier_holdem::hand::{History, Rake};
use toml::de::DeValue;

use crate::amount::Unit;
use crate::fields::{Fields, amount, flag};
use crate::{Amount, Error};

const BASIS_POINTS: &str = "_rake_basis_points";
const CAP: &str = "_rake_cap";
const NO_FLOP_NO_DROP: &str = "_rake_no_flop_no_drop";
const TAKEN: &str = "_rake_taken";

fn basis_points(value: &DeValue) -> Result<u16, String> {
    (value.as_integer())
        .and_then(|number| u16::from_str_radix(number.as_str(), number.radix()).ok())
        .filter(|number| *number <= Rake::WHOLE)
        .ok_or_else(|| format!("expected a whole number from 0 to {}", Rake::WHOLE))
}

/// The cap as it is written, which has a say in the hand's unit.
pub(crate) fn cap(fields: Fields) -> Result<Option<Amount>, Error> {
    match fields.optional(BASIS_POINTS, basis_points)? {
        Some(_) => fields.optional(CAP, amount),
        None => Ok(None),
    }
}

/// The rule, and what the file says that it took.
pub(crate) fn read(fields: Fields, unit: Unit) -> Result<(Option<Rake>, Option<Amount>), Error> {
    let Some(basis_points) = fields.optional(BASIS_POINTS, basis_points)? else {
        return Ok((None, None));
    };
    let cap = cap(fields)?.map(|cap| unit.count(cap)).transpose();
    let rake = Rake {
        basis_points,
        cap: cap.map_err(|problem| Error::field(CAP, problem))?,
        no_flop_no_drop: fields.optional(NO_FLOP_NO_DROP, flag)? == Some(true),
    };
    Ok((Some(rake), fields.optional(TAKEN, amount)?))
}

pub(crate) fn write(f: &mut fmt::Formatter<'_>, history: &History) -> fmt::Result {
    let Some(rake) = history.setup.rake else {
        return Ok(());
    };
    writeln!(f, "{BASIS_POINTS} = {}", rake.basis_points)?;
    if let Some(cap) = rake.cap {
        writeln!(f, "{CAP} = {cap}")?;
    }
    writeln!(f, "{NO_FLOP_NO_DROP} = {}", rake.no_flop_no_drop)?;
    writeln!(f, "{TAKEN} = {}", history.raked())
}
