//! What each person has paid to enter, and what they are owed.

use std::collections::{BTreeMap, BTreeSet};

use croupier_game::{Chips, PlayerId, Timestamp};
use croupier_tournament::EntryId;
use serde::{Deserialize, Serialize};

/// One attempt to enter, which is one stake in the ledger.
///
/// It is stored before the ledger is asked for the chips. It then gets an entry, or a refund if the
/// tournament no longer takes one; in the end an outcome; and is closed once the ledger has that.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Payment {
    /// Follows from the request's id, if it had one.
    pub id: i64,
    /// Who pays.
    pub player: PlayerId,
    /// Their name. It has a column of its own, where renaming reaches it.
    #[serde(skip)]
    pub name: String,
    /// Whether the ledger needs nothing more.
    pub is_closed: bool,
    /// What they won, or that they are paid back.
    pub outcome: Option<Outcome>,
    /// Counts the tournament's payments.
    pub(super) serial: u32,
    #[serde(with = "hex")]
    pub(super) profile: Vec<u8>,
    pub(super) entry: Option<EntryId>,
    pub(super) reentry: u32,
    /// When it last began to wait for the ledger.
    pub(super) asked_at: Timestamp,
    /// The request that withdrew the entry.
    pub(super) withdrawn_by: Option<i64>,
}

/// How a stake ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Outcome {
    /// It goes back to the wallet as it is.
    Refund,
    /// It becomes the prize, which may be nothing.
    #[allow(missing_docs)]
    Result { place: u32, prize: Chips },
}

impl Payment {
    /// Whether it got its player into the tournament.
    pub fn has_entered(&self) -> bool {
        self.entry.is_some()
    }

    /// Whether the ledger has yet to say if the player can pay.
    pub(super) fn is_pending(&self) -> bool {
        !self.has_entered() && self.outcome.is_none() && !self.is_closed
    }

    pub(super) fn is_waiting(&self) -> bool {
        self.is_pending() || (self.outcome.is_some() && !self.is_closed)
    }
}

/// A tournament's payments, indexed so that no step has to look through them.
#[derive(Default)]
pub(super) struct Payments {
    all: BTreeMap<i64, Payment>,
    /// An entry that was withdrawn is used again, so this is its latest payment.
    by_entry: BTreeMap<EntryId, i64>,
    pending: BTreeSet<PlayerId>,
    waiting: BTreeSet<(Timestamp, i64)>,
    withdrawals: BTreeSet<i64>,
}

impl Payments {
    pub fn count(&self) -> u32 {
        self.all.len() as u32
    }

    pub fn get(&self, id: i64) -> Option<&Payment> {
        self.all.get(&id)
    }

    /// A bot's entry has none.
    pub fn of_entry(&self, entry: EntryId) -> Option<&Payment> {
        self.get(*self.by_entry.get(&entry)?)
    }

    /// The latest payment of each person's entry.
    pub fn entered(&self) -> impl Iterator<Item = (EntryId, &Payment)> {
        (self.by_entry.iter()).filter_map(|(entry, id)| Some((*entry, self.get(*id)?)))
    }

    pub fn has_pending(&self, player: PlayerId) -> bool {
        self.pending.contains(&player)
    }

    pub fn has_withdrawal(&self, request: i64) -> bool {
        self.withdrawals.contains(&request)
    }

    pub fn waiting_count(&self) -> u32 {
        self.waiting.len() as u32
    }

    /// Those that wait for the ledger, the oldest first.
    pub fn waiting(&self) -> impl Iterator<Item = &Payment> {
        self.waiting.iter().filter_map(|(_, id)| self.get(*id))
    }

    /// Every change of a payment passes through here, which keeps the indexes true.
    pub fn put(&mut self, payment: Payment) {
        if let Some(before) = self.all.remove(&payment.id) {
            self.waiting.remove(&(before.asked_at, before.id));
            if before.is_pending() {
                self.pending.remove(&before.player);
            }
        }
        if let Some(entry) = payment.entry
            && (self.of_entry(entry)).is_none_or(|other| other.serial < payment.serial)
        {
            self.by_entry.insert(entry, payment.id);
        }
        self.pending
            .extend(payment.is_pending().then_some(payment.player));
        self.waiting.extend(
            payment
                .is_waiting()
                .then_some((payment.asked_at, payment.id)),
        );
        self.withdrawals.extend(payment.withdrawn_by);
        self.all.insert(payment.id, payment);
    }
}
