//! `LeaderboardService`.

use std::cmp::Reverse;
use std::sync::Arc;

use croupier_api::accounts::v1::leaderboard_service_server::LeaderboardService;
use croupier_api::accounts::v1::{
    self, GetMyStandingRequest, GetMyStandingResponse, ListStandingsRequest, ListStandingsResponse,
};
use croupier_game::PlayerId;
use croupier_server::error::invalid_field;
use croupier_server::sql::Database;
use croupier_server::{Caller, clock, paging};
use tonic::{Request, Status};

use super::{Reply, fields};
use crate::follower::Follower;
use crate::leaderboard::{Board, Boards, Period};
use crate::people::profile;

const DEFAULT_RADIUS: i32 = 5;
const MAX_RADIUS: usize = 100;

pub struct LeaderboardRpc(pub Arc<Follower>, pub Database);

#[tonic::async_trait]
impl LeaderboardService for LeaderboardRpc {
    async fn list_standings(
        &self,
        request: Request<ListStandingsRequest>,
    ) -> Reply<ListStandingsResponse> {
        let request = request.into_inner();
        let board = board(request.board)?;
        let scope = format!("standings {board:?}");
        let size = paging::size(request.page_size, 50, 200)?;
        let skip = fields::count("skip", request.skip)?;
        let after: Option<(i64, PlayerId)> = paging::position(&scope, &request.page_token)?;
        let page = |boards: &Boards| {
            let ranking = boards.ranking(&board, clock::now());
            let start = skip
                + after.map_or(0, |(score, player)| {
                    ranking.count_through((Reverse(score), player))
                });
            let last = ranking
                .iter_from(start + size - 1)
                .next()
                .filter(|_| start + size < ranking.len());
            ListStandingsResponse {
                standings: boards.standings(ranking, start, size),
                next_page_token: last
                    .map(|(score, player)| paging::token(&scope, &(score.0, player)))
                    .unwrap_or_default(),
                total_size: ranking.len() as i64,
            }
        };
        let mut response = self.0.read(page).await?;
        profile::add_to(&self.1, &mut response.standings).await?;
        Ok(response.into())
    }

    async fn get_my_standing(
        &self,
        request: Request<GetMyStandingRequest>,
    ) -> Reply<GetMyStandingResponse> {
        let player = Caller::of(&request)?.player;
        let request = request.into_inner();
        let board = board(request.board)?;
        let radius =
            fields::count("radius", request.radius.unwrap_or(DEFAULT_RADIUS))?.min(MAX_RADIUS);
        let around = |boards: &Boards| {
            let ranking = boards.ranking(&board, clock::now());
            let mut response = GetMyStandingResponse {
                total_size: ranking.len() as i64,
                ..Default::default()
            };
            if let Some(position) = ranking.position(player) {
                let above = position.min(radius);
                response.around = boards.standings(ranking, position - above, above + 1 + radius);
            }
            response
        };
        let mut response = self.0.read(around).await?;
        profile::add_to(&self.1, &mut response.around).await?;
        let id = player.to_string();
        response.standing = response
            .around
            .iter()
            .find(|row| row.player_id == id)
            .cloned();
        Ok(response.into())
    }
}

fn board(board: Option<v1::Board>) -> Result<Board, Status> {
    let board = board.unwrap_or_default();
    let period = match v1::Period::try_from(board.period) {
        Ok(v1::Period::Day) => Period::Day,
        Ok(v1::Period::Week) => Period::Week,
        Ok(v1::Period::AllTime | v1::Period::Unspecified) => Period::AllTime,
        Err(_) => return Err(invalid_field("board.period", "is not a known period")),
    };
    match fields::game("board.game", &board.game)? {
        game if !game.is_empty() => Ok(Board::Winnings(game, period)),
        _ if period == Period::AllTime => Ok(Board::NetWorth),
        _ => Err(invalid_field(
            "board.game",
            "is needed with a period, as net worth has none",
        )),
    }
}
