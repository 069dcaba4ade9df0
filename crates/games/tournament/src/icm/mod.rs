//! The independent chip model: what a stack is worth in prizes.
//!
//! A player wins with a chance in proportion to their chips. Each later place is given in the same
//! way, among those who remain.

mod exact;
mod prospects;
mod race;

pub use prospects::Prospects;

/// The most stacks that [`icm`] takes.
pub const MAX_STACKS: usize = 10_000;
/// Up to this many stacks, every order of finish is counted. With more, an integral is worked out
/// to within a millionth of the largest prize.
pub const MAX_EXACT_STACKS: usize = 20;
const SMALLEST: f64 = 1e-6;
const LARGEST: f64 = 1e15;

/// Why the model cannot be applied.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs)]
pub enum IcmError {
    #[error("there are {0} stacks, and there must be from 1 to {MAX_STACKS}")]
    Stacks(usize),
    #[error("there must be at least one prize")]
    NoPrize,
    #[error("{what} {number} is {value}, and must be 0 or from {SMALLEST} to {LARGEST}")]
    Amount {
        what: &'static str,
        number: usize,
        value: f64,
    },
    #[error("every stack is 0, so nobody can win")]
    NoChips,
}

/// Each stack's expected prize. `prizes` starts with first place. Those beyond the number of stacks
/// count as already paid, and players with no chips share the last places.
pub fn icm(stacks: &[f64], prizes: &[f64]) -> Result<Vec<f64>, IcmError> {
    if !(1..=MAX_STACKS).contains(&stacks.len()) {
        return Err(IcmError::Stacks(stacks.len()));
    } else if prizes.is_empty() {
        return Err(IcmError::NoPrize);
    }
    for (what, amounts) in [("stack", stacks), ("prize", prizes)] {
        for (&value, number) in amounts.iter().zip(1..) {
            if value != 0.0 && !(SMALLEST..=LARGEST).contains(&value) {
                return Err(IcmError::Amount {
                    what,
                    number,
                    value,
                });
            }
        }
    }
    if stacks.iter().all(|&stack| stack == 0.0) {
        return Err(IcmError::NoChips);
    }
    Ok(equities(stacks, prizes))
}

fn equities(stacks: &[f64], prizes: &[f64]) -> Vec<f64> {
    let live: Vec<_> = stacks.iter().copied().filter(|&it| it > 0.0).collect();
    let prizes = &prizes[..prizes.len().min(stacks.len())];
    let (contested, last) = prizes.split_at(prizes.len().min(live.len()));
    let shared = last.iter().fold(0.0, |sum, prize| sum + prize);
    let shared = shared / (stacks.len() - live.len()).max(1) as f64;
    let mut values = match live.len() {
        ..=MAX_EXACT_STACKS => exact::equities(&live, contested),
        _ => race::equities(&live, contested),
    }
    .into_iter();
    let value = |&stack: &f64| (stack > 0.0).then(|| values.next()).flatten();
    let values = stacks.iter().map(value);
    values.map(|value| value.unwrap_or(shared)).collect()
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn the_integral_agrees_with_counting_every_order() {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(1);
        for _ in 0..200 {
            let (players, spread) = (rng.random_range(1..=14), rng.random_range(0.1..15.0));
            let stack = |_| 10_f64.powf(rng.random_range(0.0..spread));
            let stacks: Vec<_> = (0..players).map(stack).collect();
            let paid = rng.random_range(1..=players);
            let prizes: Vec<f64> = (0..paid).map(|_| rng.random()).collect();
            let counted = exact::equities(&stacks, &prizes);
            for (a, b) in counted.iter().zip(race::equities(&stacks, &prizes)) {
                assert!((a - b).abs() < 1e-6, "{a} and {b}: {stacks:?} {prizes:?}");
            }
        }
    }
}
