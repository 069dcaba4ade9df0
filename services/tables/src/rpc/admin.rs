//! `TableAdminService`.

use croupier_api::accounts::v1::AdminActionKind as Kind;
use croupier_api::tables::v1::table_admin_service_server::TableAdminService;
use croupier_api::tables::v1::*;
use croupier_game::{Game, PlayerId};
use croupier_holdem::table::{self, Command, Refusal};
use croupier_hosting::{AdminEntry, directory};
use croupier_rooms::{ApplyError, RoomId};
use croupier_server::{Operator, Reason, clock, error, paging, text};
use croupier_table_host::error::{apply_status, store_status};
use croupier_table_host::wire as common;
use futures::future::join;
use tonic::{Request, Response, Status};
use tracing::info;

use super::Answer;
use crate::poker::Poker;
use crate::service::Tables;
use crate::wire;

const PAGE_SIZE: usize = 100;
const MAX_PAGE_SIZE: usize = 1000;
const MAX_NOTE_CHARS: usize = 200;
/// Whose request ids a room takes an operator's to be.
const OPERATORS: PlayerId = PlayerId::bot(0);

/// A line of the operator's, which may be left empty.
fn note(field: &str, text: &str) -> Result<String, Status> {
    match text.trim() {
        "" => Ok(String::new()),
        text => text::field(field, text, MAX_NOTE_CHARS),
    }
}

impl Tables {
    /// Removes `player` from a table, or with none closes it, and logs that.
    async fn order(
        &self,
        (id, player): (&RoomId, Option<PlayerId>),
        request_id: &str,
        entry: AdminEntry<'_>,
    ) -> Result<(), Status> {
        let (command, contents) = match player {
            Some(player) => (
                Command::Evict(player),
                player.to_i64().to_be_bytes().to_vec(),
            ),
            None => (Command::Close, b"close".to_vec()),
        };
        let request_id = text::request_id(request_id)?;
        let identity = request_id
            .map(|request_id| croupier_rooms::Request::new(OPERATORS, request_id, &contents));
        match self.host.rooms.try_apply(id, identity, command).await {
            Ok(_) => {}
            Err(ApplyError::Refused(Refusal::NotSeated)) => {
                let message = "that player does not sit at this table";
                return Err(error::status(Reason::NotSeated, message));
            }
            Err(failure) => return Err(apply_status::<Poker>(failure)),
        }
        let logging = self.host.admin_log.record(entry, player, request_id);
        join(logging, self.host.rooms.flush_outbox(id)).await;
        Ok(())
    }

    /// Logs a look at a player's hands, or at the one with this id, and gives whose they are.
    async fn log_look(
        &self,
        (caller, operator): (&Operator, &str),
        player: &str,
        hand_id: &str,
    ) -> Result<PlayerId, Status> {
        let entry = AdminEntry {
            kind: Kind::ReadHands,
            caller,
            operator: &note("operator", operator)?,
            subject: hand_id,
            reason: "",
        };
        self.host.admin_log.record_look(entry, player).await
    }
}

#[tonic::async_trait]
impl TableAdminService for Tables {
    async fn list_all_tables(
        &self,
        request: Request<ListAllTablesRequest>,
    ) -> Answer<ListAllTablesResponse> {
        const SCOPE: &str = "all tables";
        let request = request.into_inner();
        let size = paging::size(request.page_size, PAGE_SIZE, MAX_PAGE_SIZE)?;
        let after: String = paging::position(SCOPE, &request.page_token)?.unwrap_or_default();
        let listed = directory::scan(self.host.rooms.runtime().store(), &after, size + 1).await;
        let mut listed = listed.map_err(store_status)?;
        Ok(Response::new(ListAllTablesResponse {
            next_page_token: paging::finish(SCOPE, &mut listed, size, |(key, _)| key.clone()),
            tables: listed.into_iter().map(|(_, table)| table).collect(),
        }))
    }

    async fn inspect_table(
        &self,
        request: Request<InspectTableRequest>,
    ) -> Answer<InspectTableResponse> {
        let id = common::table_id(&request.get_ref().table_id)?;
        let room = self.host.rooms.read(&id).await?;
        let (table, books) = (&room.game.table, room.game.table.books());
        Ok(Response::new(InspectTableResponse {
            table: Some(wire::table(&id, table.view(None))),
            closing: table.door().is_closed(),
            recovering: books.is_recovering(),
            outbox_length: books.entries().len() as i32,
            epoch: books.head().epoch,
        }))
    }

