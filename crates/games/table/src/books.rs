//! What the table has yet to tell the ledger and the archive.
//!
//! Results wait in an ordered outbox until they are acknowledged, so whichever replica finds them
//! can finish the job.

use croupier_game::Chips;
use serde::{Deserialize, Serialize};

use crate::{RoundId, RoundRecord, StakeId};

/// With this many entries or records unshipped, the table neither deals nor sells chips.
pub const MAX_OUTBOX: usize = 32;

/// How far the ledger has followed the table.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Chain {
    pub epoch: i64,
    pub sequence: i64,
    #[serde(with = "serde_bytes")]
    pub hash: Vec<u8>,
}

/// One link of that chain.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Entry {
    /// What each person won in a round; bots' results go to the `house`.
    Hand {
        id: RoundId,
        results: Vec<(StakeId, Chips)>,
        house: Chips,
        /// What each of them put up.
        #[serde(default)]
        staked: Vec<Chips>,
    },
    CashOut(StakeId),
}

/// What has left the outbox, from [`Books::shipment`].
#[derive(Clone)]
pub struct Shipment {
    head: Chain,
    entries: Vec<Entry>,
    records: Vec<(RoundId, usize)>,
    pub(crate) over_bot_limit: Vec<StakeId>,
}

impl Shipment {
    /// The acknowledgement of one entry alone, which took the ledger to `head`.
    pub fn of_entry(entry: Entry, head: Chain) -> Self {
        Self {
            head,
            entries: vec![entry],
            records: Vec::new(),
            over_bot_limit: Vec::new(),
        }
    }

    /// The same, with the stakes whose owners have now won all that they may from bots.
    #[must_use]
    pub fn with_over_bot_limit(self, over_bot_limit: Vec<StakeId>) -> Self {
        Self {
            over_bot_limit,
            ..self
        }
    }
}

/// The table's side of its dealings with the ledger and the archive.
#[derive(Clone, Serialize, Deserialize)]
pub struct Books<Record> {
    head: Chain,
    entries: Vec<Entry>,
    #[serde(rename = "hands")]
    records: Vec<Record>,
    recovering: bool,
}

impl<Record: RoundRecord> Books<Record> {
    /// The books of a new table, whose id may have a past in the ledger.
    pub(crate) fn unknown() -> Self {
        Self {
            head: Chain::default(),
            entries: Vec::new(),
            records: Vec::new(),
            recovering: true,
        }
    }

    /// The last point that the ledger confirmed.
    pub fn head(&self) -> &Chain {
        &self.head
    }

    /// The entries to settle after [`head`](Self::head).
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The rounds to archive once those entries are settled.
    pub fn records(&self) -> &[Record] {
        &self.records
    }

    /// Whether the table is waiting to adopt the ledger's books.
    pub fn is_recovering(&self) -> bool {
        self.recovering
    }

    /// The acknowledgement to send once the whole outbox is in, with the ledger at `head`.
    pub fn shipment(&self, head: Chain) -> Shipment {
        let revision = |record: &Record| (record.id(), record.revision());
        Shipment {
            head,
            entries: self.entries.clone(),
            records: self.records.iter().map(revision).collect(),
            over_bot_limit: Vec::new(),
        }
    }

    pub(crate) fn backlog(&self) -> usize {
        self.entries.len().max(self.records.len())
    }

    pub(crate) fn has_room(&self) -> bool {
        !self.recovering && self.backlog() < MAX_OUTBOX
    }

    pub(crate) fn push(&mut self, entry: Entry) {
        self.entries.push(entry);
    }

    pub(crate) fn archive(&mut self, record: Record) {
        self.records.retain(|earlier| earlier.id() != record.id());
        self.records.push(record);
    }

    /// A stale or repeated acknowledgement changes nothing. Entries are matched by content, as
    /// after a rollback the same place in the chain can hold another one.
    pub(crate) fn shipped(&mut self, shipment: Shipment) {
        if shipment.head.epoch == self.head.epoch
            && let Ok(count) = usize::try_from(shipment.head.sequence - self.head.sequence)
            && (self.entries.get(..count)).is_some_and(|done| shipment.entries.ends_with(done))
        {
            self.entries.drain(..count);
            (self.records)
                .retain(|record| !shipment.records.contains(&(record.id(), record.revision())));
            self.head = shipment.head;
        }
    }

    /// Gives `false` if the table has already left `epoch`, or begun to.
    pub(crate) fn begin_recovery(&mut self, epoch: i64) -> bool {
        epoch == self.head.epoch && !std::mem::replace(&mut self.recovering, true)
    }

    /// Gives up on the entries of `epoch`, and names the rounds among them. Gives `None` if the
    /// table is not recovering from that epoch.
    pub(crate) fn abandon(&mut self, epoch: i64) -> Option<Vec<RoundId>> {
        (self.recovering && epoch == self.head.epoch).then_some(())?;
        Some(self.conclude(None))
    }

    /// Empties the entries, and names the rounds among them that are void: all but `counted`.
    pub(crate) fn conclude(&mut self, counted: Option<RoundId>) -> Vec<RoundId> {
        let rounds = self.entries.drain(..).filter_map(|entry| match entry {
            Entry::Hand { id, .. } => Some(id).filter(|id| Some(*id) != counted),
            Entry::CashOut(_) => None,
        });
        let rounds: Vec<_> = rounds.collect();
        self.records.retain(|record| !rounds.contains(&record.id()));
        rounds
    }

    /// Makes `epoch` the one that this recovery is to end.
    pub(crate) fn catch_up(&mut self, epoch: i64) {
        self.head.epoch = epoch;
    }

    pub(crate) fn end_recovery(&mut self, head: Chain) {
        (self.head, self.recovering) = (head, false);
    }
}
