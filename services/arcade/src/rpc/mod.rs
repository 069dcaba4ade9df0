//! `ArcadeService`. A handler converts, calls and converts back.

mod lists;

use croupier_api::Encoded;
use croupier_api::arcade::v1::arcade_service_server::ArcadeService;
use croupier_api::arcade::v1::*;
use croupier_game::matches::Request as Ask;
use croupier_game::{PlayerId, turns};
use croupier_hosting::stream::{self, Wanted};
use croupier_hosting::{Call, Mutation, invite};
use croupier_rooms::RoomId;
use croupier_server::{GuardedStream, StreamGuard, clock, error};
use tonic::{Request, Response, Status};

use crate::catalog::{Definition, Rules};
use crate::error::{
    RuleViolation, apply_status, match_not_found, refusal_status, room_status, violation_status,
};
use crate::room::{Command, Room};
use crate::service::Arcade;
use crate::wire;

type Answer<T> = Result<Response<T>, Status>;

impl Arcade {
    /// A call that takes a seat, with the name that its caller has now.
    async fn seating_call<T>(&self, request: Request<T>) -> Result<Call<T>, Status> {
        let mut call = Call::of(request)?;
        self.profiles.refresh(&mut call.caller).await?;
        Ok(call)
    }

    /// Carries out a command, and gives the cursor of its result.
    async fn command(
        &self,
        call: &Call<impl Mutation>,
        match_id: &str,
        command: Command,
    ) -> Result<String, Status> {
        let id = wire::match_id(match_id)?;
        let applied = self.rooms.apply(&id, call.identity()?, command).await;
        Ok(applied.map_err(apply_status)?.version.to_string())
    }

    async fn ask(
        &self,
        call: &Call<impl Mutation>,
        match_id: &str,
        request: Ask,
    ) -> Result<String, Status> {
        if matches!(request, Ask::SetReady(true) | Ask::Rematch { .. }) {
            self.check_open_or_repeat(call, &wire::match_id(match_id)?)
                .await?;
        }
        let command = Command::Party(call.caller.player, request);
        self.command(call, match_id, command).await
    }

    /// The match that a request names by id or by invite code, and that code in its plain form.
    async fn locate(&self, match_id: &str, code: &str) -> Result<(RoomId, Option<String>), Status> {
        let code = invite::code(code)?;
        let id = match &code {
            Some(code) if match_id.trim().is_empty() => invite::find(self.rooms.store(), code)
                .await?
                .ok_or_else(match_not_found)?,
            _ => wire::match_id(match_id)?,
        };
        Ok((id, code))
    }

    /// The match as `viewer` sees it now, with everything that any response says about it.
    async fn describe(
        &self,
        id: &RoomId,
        viewer: PlayerId,
        code: Option<&str>,
    ) -> Result<CreateMatchResponse, Status> {
        let room = self.rooms.read(id).await.map_err(room_status)?;
        let party = room.game.party().filter(|party| party.admits(viewer, code));
        let party = party.ok_or_else(match_not_found)?;
        Ok(CreateMatchResponse {
            r#match: room.game.snapshot(id, viewer),
            seat: party
                .seat_of(viewer)
                .map_or(0, |seat| wire::seat_number(seat.index)),
            cursor: room.version.to_string(),
            sequence: room.version.sequence.cast_signed(),
            invite_code: party.invite_code().unwrap_or_default().to_owned(),
        })
    }
}

#[tonic::async_trait]
impl ArcadeService for Arcade {
    type WatchMatchesStream = GuardedStream<Encoded>;

    async fn list_games(&self, request: Request<ListGamesRequest>) -> Answer<ListGamesResponse> {
        self.games(request.get_ref()).map(Response::new)
    }

    async fn list_matches(
        &self,
        request: Request<ListMatchesRequest>,
    ) -> Answer<ListMatchesResponse> {
        self.public_matches(request.get_ref())
            .await
            .map(Response::new)
    }

    async fn list_my_matches(
        &self,
        request: Request<ListMyMatchesRequest>,
    ) -> Answer<ListMyMatchesResponse> {
        self.own_matches(Call::of(request)?)
            .await
            .map(Response::new)
    }

    async fn get_match(&self, request: Request<GetMatchRequest>) -> Answer<GetMatchResponse> {
        let Call { caller, message } = Call::of(request)?;
        let (id, code) = self.locate(&message.match_id, &message.invite_code).await?;
        let seen = self.describe(&id, caller.player, code.as_deref()).await?;
        Ok(Response::new(GetMatchResponse {
            r#match: seen.r#match,
            cursor: seen.cursor,
            sequence: seen.sequence,
            server_time: Some(clock::to_proto(self.rooms.now())),
            invite_code: seen.invite_code,
        }))
    }

    async fn watch_matches(
        &self,
        request: Request<WatchMatchesRequest>,
    ) -> Answer<GuardedStream<Encoded>> {
        let guard = StreamGuard::of(&request)?;
        let Call {
            caller,
            mut message,
        } = Call::of(request)?;
        let named = message
            .matches
            .iter_mut()
            .map(|each| (&mut each.match_id, &*each.invite_code));
        invite::fill_in_ids(self.rooms.store(), named.collect(), match_not_found).await?;
        let entries = message.matches.iter();
        let entries = entries.map(|each| {
            (
                wire::match_id(&each.match_id),
                &*each.cursor,
                &*each.invite_code,
            )
        });
        let wanted = Wanted::new("matches", entries)?;
        let messages = stream::watch(
            &self.rooms,
            caller.player,
            wanted,
            Vec::new(),
            &self.attendance,
        )
        .await;
        Ok(guard.respond(messages.map_err(room_status)?))
    }

