//! The double-entry ledger.
//!
//! Every movement goes through a [`Journal`], inside one transaction. Locks are always taken in the
//! same order: tables' chains by id, and then players by id.

mod announce;
pub mod audit;
mod bonus;
mod bot_winnings;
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

pub use bonus::Bonuses;
pub use funding::{Funded, Funding};
pub use journal::Journal;
pub use record::{ADMIN_PREFIX, fingerprint};
pub use refusal::Refusal;
pub use settlement::{HandShare, Link, Settled, Settlement};
pub use tally::Wager;
pub use transfers::Transfer;

use crate::Settings;
use crate::controls::switches::UpgradeSwitch;
use crate::events::Outbox;
use crate::identity::players::Account;

/// The game of a table whose id and requests name none.
pub const DEFAULT_GAME: &str = "holdem";

/// The game of which each entry is a table of its own, `tournament:ID:PAYMENT`, with one round.
pub const TOURNAMENT: &str = "tournament";

/// The game of a table in the ledger, and the id that clients know the table or the tournament by.
pub fn split_table_id(table_id: &str) -> (&str, &str) {
    match table_id.split_once(':') {
        Some((TOURNAMENT, entry)) => (TOURNAMENT, entry.split(':').next().unwrap_or(entry)),
        split => split.unwrap_or((DEFAULT_GAME, table_id)),
    }
}

/// The tables that one player may have chips at.
pub const MAX_OPEN_STAKES: i64 = 24;
/// How far from zero a request may take a wallet.
pub const MAX_WALLET: i64 = Chips::MAX_AMOUNT.0;

/// The chips moved, and this is the balance to tell the caller; or they never will.
pub type Outcome = Result<i64, Refusal>;

#[derive(Clone)]
pub struct Ledger {
    pub db: Database,
    pub outbox: Outbox,
    upgrade: UpgradeSwitch,
    floor: Option<i64>,
    guest_floor: Option<i64>,
    max_stake: i64,
    daily_bot_winnings: Option<i64>,
}

/// The wallet of a player who may spend and receive.
#[derive(Clone, Copy)]
struct Wallet {
    chips: i64,
    is_guest: bool,
}

impl Ledger {
    pub fn new(db: Database, upgrade: UpgradeSwitch, settings: &Settings) -> Self {
        Self {
            db,
            outbox: Outbox::of(settings),
            upgrade,
            floor: settings.wallet_floor,
            guest_floor: settings.guest_floor(),
            max_stake: settings.max_stake,
            daily_bot_winnings: settings.economy.daily_bot_winnings,
        }
    }

    /// The limit on winnings from bots. The first release could neither count them nor read the refusal.
    async fn bot_limit(&self) -> sqlx::Result<Option<i64>> {
        match self.daily_bot_winnings {
            Some(limit) if self.upgrade.is_on().await? => Ok(Some(limit)),
            _ => Ok(None),
        }
    }

    /// Whether the house may pay `amount` to an account outside any game, or take it if negative.
    pub fn check_payment(&self, account: &Account, amount: i64) -> Result<(), Refusal> {
        let wallet = Wallet {
            chips: account.balance.wallet,
            is_guest: account.guest,
        };
        self.check_wallet(wallet, amount, 0)
    }

    /// Whether a wallet may take a `change` by which it stood to lose `at_risk`.
    fn check_wallet(&self, wallet: Wallet, change: i64, at_risk: i64) -> Result<(), Refusal> {
        let floor = if wallet.is_guest {
            self.guest_floor
        } else {
            self.floor
        };
        let loss = at_risk.max(-change);
        let worst = wallet.chips.saturating_sub(loss);
        match floor {
            Some(floor) if loss > 0 && worst < floor => Err(Refusal::InsufficientChips { floor }),
            _ if loss > 0 && worst < -MAX_WALLET => Err(Refusal::BalanceLimit),
            _ if change > 0 && wallet.chips.saturating_add(change) > MAX_WALLET => {
                Err(Refusal::BalanceLimit)
            }
            _ => Ok(()),
        }
    }
}
