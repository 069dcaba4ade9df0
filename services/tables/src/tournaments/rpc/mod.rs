//! `TournamentService`. A handler converts, calls and converts back.

mod admin;
mod creating;
mod entering;
mod lists;
mod watch;
mod whereabouts;

use croupier_api::Encoded;
use croupier_api::tournaments::v1::tournament_service_server::TournamentService;
use croupier_api::tournaments::v1::*;
use croupier_game::PlayerId;
use croupier_hosting::{Call, invite};
use croupier_rooms::RoomId;
use croupier_server::error::invalid_field;
use croupier_server::{GuardedStream, StreamGuard, clock};
use tonic::{Request, Response, Status};

pub(crate) use self::whereabouts::Whereabouts;
use super::error::not_found;
use super::live::Live;
use super::{List, Lookup, Tournaments};

type Answer<T> = Result<Response<T>, Status>;

fn tournament_id(text: &str) -> Result<RoomId, Status> {
    (text.parse()).map_err(|problem| invalid_field("tournament_id", problem))
}

impl Tournaments {
    fn server_time(&self) -> Option<prost_types::Timestamp> {
        Some(clock::to_proto(self.now()))
    }

    /// Looks at the tournament that a request names by id or by invite code, if `viewer` may.
    async fn read_as<T>(
        &self,
        viewer: PlayerId,
        (id, invite_code): (&str, &str),
        look: impl FnOnce(&mut Live) -> T,
    ) -> Result<T, Status> {
        let code = invite::code(invite_code)?;
        let id = match &code {
            Some(code) if id.trim().is_empty() => {
                let found = self.storage.find(Lookup::InviteCode(code)).await?;
                found.ok_or_else(not_found)?
            }
            _ => tournament_id(id)?,
        };
        let look = |live: &mut Live| live.admits(viewer, code.as_deref()).then(|| look(live));
        self.read(&id, look).await?.ok_or_else(not_found)
    }
}

#[tonic::async_trait]
impl TournamentService for Tournaments {
    type WatchTournamentStream = GuardedStream<Encoded>;

    async fn list_tournaments(
        &self,
        request: Request<ListTournamentsRequest>,
    ) -> Answer<ListTournamentsResponse> {
        let Call { caller, message } = Call::of(request)?;
        let list = List::Lobby {
            ended: message.ended,
        };
        let page = self.page_for(caller.player, list, message.page_size, &message.page_token);
        let (tournaments, next_page_token) = page.await?;
        Ok(Response::new(ListTournamentsResponse {
            tournaments,
            next_page_token,
            server_time: self.server_time(),
        }))
    }

    async fn list_my_tournaments(
        &self,
        request: Request<ListMyTournamentsRequest>,
    ) -> Answer<ListMyTournamentsResponse> {
        let Call { caller, message } = Call::of(request)?;
        let (player, live_only) = (caller.player, message.live_only);
        let list = List::Of { player, live_only };
        let page = self.page_for(player, list, message.page_size, &message.page_token);
        let (tournaments, next_page_token) = page.await?;
        Ok(Response::new(ListMyTournamentsResponse {
            tournaments,
            next_page_token,
            server_time: self.server_time(),
        }))
    }

    async fn get_tournament(
        &self,
        request: Request<GetTournamentRequest>,
    ) -> Answer<GetTournamentResponse> {
        let Call { caller, message } = Call::of(request)?;
        let (player, named) = (
            caller.player,
            (&*message.tournament_id, &*message.invite_code),
        );
        let view = self.read_as(player, named, |live| live.view(Some(player)));
        Ok(Response::new(GetTournamentResponse {
            view: Some(view.await?),
            server_time: self.server_time(),
        }))
    }

    async fn watch_tournament(
        &self,
        request: Request<WatchTournamentRequest>,
    ) -> Answer<GuardedStream<Encoded>> {
        let guard = StreamGuard::of(&request)?;
        let Call { caller, message } = Call::of(request)?;
        Ok(guard.respond(self.watch(caller.player, &message).await?))
    }

    async fn list_standings(
        &self,
        request: Request<ListStandingsRequest>,
    ) -> Answer<ListStandingsResponse> {
        let Call { caller, message } = Call::of(request)?;
        let named = (&*message.tournament_id, &*message.invite_code);
        let board = self
            .read_as(caller.player, named, Live::recent_board)
            .await?;
        let (entries, next_page_token) = board.page(message.page_size, &message.page_token)?;
        Ok(Response::new(ListStandingsResponse {
            entries,
            next_page_token,
        }))
    }

    async fn create_tournament(
        &self,
        request: Request<CreateTournamentRequest>,
    ) -> Answer<CreateTournamentResponse> {
        let view = Some(self.create_hosted(Call::of(request)?).await?);
        Ok(Response::new(CreateTournamentResponse { view }))
    }

    async fn cancel_hosted_tournament(
        &self,
        request: Request<CancelHostedTournamentRequest>,
    ) -> Answer<CancelHostedTournamentResponse> {
        let Call { caller, message } = Call::of(request)?;
        (self.cancel_hosted(caller.player, &message.tournament_id)).await?;
        Ok(Response::new(CancelHostedTournamentResponse {}))
    }

    async fn register(&self, request: Request<RegisterRequest>) -> Answer<RegisterResponse> {
        let view = Some(self.enter(Call::of(request)?).await?);
        Ok(Response::new(RegisterResponse { view }))
    }

    async fn unregister(&self, request: Request<UnregisterRequest>) -> Answer<UnregisterResponse> {
        let refund = self.leave(Call::of(request)?).await?.0;
        Ok(Response::new(UnregisterResponse { refund }))
    }
}
