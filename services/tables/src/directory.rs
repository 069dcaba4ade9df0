//! Finding tables in the lobby.
//!
//! Each room has one listing: a sort key, a zero byte, and its `TableSummary`. The key is `L`, the
//! big blind in ten digits and the id for a table in the lobby; `I`, the invite code and the id for
//! an invite-only one; and `X` and the id for one that is closing.

use std::ops::Range;

use croupier_api::tables::v1 as pb;
use croupier_holdem::table::Table;
use croupier_hosting::lobby::{self, Filter, Page};
use croupier_hosting::{directory, invite};
use croupier_rooms::store::StoreError;
use croupier_rooms::{RoomId, Store};
use croupier_server::error;
use tonic::Status;

use crate::{Tables, wire};

pub(crate) use croupier_hosting::lobby::MAX_PAGE_SIZE;

const BATCH: usize = 200;
/// Above any table's big blind, and still ten digits.
const STAKES_END: i64 = 9_999_999_999;

fn lobby_key(big_blind: i64) -> String {
    format!("{}{:010}", lobby::SECTION, big_blind.min(STAKES_END))
}

pub(crate) fn listing(id: &RoomId, table: &Table) -> Vec<u8> {
    let section = match table.invite_code() {
        _ if table.is_closed() => "X".to_owned(),
        Some(code) => invite::section(code),
        None => lobby_key(table.settings().big_blind.0),
    };
    directory::listing(&format!("{section}{id}"), &wire::summary(id, table))
}

pub(crate) async fn scan(
    store: &dyn Store,
    after: &str,
    limit: usize,
) -> Result<Vec<(String, pb::TableSummary)>, StoreError> {
    directory::scan(store, after, limit).await
}

/// The tables of every shard that answers, listed or not, and whether all did.
pub(crate) async fn reachable(
    store: &dyn Store,
) -> (Vec<pb::TableSummary>, Result<(), StoreError>) {
    let found = directory::reachable(store, "", usize::MAX).await;
    let tables = found.rows.into_iter().map(|(_, table)| table).collect();
    (tables, found.failure.map_or(Ok(()), Err))
}

/// Every table, listed or not. It fails unless every shard answers.
pub(crate) async fn all(store: &dyn Store) -> Result<Vec<pb::TableSummary>, StoreError> {
    let (mut tables, mut after) = (Vec::new(), String::new());
    loop {
        let batch = scan(store, &after, BATCH).await?;
        let Some((last, _)) = batch.last() else {
            return Ok(tables);
        };
        after.clone_from(last);
        tables.extend(batch.into_iter().map(|(_, summary)| summary));
    }
}

/// A request's filter, once checked.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct TableFilter(pb::TableFilter);

impl TableFilter {
    pub fn new(filter: pb::TableFilter) -> Result<Self, Status> {
        wire::limit(filter.structure)?;
        if filter.min_big_blind < 0 || filter.max_big_blind < 0 || filter.min_free_seats < 0 {
            let problem = "must have no negative number";
            return Err(error::invalid_field("filter", problem));
        }
        Ok(Self(filter))
    }
}

impl Filter for TableFilter {
    type Row = pb::TableSummary;

    fn scope(&self) -> String {
        let pb::TableFilter {
            structure,
            min_big_blind,
            max_big_blind,
            min_free_seats,
        } = self.0;
        format!("lobby {structure} {min_big_blind} {max_big_blind} {min_free_seats}")
    }

    fn keys(&self) -> Range<String> {
        let end = match self.0.max_big_blind {
            0 => STAKES_END,
            most => most.saturating_add(1),
        };
        lobby_key(self.0.min_big_blind)..lobby_key(end)
    }

    fn passes(&self, table: &pb::TableSummary) -> bool {
        let offered = table.settings.as_ref().map(|settings| settings.structure);
        table.free_seats >= self.0.min_free_seats
            && (self.0.structure == 0 || offered == Some(self.0.structure))
    }
}

pub(crate) fn lobby_message(page: &Page<pb::TableSummary>) -> pb::Lobby {
    pb::Lobby {
        tables: page.rows(),
        next_page_token: page.next_page_token(),
    }
}

impl Tables {
    pub(crate) async fn lobby(
        &self,
        filter: pb::TableFilter,
        size: usize,
        token: &str,
    ) -> Result<pb::Lobby, Status> {
        let filter = TableFilter::new(filter)?;
        Ok(lobby_message(&self.lobby.page(&filter, size, token).await?))
    }
}
