//! `PeopleService`.

use croupier_api::accounts::v1::people_service_server::PeopleService;
use croupier_api::accounts::v1::*;
use croupier_game::PlayerId;
use croupier_server::sql::Database;
use croupier_server::{Caller, paging};
use tonic::Request;

use super::{Reply, fields};
use crate::error::Error;
use crate::events::Outbox;
use crate::identity::players;
use crate::people::{blocks, profile, reports, statistics};

pub struct PeopleRpc(pub Database, pub Outbox);

#[tonic::async_trait]
impl PeopleService for PeopleRpc {
    async fn get_profile(&self, request: Request<GetProfileRequest>) -> Reply<GetProfileResponse> {
        let mut connection = self.0.pool().acquire().await.map_err(Error::from)?;
        let profile = profile::get(&mut connection, Caller::of(&request)?.player).await?;
        Ok(GetProfileResponse {
            profile: Some(profile.unwrap_or_default()),
        }
        .into())
    }

    async fn update_profile(
        &self,
        request: Request<UpdateProfileRequest>,
    ) -> Reply<UpdateProfileResponse> {
        let player = Caller::of(&request)?.player;
        let profile = profile::check(&request.into_inner().profile.unwrap_or_default())?;
        let profile = profile::set(&self.0, player, profile).await?;
        Ok(UpdateProfileResponse {
            profile: Some(profile),
        }
        .into())
    }

    async fn get_player(&self, request: Request<GetPlayerRequest>) -> Reply<GetPlayerResponse> {
        let id = fields::player("player_id", &request.get_ref().player_id)?;
        let mut connection = self.0.pool().acquire().await.map_err(Error::from)?;
        let account = players::get(&mut connection, id).await?.active();
        let player = account.map_err(|_| Error::PlayerNotFound)?.to_proto();
        let poker = statistics::read(&mut connection, id).await;
        Ok(GetPlayerResponse {
            poker: Some(poker.map_err(Error::from)?),
            create_time: player.create_time,
            player: Some(PublicPlayer {
                player_id: player.player_id,
                name: player.name,
                guest: player.guest,
                profile: profile::get(&mut connection, id).await?,
            }),
        }
        .into())
    }

    async fn block_player(
        &self,
        request: Request<BlockPlayerRequest>,
    ) -> Reply<BlockPlayerResponse> {
        let blocked = fields::player("player_id", &request.get_ref().player_id)?;
        blocks::add(&self.0, Caller::of(&request)?.player, blocked).await?;
        Ok(BlockPlayerResponse {}.into())
    }

    async fn unblock_player(
        &self,
        request: Request<UnblockPlayerRequest>,
    ) -> Reply<UnblockPlayerResponse> {
        let blocked = fields::player("player_id", &request.get_ref().player_id)?;
        blocks::remove(&self.0, Caller::of(&request)?.player, blocked).await?;
        Ok(UnblockPlayerResponse {}.into())
    }

    async fn list_blocked_players(
        &self,
        request: Request<ListBlockedPlayersRequest>,
    ) -> Reply<ListBlockedPlayersResponse> {
        const SCOPE: &str = "blocks";
        let (player, request) = (Caller::of(&request)?.player, request.into_inner());
        let size = paging::size(request.page_size, 50, blocks::MAX_BLOCKS)?;
        let after: Option<String> = paging::position(SCOPE, &request.page_token)?;
        let after = after
            .and_then(|id| id.parse().ok())
            .map_or(-1, PlayerId::to_i64);
        let mut connection = self.0.pool().acquire().await.map_err(Error::from)?;
        let mut players = blocks::list(&mut connection, player, after, size + 1).await?;
        let next_page_token =
            paging::finish(SCOPE, &mut players, size, |last| last.player_id.clone());
        Ok(ListBlockedPlayersResponse {
            players,
            next_page_token,
        }
        .into())
    }

    async fn report_player(
        &self,
        request: Request<ReportPlayerRequest>,
    ) -> Reply<ReportPlayerResponse> {
        let (reporter, request) = (Caller::of(&request)?.player, request.into_inner());
        let player = fields::player("player_id", &request.player_id)?;
        let words = [
            fields::remark("comment", &request.comment)?,
            fields::remark("quote", &request.quote)?,
        ];
        reports::add(&self.0, self.1, reporter, player, request.kind(), words).await?;
        Ok(ReportPlayerResponse {}.into())
    }
}
