//! `SupportService`.

use croupier_api::accounts::v1::support_service_server::SupportService;
use croupier_api::accounts::v1::*;
use croupier_server::{Operator, paging, text};
use tonic::Request;

use super::Reply;
use super::admin::action;
use crate::admin::log::Action;
use crate::admin::{Admin, search};
use crate::identity::players;
use crate::ledger::statement;

const MAX_QUERY_CHARS: usize = 255;

pub struct SupportRpc(pub Admin);

#[tonic::async_trait]
impl SupportService for SupportRpc {
    async fn search_players(
        &self,
        request: Request<SearchPlayersRequest>,
    ) -> Reply<SearchPlayersResponse> {
        let (db, by, request) = (&self.0.db, Operator::of(&request), request.into_inner());
        let query = text::field("query", &request.query, MAX_QUERY_CHARS)?;
        let scope = format!("search {query}");
        let size = paging::size(request.page_size, 20, 100)?;
        let after: Option<i64> = paging::position(&scope, &request.page_token)?;
        let kind = AdminActionKind::SearchPlayers;
        let action = Action {
            subject: query.clone(),
            ..action(&by, kind, "", &request.operator, "")?
        };
        self.0.record(&action).await?;

        let exact = search::exact(db, &query).await?;
        let mut ids = if after.is_none() {
            exact.clone()
        } else {
            Vec::new()
        };
        let room = size.saturating_sub(ids.len());
        let (named, next) = search::by_name(db, &query, after.unwrap_or(-1), room).await?;
        ids.extend(named.into_iter().filter(|id| !exact.contains(id)));
        let mut players = Vec::new();
        for id in ids {
            players.push(players::read(db, id).await?.to_proto());
        }
        Ok(SearchPlayersResponse {
            players,
            next_page_token: (next.map(|next| paging::token(&scope, &next))).unwrap_or_default(),
        }
        .into())
    }

    async fn list_player_entries(
        &self,
        request: Request<ListPlayerEntriesRequest>,
    ) -> Reply<ListPlayerEntriesResponse> {
        let (by, request) = (Operator::of(&request), request.into_inner());
        let kind = AdminActionKind::ReadStatement;
        let action = action(&by, kind, "", &request.operator, "")?;
        let player = self.0.look_at(&request.player, &action).await?.id;
        let (entries, next_page_token) =
            statement::page(&self.0.db, player, request.page_size, &request.page_token).await?;
        Ok(ListPlayerEntriesResponse {
            entries,
            next_page_token,
        }
        .into())
    }
}
