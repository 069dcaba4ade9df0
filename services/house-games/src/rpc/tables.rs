//! `HouseTableService`, for one game.

use croupier_api::house::v1::house_table_service_server::HouseTableService;
use croupier_api::house::v1::*;
use croupier_api::{Encoded, tables};
use croupier_hosting::Call;
use croupier_hosting::lobby::page_size;
use croupier_server::{GuardedStream, Reason, StreamGuard, clock, error};
use croupier_table::{AtTable, Join, Request as Ask};
use croupier_table_host::directory::TableFilter;
use croupier_table_host::error::room_status;
use croupier_table_host::{Seated, wire};
use tonic::{Request, Response};

use super::{Answer, calculate};
use crate::games::{HouseGame, round_id};
use crate::tables::{GameTables, record, snapshot};

#[tonic::async_trait]
impl<G: HouseGame> HouseTableService for GameTables<G> {
    type WatchTableStream = GuardedStream<Encoded>;

    async fn list_tables(&self, request: Request<ListTablesRequest>) -> Answer<ListTablesResponse> {
        let (asked, all) = (request.into_inner(), TableFilter::new(Default::default())?);
        let page = (self.host.lobby).page(&all, page_size(asked.page_size)?, &asked.page_token);
        let page = page.await?;
        Ok(Response::new(ListTablesResponse {
            tables: page.rows(),
            next_page_token: page.next_page_token(),
        }))
    }

    /// All of them, which the ledger's limit on seats keeps to a few.
    async fn list_my_tables(
        &self,
        request: Request<ListMyTablesRequest>,
    ) -> Answer<ListMyTablesResponse> {
        let (player, mut own) = (
            Call::of(request)?.caller.player,
            ListMyTablesResponse::default(),
        );
        for id in self.host.rooms.of_player(player).await? {
            if let Some(room) = self.host.rooms.find(&id).await.map_err(room_status)?
                && room.game.table().seat_of(player).is_some()
            {
                own.tables.push(wire::summary::<G>(&id, room.game.table()));
            }
        }
        Ok(Response::new(own))
    }

    async fn get_table(&self, request: Request<GetTableRequest>) -> Answer<GetTableResponse> {
        let (rooms, Call { caller, message }) = (&self.host.rooms, Call::of(request)?);
        let (id, code) = rooms
            .locate(&message.table_id, &message.invite_code)
            .await?;
        let room = rooms.read_as(&id, caller.player, code.as_deref()).await?;
        Ok(Response::new(GetTableResponse {
            table: Some(snapshot::<G>(&id, &room.game, Some(caller.player))),
            cursor: room.version.to_string(),
            server_time: Some(clock::to_proto(rooms.now())),
            sequence: room.version.sequence.cast_signed(),
        }))
    }

    async fn watch_table(
        &self,
        request: Request<WatchTableRequest>,
    ) -> Answer<GuardedStream<Encoded>> {
        let guard = StreamGuard::of(&request)?;
        let Call { caller, message } = Call::of(request)?;
        let wanted = tables::v1::WatchTablesRequest {
            tables: vec![tables::v1::WatchedTable {
                table_id: message.table_id,
                cursor: message.cursor,
                invite_code: message.invite_code,
            }],
            ..Default::default()
        };
        let messages = self.host.watch(caller.player, wanted, Vec::new()).await?;
        Ok(guard.respond(messages))
    }

    async fn join_table(&self, request: Request<JoinTableRequest>) -> Answer<JoinTableResponse> {
        let (call, host) = (Call::of(request)?, &self.host);
        let (player, asked) = (call.caller.player, &call.message);
        self.check_store()?;
        self.check_upgrade().await?;
        let (id, invite_code) = host
            .rooms
            .locate(&asked.table_id, &asked.invite_code)
            .await?;
        let join = Join {
            appearance: host.people.appearance(player, &call.caller.name).await,
            seat: (asked.seat != 0).then(|| wire::seat_number(asked.seat)),
            buy_in: wire::positive(asked.buy_in),
            choices: Default::default(),
            invite_code,
        };
        let Seated { id, room } = host
            .cashier
            .join(id, call.payment_identity()?, (player, join))
            .await?;
        Ok(Response::new(JoinTableResponse {
            table: Some(snapshot::<G>(&id, &room.game, Some(player))),
            seat: (room.game.table().seat_of(player)).map_or(0, |seat| seat.0.into()),
            cursor: room.version.to_string(),
            sequence: room.version.sequence.cast_signed(),
        }))
    }