    async fn create_match(
        &self,
        request: Request<CreateMatchRequest>,
    ) -> Answer<CreateMatchResponse> {
        let call = self.seating_call(request).await?;
        let id = self.create(&call).await?;
        self.describe(&id, call.caller.player, None)
            .await
            .map(Response::new)
    }

    async fn join_match(&self, request: Request<JoinMatchRequest>) -> Answer<JoinMatchResponse> {
        let call = self.seating_call(request).await?;
        let (id, code) = self
            .locate(&call.message.match_id, &call.message.invite_code)
            .await?;
        self.join(&call, &id, code.clone())
            .await?
            .map_err(apply_status)?;
        let seen = self
            .describe(&id, call.caller.player, code.as_deref())
            .await?;
        Ok(Response::new(JoinMatchResponse {
            r#match: seen.r#match,
            seat: seen.seat,
            cursor: seen.cursor,
            sequence: seen.sequence,
        }))
    }

    async fn quick_match(&self, request: Request<QuickMatchRequest>) -> Answer<QuickMatchResponse> {
        let call = self.seating_call(request).await?;
        let id = self.queue(&call).await?;
        let seen = self.describe(&id, call.caller.player, None).await?;
        Ok(Response::new(QuickMatchResponse {
            r#match: seen.r#match,
            seat: seen.seat,
            cursor: seen.cursor,
            sequence: seen.sequence,
        }))
    }

    async fn leave_match(&self, request: Request<LeaveMatchRequest>) -> Answer<LeaveMatchResponse> {
        let call = Call::of(request)?;
        let cursor = self.ask(&call, &call.message.match_id, Ask::Leave).await?;
        let id = wire::match_id(&call.message.match_id)?;
        self.index
            .remove_unless_seated(call.caller.player, &id)
            .await;
        Ok(Response::new(LeaveMatchResponse { cursor }))
    }

    async fn set_ready(&self, request: Request<SetReadyRequest>) -> Answer<SetReadyResponse> {
        let call = Call::of(request)?;
        let ready = Ask::SetReady(call.message.ready);
        let cursor = self.ask(&call, &call.message.match_id, ready).await?;
        Ok(Response::new(SetReadyResponse { cursor }))
    }

    async fn place_mark(&self, request: Request<PlaceMarkRequest>) -> Answer<PlaceMarkResponse> {
        let call = Call::of(request)?;
        let mark = Command::Mark(call.caller.player, wire::mark(&call.message)?);
        let cursor = self.command(&call, &call.message.match_id, mark).await?;
        Ok(Response::new(PlaceMarkResponse { cursor }))
    }

    async fn get_hint(&self, request: Request<GetHintRequest>) -> Answer<GetHintResponse> {
        let Call { caller, message } = Call::of(request)?;
        let level = wire::level(message.level, turns::Level::Expert)?;
        let id = wire::match_id(&message.match_id)?;
        let room = self.rooms.read(&id).await.map_err(room_status)?;
        let Room::Grid(
            Definition {
                rules: Rules::Grid { allow_hints, .. },
                ..
            },
            grid,
        ) = &room.game
        else {
            let is_match = room.game.party().is_some();
            return Err(if is_match {
                violation_status(RuleViolation::WrongGame)
            } else {
                match_not_found()
            });
        };
        let turn = grid.turn_of(caller.player);
        let turn = turn.map_err(|refusal| refusal_status(refusal.map(RuleViolation::Grid)))?;
        if !allow_hints {
            return Err(violation_status(RuleViolation::HintsNotAllowed));
        }
        self.hints.check(&caller.player)?;
        let thinker = self.rooms.host().adviser(level, caller.player).await;
        let chosen = thinker.think(grid.contest().turns()).await;
        Ok(Response::new(GetHintResponse {
            cell: Some(wire::cell(chosen.map_err(error::internal)?)),
            turn_id: turn.id as i32,
        }))
    }

    async fn hit_square(&self, request: Request<HitSquareRequest>) -> Answer<HitSquareResponse> {
        let call = Call::of(request)?;
        let hit = Command::Hit(call.caller.player, wire::hit(&call.message)?);
        let cursor = self.command(&call, &call.message.match_id, hit).await?;
        Ok(Response::new(HitSquareResponse { cursor }))
    }

    async fn resign(&self, request: Request<ResignRequest>) -> Answer<ResignResponse> {
        let call = Call::of(request)?;
        let bout = call.message.bout.cast_unsigned();
        let cursor = self
            .ask(&call, &call.message.match_id, Ask::Resign { bout })
            .await?;
        Ok(Response::new(ResignResponse { cursor }))
    }

    async fn rematch(&self, request: Request<RematchRequest>) -> Answer<RematchResponse> {
        let call = Call::of(request)?;
        let bout = call.message.bout.cast_unsigned();
        let cursor = self
            .ask(&call, &call.message.match_id, Ask::Rematch { bout })
            .await?;
        Ok(Response::new(RematchResponse { cursor }))
    }
}
