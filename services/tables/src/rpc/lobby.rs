//! Finding and opening tables.

use croupier_api::tables::v1::*;
use croupier_game::Game;
use croupier_holdem::table::BotLevel;
use croupier_hosting::lobby::page_size;
use croupier_hosting::{Call, new_room_id};
use croupier_rooms::{Error, RoomId};
use croupier_server::{clock, paging};
use croupier_table_host::error::room_status;
use croupier_table_host::{directory, wire as common};
use tonic::Status;

use crate::poker::Poker;
use crate::service::Tables;
use crate::wire;

impl Tables {
    pub(super) async fn list(
        &self,
        asked: ListTablesRequest,
    ) -> Result<ListTablesResponse, Status> {
        let filter = directory::TableFilter::new(asked.filter.unwrap_or_default())?;
        let size = page_size(asked.page_size)?;
        let page = self
            .host
            .lobby
            .page(&filter, size, &asked.page_token)
            .await?;
        Ok(ListTablesResponse {
            tables: page.rows(),
            next_page_token: page.next_page_token(),
        })
    }

    pub(super) async fn list_own(
        &self,
        call: Call<ListMyTablesRequest>,
    ) -> Result<ListMyTablesResponse, Status> {
        const SCOPE: &str = "my tables";
        let (player, size) = (call.caller.player, page_size(call.message.page_size)?);
        let after: String = paging::position(SCOPE, &call.message.page_token)?.unwrap_or_default();
        let mut ids = self.host.rooms.of_player(player).await?;
        ids.retain(|id| *id.as_str() > *after);
        let next_page_token = paging::finish(SCOPE, &mut ids, size, RoomId::to_string);

        let mut tables = Vec::new();
        for id in ids {
            let room = self.host.rooms.find(&id).await.map_err(room_status)?;
            if let Some(table) = room.as_ref().map(|room| &room.game.table)
                && let Some((number, seat)) = table.seats().of(player)
            {
                let turn = table.rules().turn().filter(|(actor, _)| *actor == player);
                tables.push(MyTable {
                    table: Some(common::summary::<Poker>(&id, table)),
                    seat: Some(common::seat::<Poker>(seat.view(number))),
                    turn: turn.map(|(_, turn)| wire::turn(turn)),
                });
            }
        }
        Ok(ListMyTablesResponse {
            tables,
            next_page_token,
        })
    }

    pub(super) async fn get(
        &self,
        Call { caller, message }: Call<GetTableRequest>,
    ) -> Result<GetTableResponse, Status> {
        let rooms = &self.host.rooms;
        let (id, code) = rooms
            .locate(&message.table_id, &message.invite_code)
            .await?;
        let room = rooms.read_as(&id, caller.player, code.as_deref()).await?;
        let table = &room.game.table;
        // The operator changes a house table's code to shut out those who had the last one.
        let may_know = |own: &&str| table.door().host().is_some() || code.as_deref() == Some(own);
        let invite_code = table.door().invite_code().filter(may_know);
        Ok(GetTableResponse {
            table: Some(wire::table(&id, table.view(Some(caller.player)))),
            cursor: room.version.to_string(),
            sequence: room.version.sequence.cast_signed(),
            server_time: Some(clock::to_proto(rooms.now())),
            invite_code: invite_code.unwrap_or_default().to_owned(),
        })
    }

    /// With a request id, the table's id follows from it, so that a retry finds the same table.
    pub(super) async fn create(
        &self,
        Call { caller, message }: Call<CreateTableRequest>,
    ) -> Result<CreateTableResponse, Status> {
        let draft = wire::draft(message.settings.unwrap_or_default(), &self.roster)?;
        self.host.rooms.controls().require_known().await?;
        let (host, settings) = (caller.player, self.player_settings(draft)?);
        if settings.bot_level == BotLevel::Master {
            self.host.rooms.controls().require_upgrade().await?;
        }
        let id = new_room_id(self.host.rooms.runtime(), host, &message.request_id)?;
        let room = (self
            .host
            .opener
            .open(&id, host, &settings, settings.invite_only))
        .await?;

        let table = &room.game.table;
        let mut first = table.settings().clone();
        // Another replica may have another bots file, or another rake.
        first.roster.clone_from(&settings.roster);
        first.rake = settings.rake;
        if first.invite_only {
            // The host may have changed this since.
            first.bot_count = settings.bot_count;
        }
        if first != settings || table.door().host() != Some(host) {
            return Err(room_status(Error::RequestIdReused));
        }
        Ok(CreateTableResponse {
            table: Some(wire::table(&id, table.view(Some(host)))),
            invite_code: table.door().invite_code().unwrap_or_default().to_owned(),
        })
    }
}