    async fn remove_player(
        &self,
        request: Request<RemovePlayerRequest>,
    ) -> Answer<RemovePlayerResponse> {
        let (caller, request) = (Operator::of(&request), request.into_inner());
        let id = common::table_id(&request.table_id)?;
        let player = wire::player_id(&request.player_id)?;
        let operator = note("operator", &request.operator)?;
        let reason = note("reason", &request.reason)?;
        let entry = AdminEntry {
            kind: Kind::RemovePlayer,
            caller: &caller,
            operator: &operator,
            subject: id.as_str(),
            reason: &reason,
        };
        self.order((&id, Some(player)), &request.request_id, entry)
            .await?;
        let key = caller.key_name();
        info!(table = %id, %player, key, operator, reason, "an operator removed a player");
        Ok(Response::new(RemovePlayerResponse {}))
    }

    async fn close_table(&self, request: Request<CloseTableRequest>) -> Answer<CloseTableResponse> {
        let (caller, request) = (Operator::of(&request), request.into_inner());
        let id = common::table_id(&request.table_id)?;
        let operator = note("operator", &request.operator)?;
        let reason = note("reason", &request.reason)?;
        let entry = AdminEntry {
            kind: Kind::CloseTable,
            caller: &caller,
            operator: &operator,
            subject: id.as_str(),
            reason: &reason,
        };
        self.order((&id, None), &request.request_id, entry).await?;
        let key = caller.key_name();
        info!(table = %id, key, operator, reason, "an operator closed a table");
        Ok(Response::new(CloseTableResponse {}))
    }

    async fn set_maintenance(
        &self,
        request: Request<SetMaintenanceRequest>,
    ) -> Answer<SetMaintenanceResponse> {
        let (caller, request) = (Operator::of(&request), request.into_inner());
        let operator = note("operator", &request.operator)?;
        let switch = match request.maintenance {
            None => None,
            Some(Maintenance { message, end_time }) => Some(table::Maintenance {
                message: note("maintenance.message", &message)?,
                ends_at: end_time.map(clock::from_proto),
            }),
        };
        let on = switch.is_some();
        let entry = AdminEntry {
            kind: if on {
                Kind::StartMaintenance
            } else {
                Kind::EndMaintenance
            },
            caller: &caller,
            operator: &operator,
            subject: "",
            reason: switch.as_ref().map_or("", |switch| &switch.message),
        };
        self.switch()?.set(switch.clone()).await?;
        let key = caller.key_name();
        info!(on, key, operator, "an operator switched maintenance");
        // A retry is logged again: the first try may have set the switch and been cut short here.
        let logging = self.host.admin_log.record(entry, None, None);
        let ((), synced) = join(logging, self.host.maintainer.sync()).await;
        synced?;
        Ok(Response::new(SetMaintenanceResponse {}))
    }

    async fn get_maintenance(
        &self,
        _: Request<GetMaintenanceRequest>,
    ) -> Answer<GetMaintenanceResponse> {
        let switch = self.host.maintainer.read().await?;
        Ok(Response::new(GetMaintenanceResponse {
            maintenance: switch.as_ref().map(common::maintenance),
            busy_tables: match switch {
                Some(_) => self.host.maintainer.busy_tables().await?,
                None => 0,
            },
        }))
    }

    async fn list_player_hands(
        &self,
        request: Request<ListPlayerHandsRequest>,
    ) -> Answer<ListPlayerHandsResponse> {
        let (caller, request) = (Operator::of(&request), request.into_inner());
        let player = self
            .log_look((&caller, &request.operator), &request.player, "")
            .await?;
        let page = self.hand_summaries(player, request.page_size, &request.page_token);
        let (hands, next_page_token) = page.await?;
        Ok(Response::new(ListPlayerHandsResponse {
            hands,
            next_page_token,
        }))
    }

    async fn get_player_hand(
        &self,
        request: Request<GetPlayerHandRequest>,
    ) -> Answer<GetPlayerHandResponse> {
        let (caller, request) = (Operator::of(&request), request.into_inner());
        let id = wire::hand_id(&request.hand_id)?;
        let player = self
            .log_look(
                (&caller, &request.operator),
                &request.player,
                &id.to_string(),
            )
            .await?;
        let found = self.archive()?.get(id).await?;
        let own = found.filter(|hand| hand.record.position_of(player).is_some());
        let hand = Some(wire::hand_record(
            &own.ok_or_else(wire::hand_not_found)?,
            player,
        ));
        Ok(Response::new(GetPlayerHandResponse { hand }))
    }
}
