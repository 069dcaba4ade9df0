//! The paged lists.

use std::cmp::Reverse;

use croupier_api::arcade::v1::*;
use croupier_game::Timestamp;
use croupier_hosting::Call;
use croupier_hosting::lobby::page_size;
use croupier_server::paging;
use tonic::Status;

use crate::directory::MatchFilter;
use crate::error::room_status;
use crate::service::Arcade;
use crate::wire;

impl Arcade {
    pub(super) fn games(&self, request: &ListGamesRequest) -> Result<ListGamesResponse, Status> {
        const SCOPE: &str = "games";
        let size = page_size(request.page_size)?;
        let after: String = paging::position(SCOPE, &request.page_token)?.unwrap_or_default();
        let later = self.catalog.games().filter(|game| game.id > after);
        let mut games = later.take(size + 1).map(wire::game).collect();
        let next_page_token = paging::finish(SCOPE, &mut games, size, |game| game.game_id.clone());
        Ok(ListGamesResponse {
            games,
            next_page_token,
        })
    }

    pub(super) async fn public_matches(
        &self,
        request: &ListMatchesRequest,
    ) -> Result<ListMatchesResponse, Status> {
        let size = page_size(request.page_size)?;
        let filter = MatchFilter::new(match request.game_id.trim() {
            "" => None,
            id => Some(&self.game(id)?.id),
        });
        let page = self.lobby.page(&filter, size, &request.page_token).await?;
        Ok(ListMatchesResponse {
            matches: page.rows(),
            next_page_token: page.next_page_token(),
        })
    }

    pub(super) async fn own_matches(
        &self,
        Call { caller, message }: Call<ListMyMatchesRequest>,
    ) -> Result<ListMyMatchesResponse, Status> {
        const SCOPE: &str = "my matches";
        let size = page_size(message.page_size)?;
        let after: Option<(Reverse<Timestamp>, String)> =
            paging::position(SCOPE, &message.page_token)?;
        let mut rows = Vec::new();
        for (entry, id, room) in self
            .index
            .matches_of(caller.player)
            .await
            .map_err(room_status)?
        {
            let key = (Reverse(entry.added_at), id.to_string());
            if let Some((game, party)) = room.game.as_match()
                && after.as_ref().is_none_or(|after| key > *after)
            {
                rows.push((key, wire::summary(&id, game, party)));
            }
        }
        rows.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(ListMyMatchesResponse {
            next_page_token: paging::finish(SCOPE, &mut rows, size, |(key, _)| key.clone()),
            matches: rows.into_iter().map(|(_, summary)| summary).collect(),
        })
    }
}
