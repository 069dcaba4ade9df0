//! Finding tables in the lobby.
//!
//! Each room has one listing: a sort key, a zero byte, and its `TableSummary`. The key is `L`, the
//! big blind in ten digits and the id for a table in the lobby; `I`, the invite code and the id for
//! an invite-only one; `X` and the id for one that is closing; and `T` and the id for a tournament's.

use std::ops::Range;

use croupier_api::tables::v1 as pb;
use croupier_hosting::lobby::{self, Filter, Page};
use croupier_hosting::{directory, invite};
use croupier_rooms::store::StoreError;
use croupier_rooms::{RoomId, Store};
use croupier_server::error;
use tonic::Status;

use crate::game::{Hosted, TableOf};
use crate::wire;

/// Above any table's big blind, and still ten digits.
const STAKES_END: i64 = 9_999_999_999;
const TOURNAMENT_SECTION: &str = "T";

fn lobby_key(big_blind: i64) -> String {
    format!("{}{:010}", lobby::SECTION, big_blind.min(STAKES_END))
}

pub(crate) fn listing<G: Hosted>(id: &RoomId, table: &TableOf<G>) -> Vec<u8> {
    let summary = wire::summary::<G>(id, table);
    let section = match table.door().invite_code() {
        _ if !table.bank().is_cash() => TOURNAMENT_SECTION.to_owned(),
        _ if table.door().is_closed() => "X".to_owned(),
        Some(code) => invite::section(code),
        None => lobby_key(summary.settings.as_ref().map_or(0, |rules| rules.big_blind)),
    };
    directory::listing(&format!("{section}{id}"), &summary)
}

/// The tables of every shard that answers, listed or not, and whether all did.
pub async fn reachable(store: &dyn Store) -> (Vec<pb::TableSummary>, Result<(), StoreError>) {
    let found = directory::reachable(store, "", usize::MAX).await;
    let tables = found.rows.into_iter().map(|(_, table)| table).collect();
    (tables, found.failure.map_or(Ok(()), Err))
}

/// Every table, listed or not. It fails unless every shard answers.
pub async fn all(store: &dyn Store) -> Result<Vec<pb::TableSummary>, StoreError> {
    let (tables, listed) = reachable(store).await;
    listed.map(|()| tables)
}

/// The ids of the tournament tables that start with `prefix`. It fails unless every shard answers.
pub async fn in_tournament(store: &dyn Store, prefix: &str) -> Result<Vec<RoomId>, StoreError> {
    let section = format!("{TOURNAMENT_SECTION}{prefix}");
    let found = directory::reachable::<()>(store, &section, usize::MAX).await;
    let id = |(key, ()): &(String, ())| key.strip_prefix(TOURNAMENT_SECTION)?.parse().ok();
    let ids = found.rows.iter().filter_map(id).collect();
    found.failure.map_or(Ok(ids), Err)
}

pub(crate) fn is_in_tournament(table: &pb::TableSummary) -> bool {
    (table.settings.as_ref()).is_some_and(|settings| settings.tournament.is_some())
}

pub(crate) fn ids<'a>(tables: impl Iterator<Item = &'a pb::TableSummary>) -> Vec<RoomId> {
    tables
        .filter_map(|table| table.table_id.parse().ok())
        .collect()
}

/// A request's filter, once checked.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct TableFilter(pb::TableFilter);

impl TableFilter {
    /// Checks a request's filter.
    pub fn new(filter: pb::TableFilter) -> Result<Self, Status> {
        if pb::Structure::try_from(filter.structure).is_err() {
            let problem = format_args!("{} is not a structure", filter.structure);
            return Err(error::invalid_field("structure", problem));
        }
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

/// A page of the lobby, in wire form.
pub fn lobby_message(page: &Page<pb::TableSummary>) -> pb::Lobby {
    pb::Lobby {
        tables: page.rows(),
        next_page_token: page.next_page_token(),
    }
}
