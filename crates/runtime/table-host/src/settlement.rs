//! A table's outbox, as the ledger is told it.

use croupier_api::accounts::v1::{self as pb, table_entry::Kind};
use croupier_game::Chips;
use croupier_rooms::RoomId;
use croupier_table::{Chain, Entry, RoundRecord, StakeId};

use crate::game::{Hosted, RecordOf, TableOf};
use crate::ledger::Names;

/// The request that settles the first `count` entries of the outbox.
pub(crate) fn request<G: Hosted>(
    id: &RoomId,
    table: &TableOf<G>,
    count: usize,
) -> pb::SettleTableRequest {
    let books = table.books();
    let entries = books.entries().get(..count).unwrap_or(books.entries());
    pb::SettleTableRequest {
        ranked: table.door().host().is_none(),
        ..of_entries::<G>(id, books.head(), entries, books.records())
    }
}

/// The request that settles `entries` after `head`, with what `records` say of their rounds.
pub(crate) fn of_entries<G: Hosted>(
    id: &RoomId,
    head: &Chain,
    entries: &[Entry],
    records: &[RecordOf<G>],
) -> pb::SettleTableRequest {
    let names = Names::of::<G>();
    let result = |((stake, amount), staked): (&(StakeId, Chips), &Chips)| pb::StakeResult {
        stake_id: names.global_id(id, *stake),
        amount: amount.0,
        staked: staked.0,
        ..Default::default()
    };
    let kind = |entry: &Entry| match entry {
        Entry::Hand {
            id,
            results,
            house,
            staked,
        } => {
            let staked = staked.iter().chain(std::iter::repeat(&Chips::ZERO));
            let mut round = pb::HandResult {
                hand_id: id.to_string(),
                results: results.iter().zip(staked).map(result).collect(),
                house: house.0,
                ..Default::default()
            };
            // A round's record stays in the outbox for at least as long as its entry.
            if let Some(record) = records.iter().find(|record| record.id() == *id) {
                G::describe_round(record, &mut round);
            }
            Kind::Hand(round)
        }
        Entry::CashOut(stake) => Kind::CashOut(pb::CashOut {
            stake_id: names.global_id(id, *stake),
        }),
    };
    pb::SettleTableRequest {
        game: G::NAME.to_owned(),
        table_id: names.table(id),
        after: Some(pb::Chain {
            epoch: head.epoch,
            sequence: head.sequence,
            hash: head.hash.clone(),
        }),
        entries: (entries.iter().map(|entry| pb::TableEntry {
            kind: Some(kind(entry)),
        }))
        .collect(),
        ranked: false,
    }
}