    async fn leave_table(&self, request: Request<LeaveTableRequest>) -> Answer<LeaveTableResponse> {
        let call = Call::of(request)?;
        let (id, leaving) = (
            wire::table_id(&call.message.table_id)?,
            (call.caller.player, false),
        );
        let (chips, version) = self
            .host
            .cashier
            .leave(&id, call.identity()?, leaving)
            .await?;
        Ok(Response::new(LeaveTableResponse {
            cursor: version.to_string(),
            cashed_out: chips.map(|chips| chips.0),
        }))
    }

    async fn top_up(&self, request: Request<TopUpRequest>) -> Answer<TopUpResponse> {
        let call = Call::of(request)?;
        let (id, identity) = (
            wire::table_id(&call.message.table_id)?,
            call.payment_identity()?,
        );
        let buying = (call.caller.player, wire::positive(call.message.amount));
        let (amount, version) = self.host.cashier.top_up(&id, identity, buying).await?;
        Ok(Response::new(TopUpResponse {
            cursor: version.to_string(),
            amount: amount.0,
        }))
    }

    async fn set_auto_top_up(
        &self,
        request: Request<SetAutoTopUpRequest>,
    ) -> Answer<SetAutoTopUpResponse> {
        let call = Call::of(request)?;
        let ask = Ask::SetAutoTopUp(call.message.auto_top_up.map(wire::auto_top_up));
        let cursor = self.request(&call, &call.message.table_id, ask).await?;
        Ok(Response::new(SetAutoTopUpResponse { cursor }))
    }

    async fn sit_out(&self, request: Request<SitOutRequest>) -> Answer<SitOutResponse> {
        let call = Call::of(request)?;
        let cursor = self
            .request(&call, &call.message.table_id, Ask::SitOut)
            .await?;
        Ok(Response::new(SitOutResponse { cursor }))
    }

    async fn sit_in(&self, request: Request<SitInRequest>) -> Answer<SitInResponse> {
        let call = Call::of(request)?;
        let cursor = self
            .request(&call, &call.message.table_id, Ask::SitIn)
            .await?;
        Ok(Response::new(SitInResponse { cursor }))
    }

    async fn send_chat(&self, request: Request<SendChatRequest>) -> Answer<SendChatResponse> {
        let call = Call::of(request)?;
        let text = wire::chat(&call.message.text)?;
        let ask = Ask::Chat(self.host.people.line(call.caller.player, text).await?);
        let cursor = self.request(&call, &call.message.table_id, ask).await?;
        Ok(Response::new(SendChatResponse { cursor }))
    }

    async fn send_emote(&self, request: Request<SendEmoteRequest>) -> Answer<SendEmoteResponse> {
        let call = Call::of(request)?;
        let emote = wire::emote(call.message.emote(), call.message.target_seat)?;
        let ask = Ask::Chat(self.host.people.line(call.caller.player, emote).await?);
        let cursor = self.request(&call, &call.message.table_id, ask).await?;
        Ok(Response::new(SendEmoteResponse { cursor }))
    }

    async fn list_rounds(&self, request: Request<ListRoundsRequest>) -> Answer<ListRoundsResponse> {
        let Call { caller, message } = Call::of(request)?;
        let page = self.rounds(caller.player, message.page_size, &message.page_token);
        let (rounds, next_page_token) = page.await?;
        Ok(Response::new(ListRoundsResponse {
            rounds,
            next_page_token,
        }))
    }

    async fn get_round(&self, request: Request<GetRoundRequest>) -> Answer<GetRoundResponse> {
        let Call { caller, message } = Call::of(request)?;
        self.hints.check(&caller.player)?;
        let found = self.archive()?.get(round_id(&message.round_id)?).await?;
        let own = found.and_then(|round| Some((record::<G>(&round, caller.player)?, round)));
        let missing = || {
            error::status(
                Reason::RoundNotFound,
                "you bet on no finished round with that id",
            )
        };
        let (mut described, round) = own.ok_or_else(missing)?;
        let round = calculate(move || {
            G::review(&round.record, &mut described);
            Some(described)
        });
        Ok(Response::new(GetRoundResponse {
            round: round.await?,
        }))
    }
}
