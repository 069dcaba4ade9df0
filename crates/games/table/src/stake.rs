//! One sitting's chips, as the ledger knows them.

use std::time::Duration;

use croupier_game::{Chips, PlayerId, Step, Timestamp};
use rand::RngExt;
use serde::{Deserialize, Serialize};

/// How long a funding is left to the call that asked for it.
const FUNDING_GRACE: Duration = Duration::from_secs(1);

/// Names one sitting's chips among a table's.
pub type StakeId = u64;

/// A transfer from a wallet to a stake. It is retried under the same id until the ledger answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Funding {
    pub transfer: u64,
    pub stake: StakeId,
    pub player: PlayerId,
    pub amount: Chips,
    pub epoch: i64,
    pub asked_at: Timestamp,
}

impl Funding {
    /// When the table's own timer takes the transfer over.
    pub fn due_at(&self) -> Timestamp {
        self.asked_at + FUNDING_GRACE
    }
}

/// An open stake, as the ledger has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct LedgerStake {
    pub id: StakeId,
    pub balance: Chips,
    pub funded: Chips,
}

/// What the table believes of one stake, for audits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Holding {
    /// The stake.
    pub stake: StakeId,
    /// Its owner.
    pub player: PlayerId,
    /// Its chips as of the last finished round.
    pub chips: Chips,
    /// All that it has been given.
    pub funded: Chips,
    /// What the ledger may have given it since.
    pub unconfirmed: Chips,
}

/// What a seat has been given by the ledger, and what it has asked for. A buy-in is recorded here
/// before it is fetched, so whichever replica finds it can finish the job.
#[derive(Clone, Serialize, Deserialize)]
pub struct Stake {
    id: StakeId,
    funded: Chips,
    pending: Option<Funding>,
}

impl Stake {
    pub(crate) fn new<E>(step: &mut Step<'_, E>) -> Self {
        Self {
            id: step.rng.random(),
            funded: Chips::ZERO,
            pending: None,
        }
    }

    pub(crate) fn id(&self) -> StakeId {
        self.id
    }

    /// Whether the first buy-in has arrived.
    pub fn is_open(&self) -> bool {
        self.funded.is_positive()
    }

    pub(crate) fn pending(&self) -> Option<Funding> {
        self.pending
    }

    pub(crate) fn holding(&self, player: PlayerId, chips: Chips) -> Holding {
        Holding {
            stake: self.id,
            player,
            chips,
            funded: self.funded,
            unconfirmed: self.pending.map_or(Chips::ZERO, |funding| funding.amount),
        }
    }

    pub(crate) fn request<E>(
        &mut self,
        (player, amount): (PlayerId, Chips),
        epoch: i64,
        step: &mut Step<'_, E>,
    ) -> Funding {
        *self.pending.insert(Funding {
            transfer: step.rng.random(),
            stake: self.id,
            player,
            amount,
            epoch,
            asked_at: step.now,
        })
    }

    /// Makes the pending transfer due at once, as no call is waiting to make it.
    pub(crate) fn leave_to_timer(&mut self) {
        if let Some(funding) = &mut self.pending {
            funding.asked_at = funding.asked_at - FUNDING_GRACE;
        }
    }

    /// Gives the chips that are news. The ledger answers with a running total, so a transfer that
    /// a recovery has already counted adds nothing.
    pub(crate) fn answer(&mut self, total: Option<Chips>) -> Chips {
        self.pending = None;
        let added = (total.unwrap_or_default() - self.funded).max(Chips::ZERO);
        self.funded += added;
        added
    }

    /// Takes the ledger's word after a recovery, which began `epoch`.
    pub(crate) fn restore(&mut self, found: Option<&LedgerStake>, epoch: i64) {
        self.funded = found.map_or(self.funded, |found| found.funded);
        if let Some(funding) = &mut self.pending {
            funding.epoch = epoch;
        }
    }
}
