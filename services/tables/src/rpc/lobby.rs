//! Finding and opening tables.

use croupier_api::Encoded;
use croupier_api::tables::v1::watch_tables_response::Kind;
use croupier_api::tables::v1::*;
use croupier_game::{Game, PlayerId};
use croupier_holdem::table::{Refusal, Settings, Table};
use croupier_hosting::lobby::{Page, page_size};
use croupier_hosting::stream::Part;
use croupier_hosting::{invite, new_room_id};
use croupier_rooms::{Error, RoomId};
use croupier_server::{clock, paging};
use futures::StreamExt;
use prost::Message;
use tonic::Status;

use super::Call;
use crate::directory;
use crate::error::{refusal_status, room_status, settings_status, table_not_found};
use crate::{Tables, wire};

impl Tables {
    pub(super) async fn list(
        &self,
        request: ListTablesRequest,
    ) -> Result<ListTablesResponse, Status> {
        let size = page_size(request.page_size)?;
        let lobby = self
            .lobby(
                request.filter.unwrap_or_default(),
                size,
                &request.page_token,
            )
            .await?;
        Ok(ListTablesResponse {
            tables: lobby.tables,
            next_page_token: lobby.next_page_token,
        })
    }

    /// The part of a stream that carries the head of the lobby.
    pub(super) async fn watch_lobby(&self, filter: TableFilter) -> Result<Part, Status> {
        let encode = |page: &Page<TableSummary>| {
            let message = WatchTablesResponse {
                kind: Some(Kind::Lobby(directory::lobby_message(page))),
                ..Default::default()
            };
            message.encode_to_vec().into()
        };
        let filter = directory::TableFilter::new(filter)?;
        let (heads, rooms) = (self.lobby.watch(filter).await?, self.rooms.clone());
        let messages = heads.map(move |head| {
            let time = WatchTablesResponse {
                server_time: Some(clock::to_proto(rooms.now())),
                ..Default::default()
            };
            // Protobuf merges messages that are joined end to end.
            let mut bytes = time.encode_to_vec();
            bytes.extend_from_slice(&head.message(encode));
            Encoded(bytes.into())
        });
        Ok(messages.boxed())
    }

    pub(super) async fn list_own(
        &self,
        call: Call<ListMyTablesRequest>,
    ) -> Result<ListMyTablesResponse, Status> {
        const SCOPE: &str = "my tables";
        let player = call.caller.player;
        let size = page_size(call.message.page_size)?;
        let after: String = paging::position(SCOPE, &call.message.page_token)?.unwrap_or_default();
        let mut ids = self.ledger().tables_of(player).await?;
        ids.retain(|id| *id.as_str() > *after);
        let next_page_token = paging::finish(SCOPE, &mut ids, size, RoomId::to_string);

        let mut tables = Vec::new();
        for id in ids {
            let room = match self.rooms.read(&id).await {
                Err(Error::NotFound) => continue,
                other => other.map_err(room_status)?,
            };
            let table = &room.game.table;
            let own = table
                .view(None)
                .seats
                .into_iter()
                .find(|seat| seat.player == player);
            tables.extend(own.map(|seat| {
                MyTable {
                    table: Some(wire::summary(&id, table)),
                    seat: Some(wire::seat(seat)),
                    turn: table
                        .turn()
                        .filter(|(actor, _)| *actor == player)
                        .map(|(_, turn)| wire::turn(turn)),
                }
            }));
        }
        Ok(ListMyTablesResponse {
            tables,
            next_page_token,
        })
    }

    /// The table that a request names by id or by invite code, and that code in its plain form.
    pub(super) async fn locate(
        &self,
        table_id: &str,
        invite_code: &str,
    ) -> Result<(RoomId, Option<String>), Status> {
        let code = invite::code(invite_code)?;
        let id = match &code {
            Some(code) if table_id.trim().is_empty() => invite::find(self.rooms.store(), code)
                .await?
                .ok_or_else(table_not_found)?,
            _ => wire::table_id(table_id)?,
        };
        Ok((id, code))
    }

    pub(super) async fn get(
        &self,
        call: Call<GetTableRequest>,
    ) -> Result<GetTableResponse, Status> {
        let (id, code) = self
            .locate(&call.message.table_id, &call.message.invite_code)
            .await?;
        let room = self.rooms.read(&id).await.map_err(room_status)?;
        let table = &room.game.table;
        if !table.admits(call.caller.player, code.as_deref()) {
            return Err(table_not_found());
        }
        Ok(GetTableResponse {
            table: Some(wire::table(&id, table.view(Some(call.caller.player)))),
            cursor: room.version.to_string(),
            sequence: room.version.sequence.cast_signed(),
            server_time: Some(clock::to_proto(self.rooms.now())),
            invite_code: table.invite_code().unwrap_or_default().to_owned(),
        })
    }

    pub(super) async fn create(
        &self,
        Call { caller, message }: Call<CreateTableRequest>,
    ) -> Result<CreateTableResponse, Status> {
        let settings = wire::draft(message.settings.unwrap_or_default(), &self.roster)?
            .check()
            .map_err(settings_status)?;
        let (id, table) = self
            .open_table(caller.player, settings, &message.request_id)
            .await?;
        Ok(CreateTableResponse {
            table: Some(wire::table(&id, table.view(Some(caller.player)))),
            invite_code: table.invite_code().unwrap_or_default().to_owned(),
        })
    }

    /// With a request id, the table's id follows from it, so that a retry finds the same table.
    pub(crate) async fn open_table(
        &self,
        host: PlayerId,
        settings: Settings,
        request_id: &str,
    ) -> Result<(RoomId, Table), Status> {
        if self.maintenance.borrow().is_some() {
            return Err(refusal_status(Refusal::Maintenance));
        }
        let id = new_room_id(&self.rooms, host, request_id)?;
        if matches!(self.rooms.read(&id).await, Err(Error::NotFound)) {
            self.openings.check(&host)?;
            let code = settings
                .invite_only
                .then(|| invite::new_code(self.rooms.random()));
            let table = Table::hosted(
                settings.clone(),
                host,
                code,
                self.rooms.now(),
                &mut self.rng(),
            );
            self.rooms
                .create(&id, table.into())
                .await
                .map_err(room_status)?;
        }
        // So that the table can be joined at once.
        self.hurry(&id).await;

        let table = self
            .rooms
            .read(&id)
            .await
            .map_err(room_status)?
            .game
            .table
            .clone();
        let mut first = table.settings().clone();
        // Another replica may have another bots file.
        first.roster.clone_from(&settings.roster);
        if first.invite_only {
            // The host may have changed this since.
            first.bot_count = settings.bot_count;
        }
        if first != settings || table.host() != Some(host) {
            return Err(room_status(Error::RequestIdReused));
        }
        Ok((id, table))
    }
}
