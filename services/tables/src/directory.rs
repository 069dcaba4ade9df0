//! Finding tables in the lobby.
//!
//! Each room has one listing: a sort key, a zero byte, and its `TableSummary`. The key is `L`, the
//! big blind in ten digits and the id for a table in the lobby; `I`, the invite code and the id for
//! an invite-only one; and `X` and the id for one that is closing.

use std::time::Duration;

use croupier_api::tables::v1 as pb;
use croupier_game::Timestamp;
use croupier_holdem::table::Table;
use croupier_hosting::directory;
use croupier_hosting::invite;
use croupier_rooms::store::StoreError;
use croupier_rooms::{RoomId, Store};
use croupier_server::{error, paging};
use tonic::Status;

use crate::error::store_status;
use crate::{Tables, wire};

const BATCH: usize = 200;
/// Bounds the work of one call whose filter matches little.
const MAX_BATCHES: usize = 10;
pub(crate) const MAX_PAGE_SIZE: usize = 100;
pub(crate) const LOBBY_REFRESH: Duration = Duration::from_secs(1);

fn lobby_key(big_blind: i64) -> String {
    format!("L{big_blind:010}")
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

/// Every table, listed or not.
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

/// The heads of the lobby that streams have asked for lately, by filter.
pub(crate) struct LobbyCache(quick_cache::sync::Cache<pb::TableFilter, (Timestamp, pb::Lobby)>);

impl Default for LobbyCache {
    fn default() -> Self {
        Self(quick_cache::sync::Cache::new(256))
    }
}

impl Tables {
    pub(crate) async fn lobby(
        &self,
        filter: pb::TableFilter,
        size: usize,
        token: &str,
    ) -> Result<pb::Lobby, Status> {
        wire::limit(filter.structure)?;
        let pb::TableFilter {
            structure,
            min_big_blind,
            max_big_blind,
            min_free_seats,
        } = filter;
        if min_big_blind < 0 || max_big_blind < 0 || min_free_seats < 0 {
            return Err(error::invalid_field(
                "filter",
                "must have no negative number",
            ));
        }
        let in_lobby = |stakes: i64| lobby_key(stakes.min(999_999_999));
        let end = in_lobby(if max_big_blind == 0 {
            i64::MAX
        } else {
            max_big_blind.saturating_add(1)
        });
        let scope = format!("lobby {structure} {min_big_blind} {max_big_blind} {min_free_seats}");
        // A token can be forged, so it must not lead out of the lobby's section.
        let mut after = paging::position(&scope, token)?
            .unwrap_or(String::new())
            .max(in_lobby(min_big_blind));

        let mut lobby = pb::Lobby::default();
        for _ in 0..MAX_BATCHES {
            let batch = scan(self.rooms.store(), &after, BATCH)
                .await
                .map_err(store_status)?;
            let is_last = batch.len() < BATCH;
            for (key, table) in batch {
                if key >= end {
                    return Ok(lobby);
                }
                let offered = table.settings.as_ref().map(|settings| settings.structure);
                if table.free_seats >= min_free_seats
                    && (structure == 0 || offered == Some(structure))
                {
                    if lobby.tables.len() == size {
                        lobby.next_page_token = paging::token(&scope, &after);
                        return Ok(lobby);
                    }
                    lobby.tables.push(table);
                }
                after = key;
            }
            if is_last {
                return Ok(lobby);
            }
        }
        lobby.next_page_token = paging::token(&scope, &after);
        Ok(lobby)
    }

    /// The first page, shared by every stream with the same filter.
    pub(crate) async fn recent_lobby(&self, filter: pb::TableFilter) -> Result<pb::Lobby, Status> {
        let now = self.rooms.now();
        if let Some((_, lobby)) = self
            .lobbies
            .0
            .get(&filter)
            .filter(|(at, _)| now.since(*at) < LOBBY_REFRESH)
        {
            return Ok(lobby);
        }
        let lobby = self.lobby(filter, MAX_PAGE_SIZE, "").await?;
        self.lobbies.0.insert(filter, (now, lobby.clone()));
        Ok(lobby)
    }
}
