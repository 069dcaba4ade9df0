//! What the table has asked of the ledger, and what it has yet to tell it.
//!
//! A buy-in is recorded here before it is fetched, and results wait in an ordered outbox until
//! they are acknowledged. So whichever replica finds them can finish the job.

use std::collections::BTreeMap;
use std::time::Duration;

use croupier_game::{Chips, PlayerId, Timestamp};
use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::{HandId, HandRecord, Seat, SeatNumber, Step, Table};
use crate::hand::Hand;

/// With this many entries or hands unshipped, the table neither deals nor sells chips.
pub const MAX_OUTBOX: usize = 32;
/// How long a funding is left to the call that asked for it.
const FUNDING_GRACE: Duration = Duration::from_secs(1);

/// Names one sitting's chips among a table's.
pub type StakeId = u64;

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
    /// What each person won; bots' results go to the `house`.
    Hand {
        id: HandId,
        results: Vec<(StakeId, Chips)>,
        house: Chips,
        /// What each of them put into the pots.
        #[serde(default)]
        staked: Vec<Chips>,
    },
    CashOut(StakeId),
}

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

/// What has left the outbox, from [`Books::shipment`].
#[derive(Clone)]
pub struct Shipment {
    head: Chain,
    entries: Vec<Entry>,
    hands: Vec<(HandId, usize)>,
}

/// What the table believes of one stake, for audits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Holding {
    /// The stake.
    pub stake: StakeId,
    /// Its owner.
    pub player: PlayerId,
    /// Its chips as of the last finished hand.
    pub chips: Chips,
    /// All that it has been given.
    pub funded: Chips,
    /// What the ledger may have given it since.
    pub unconfirmed: Chips,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Stake {
    pub id: StakeId,
    pub funded: Chips,
    pub pending: Option<Funding>,
}

/// The table's side of its dealings with the ledger and the archive.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Books {
    /// The last point that the ledger confirmed.
    pub(super) head: Chain,
    /// What follows `head`.
    pub(super) entries: Vec<Entry>,
    /// Hands for the archive.
    pub(super) hands: Vec<HandRecord>,
    /// Set until the ledger's books have been adopted.
    pub(super) recovering: bool,
}

impl Shipment {
    /// The acknowledgement of one entry alone, which took the ledger to `head`.
    pub fn of_entry(entry: Entry, head: Chain) -> Self {
        Self {
            head,
            entries: vec![entry],
            hands: Vec::new(),
        }
    }
}

impl Stake {
    pub fn new(step: &mut Step<'_>) -> Self {
        Self {
            id: step.rng.random(),
            funded: Chips::ZERO,
            pending: None,
        }
    }

    pub fn is_open(&self) -> bool {
        self.funded.is_positive()
    }

    pub fn request(
        &mut self,
        player: PlayerId,
        amount: Chips,
        books: &Books,
        step: &mut Step<'_>,
    ) -> Funding {
        *self.pending.insert(Funding {
            transfer: step.rng.random(),
            stake: self.id,
            player,
            amount,
            epoch: books.head.epoch,
            asked_at: step.now,
        })
    }

    /// Gives the chips that are news. The ledger answers with a running total, so a transfer that
    /// a recovery has already counted adds nothing.
    pub fn answer(&mut self, total: Option<Chips>) -> Chips {
        self.pending = None;
        let added = (total.unwrap_or_default() - self.funded).max(Chips::ZERO);
        self.funded += added;
        added
    }
}

impl Seat {
    pub fn funding(&self) -> Option<Funding> {
        self.stake.as_ref()?.pending
    }
}

impl Books {
    pub(super) fn unknown() -> Self {
        Self {
            recovering: true,
            ..Self::default()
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

    /// The hands to archive once those entries are settled.
    pub fn hands(&self) -> &[HandRecord] {
        &self.hands
    }

    /// Whether the table is waiting to adopt the ledger's books.
    pub fn is_recovering(&self) -> bool {
        self.recovering
    }

    pub(super) fn has_room(&self) -> bool {
        !self.recovering && self.entries.len().max(self.hands.len()) < MAX_OUTBOX
    }

    pub(super) fn cash_out(&mut self, stake: StakeId) {
        self.entries.push(Entry::CashOut(stake));
    }

    pub(super) fn record_hand(
        &mut self,
        record: &HandRecord,
        hand: &Hand,
        seats: &BTreeMap<SeatNumber, Seat>,
    ) {
        let result = |seat: &Seat| {
            let position = record.position_of(seat.player)?;
            Some((
                (seat.stake.as_ref()?.id, record.net(position)),
                record.staked(hand, position),
            ))
        };
        let (results, staked): (Vec<_>, _) = seats.values().filter_map(result).unzip();
        if !results.is_empty() {
            let bots = record
                .players
                .iter()
                .enumerate()
                .filter(|(_, dealt)| dealt.player.is_bot());
            let house = bots.map(|(position, _)| record.net(position)).sum();
            self.entries.push(Entry::Hand {
                id: record.id(),
                results,
                house,
                staked,
            });
            self.archive(record);
        }
    }

    pub(super) fn archive(&mut self, record: &HandRecord) {
        self.hands.retain(|earlier| earlier.id() != record.id());
        self.hands.push(record.clone());
    }

    /// The acknowledgement to send once the whole outbox is in, with the ledger at `head`.
    pub fn shipment(&self, head: Chain) -> Shipment {
        Shipment {
            head,
            entries: self.entries.clone(),
            hands: self
                .hands
                .iter()
                .map(|hand| (hand.id(), hand.revision()))
                .collect(),
        }
    }

    /// A stale or repeated acknowledgement changes nothing. Entries are matched by content, as
    /// after a rollback the same place in the chain can hold another one.
    pub(super) fn shipped(
        &mut self,
        Shipment {
            head,
            entries,
            hands,
        }: Shipment,
    ) {
        if head.epoch == self.head.epoch
            && let Ok(count) = usize::try_from(head.sequence - self.head.sequence)
            && self
                .entries
                .get(..count)
                .is_some_and(|settled| entries.ends_with(settled))
        {
            self.entries.drain(..count);
            self.hands
                .retain(|hand| !hands.contains(&(hand.id(), hand.revision())));
            self.head = head;
        }
    }
}

impl Table {
    /// The outbox.
    pub fn books(&self) -> &Books {
        &self.books
    }

    /// The transfers that the ledger has yet to answer.
    pub fn fundings(&self) -> impl Iterator<Item = Funding> {
        self.seats.values().filter_map(Seat::funding)
    }

    /// When the ledger or the archive next needs a call.
    pub fn work_due(&self) -> Option<Timestamp> {
        let books = &self.books;
        if books.recovering || !books.entries.is_empty() || !books.hands.is_empty() {
            return Some(Timestamp::default());
        }
        self.fundings()
            .map(|funding| funding.asked_at + FUNDING_GRACE)
            .min()
    }

    /// Every seated person's stake.
    pub fn holdings(&self) -> impl Iterator<Item = Holding> {
        self.seats.values().filter_map(|seat| {
            let stake = seat.stake.as_ref()?;
            Some(Holding {
                stake: stake.id,
                player: seat.player,
                chips: self.settled_chips(seat),
                funded: stake.funded,
                unconfirmed: stake.pending.map_or(Chips::ZERO, |funding| funding.amount),
            })
        })
    }
}
