//! The double-entry ledger.
//!
//! Every movement goes through a [`Journal`], inside one transaction. Locks are always taken in the
//! same order: tables' chains by id, and then players by id.

pub mod audit;
mod chain;
mod funding;
mod journal;
mod record;
mod refusal;
mod settlement;
pub mod stakes;
pub mod statement;
mod tally;
mod transfers;

use croupier_game::Chips;
use croupier_server::sql::Database;

pub use funding::{Funded, Funding};
pub use journal::Journal;
pub use refusal::Refusal;
pub use settlement::{Link, Settled, Settlement};
pub use tally::Wager;
pub use transfers::Transfer;

use crate::Settings;

/// The tables that one player may have chips at.
pub const MAX_OPEN_STAKES: i64 = 24;
/// How far from zero a request may take a wallet.
pub const MAX_WALLET: i64 = Chips::MAX_AMOUNT.0;

/// The chips moved, and this is the balance to tell the caller; or they never will.
pub type Outcome = Result<i64, Refusal>;

#[derive(Clone)]
pub struct Ledger {
    pub db: Database,
    floor: Option<i64>,
    max_stake: i64,
}

impl Ledger {
    pub fn new(db: Database, settings: &Settings) -> Self {
        Self {
            db,
            floor: settings.wallet_floor,
            max_stake: settings.max_stake,
        }
    }

    /// Whether a wallet may take a `change` by which it stood to lose `at_risk`.
    pub fn check_wallet(&self, wallet: i64, change: i64, at_risk: i64) -> Result<(), Refusal> {
        let loss = at_risk.max(-change);
        let worst = wallet.saturating_sub(loss);
        match self.floor {
            Some(floor) if loss > 0 && worst < floor => Err(Refusal::InsufficientChips { floor }),
            _ if loss > 0 && worst < -MAX_WALLET => Err(Refusal::BalanceLimit),
            _ if change > 0 && wallet.saturating_add(change) > MAX_WALLET => {
                Err(Refusal::BalanceLimit)
            }
            _ => Ok(()),
        }
    }
}
