//! The house's share of a hand.

use croupier_game::Chips;
use serde::{Deserialize, Serialize};

use super::{Pot, Street};

/// What the house takes from the pots before they are paid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rake {
    /// The share, in hundredths of a percent: 500 is 5%. It is rounded down.
    pub basis_points: u16,
    /// The most that is taken from one hand.
    pub cap: Option<Chips>,
    /// Whether a hand that ends before the flop pays nothing.
    pub no_flop_no_drop: bool,
}

/// `amount` times `part / whole`, rounded down. `part` is at most `whole`.
fn share(amount: Chips, part: i64, whole: i64) -> Chips {
    let product = i128::from(amount.0) * i128::from(part);
    Chips(product.checked_div(whole.into()).unwrap_or(0) as i64)
}

impl Rake {
    /// The basis points of a whole pot.
    pub const WHOLE: u16 = 10_000;

    /// Rakes the pots of a hand that ended on `street`, and gives what it took.
    ///
    /// Each pot pays in proportion to its size. The running total is rounded, and not each share,
    /// so that the shares add up to the chip.
    pub(super) fn take(self, pots: &mut [Pot], street: Street) -> Chips {
        if self.no_flop_no_drop && street == Street::Preflop {
            return Chips::ZERO;
        }
        let total: Chips = pots.iter().map(|pot| pot.amount).sum();
        let uncapped = share(total, self.basis_points.into(), Self::WHOLE.into());
        let due = self.cap.map_or(uncapped, |cap| cap.min(uncapped));
        let (mut counted, mut taken) = (Chips::ZERO, Chips::ZERO);
        for pot in pots {
            counted += pot.amount;
            let own = share(due, counted.0, total.0) - taken;
            pot.amount -= own;
            taken += own;
        }
        taken
    }
}
