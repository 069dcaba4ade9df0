//! `LeaderboardService`.

use std::cmp::Reverse;
use std::sync::Arc;

use croupier_api::accounts::v1::leaderboard_service_server::LeaderboardService;
use croupier_api::accounts::v1::{
    self, GetMyStandingRequest, GetMyStandingResponse, ListPastPeriodsRequest,
    ListPastPeriodsResponse, ListStandingsRequest, ListStandingsResponse, PastPeriod,
};
use croupier_game::PlayerId;
use croupier_server::error::invalid_field;
use croupier_server::sql::Database;
use croupier_server::{Caller, clock, paging};
use tonic::{Request, Status};

use super::{Reply, fields};
use crate::controls::switches::UpgradeSwitch;
use crate::error::Error;
use crate::follower::Follower;
use crate::leaderboard::past::{self, Past};
use crate::leaderboard::{Board, Boards, Period, Ranking};
use crate::limits::midnight;
use crate::people::profile;

const DEFAULT_RADIUS: i32 = 5;
const MAX_RADIUS: usize = 100;

const WINNERS: usize = 3;

pub struct LeaderboardRpc {
    pub db: Database,
    pub upgrade: UpgradeSwitch,
    pub follower: Arc<Follower>,
    pub past: Past,
}

/// A board, as a request names it.
struct Wanted {
    board: Board,
    is_ranked: bool,
    /// The index of a period before this one.
    past: Option<i64>,
}

impl Wanted {
    /// What its page tokens are for. The first release's replicas read those of its boards.
    fn scope(&self) -> String {
        match (self.is_ranked, self.past) {
            (false, None) => format!("standings {:?}", self.board),
            more => format!("standings {:?} {more:?}", self.board),
        }
    }
}

impl LeaderboardRpc {
    async fn wanted(&self, asked: Option<v1::Board>) -> Result<Wanted, Status> {
        let asked = asked.unwrap_or_default();
        let board = board(&asked)?;
        let past = match (&board, asked.time.map(clock::from_proto)) {
            (_, None) => None,
            (Board::Winnings(_, period @ (Period::Day | Period::Week)), Some(time)) => {
                Some(period.index(time)).filter(|index| *index < period.index(clock::now()))
            }
            _ => return Err(invalid_field("board.time", "needs a day or a week")),
        };
        if asked.ranked {
            self.upgrade.require().await?;
        }
        Ok(Wanted {
            board,
            is_ranked: asked.ranked,
            past,
        })
    }

    async fn read<T>(
        &self,
        wanted: &Wanted,
        read: impl FnOnce(&Boards, &Ranking) -> T,
    ) -> Result<T, Error> {
        let (Board::Winnings(game, period), Some(index)) = (&wanted.board, wanted.past) else {
            let live = |boards: &Boards| {
                read(
                    boards,
                    boards.ranking(&wanted.board, wanted.is_ranked, clock::now()),
                )
            };
            return self.follower.read(live).await;
        };
        if index > past::last_ended(*period, clock::now()) {
            return Err(Error::LeaderboardStale);
        }
        let (which, days) = ((&**game, wanted.is_ranked), period.days(index));
        let boards = self.past.read(which, days, past::MAX_STANDINGS).await?;
        Ok(read(&boards, boards.only_ranking()))
    }
}

#[tonic::async_trait]
impl LeaderboardService for LeaderboardRpc {
    async fn list_standings(
        &self,
        request: Request<ListStandingsRequest>,
    ) -> Reply<ListStandingsResponse> {
        let request = request.into_inner();
        let wanted = self.wanted(request.board).await?;
        let scope = wanted.scope();
        let size = paging::size(request.page_size, 50, 200)?;
        let skip = fields::count("skip", request.skip)?;
        let after: Option<(i64, PlayerId)> = paging::position(&scope, &request.page_token)?;
        let page = |boards: &Boards, ranking: &Ranking| {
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
        let mut response = self.read(&wanted, page).await?;
        profile::add_to(&self.db, &mut response.standings).await?;
        Ok(response.into())
    }

    async fn get_my_standing(
        &self,
        request: Request<GetMyStandingRequest>,
    ) -> Reply<GetMyStandingResponse> {
        let player = Caller::of(&request)?.player;
        let request = request.into_inner();
        let wanted = self.wanted(request.board).await?;
        let radius =
            fields::count("radius", request.radius.unwrap_or(DEFAULT_RADIUS))?.min(MAX_RADIUS);
        let around = |boards: &Boards, ranking: &Ranking| {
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
        let mut response = self.read(&wanted, around).await?;
        profile::add_to(&self.db, &mut response.around).await?;
        let id = player.to_string();
        response.standing = response
            .around
            .iter()
            .find(|row| row.player_id == id)
            .cloned();
        Ok(response.into())
    }

    async fn list_past_periods(
        &self,
        request: Request<ListPastPeriodsRequest>,
    ) -> Reply<ListPastPeriodsResponse> {
        let request = request.into_inner();
        let asked = request.board.map(|board| v1::Board {
            time: None,
            ..board
        });
        let wanted = self.wanted(asked).await?;
        let Board::Winnings(game, period @ (Period::Day | Period::Week)) = &wanted.board else {
            return Err(invalid_field("board.period", "must be a day or a week"));
        };
        let scope = format!("past {}", wanted.scope());
        let size = paging::size(request.page_size, 7, 31)?;
        let before: Option<i64> = paging::position(&scope, &request.page_token)?;
        let end = before
            .unwrap_or(i64::MAX)
            .min(past::last_ended(*period, clock::now()) + 1);
        let first = (self.past.first_day().await?).map_or(end, |day| period.index(midnight(day)));
        let mut indices: Vec<_> = (first..end).rev().take(size + 1).collect();
        let next_page_token = paging::finish(&scope, &mut indices, size, |last| *last);

        let mut periods = Vec::new();
        for days in indices.into_iter().map(|index| period.days(index)) {
            let which = (&**game, wanted.is_ranked);
            let boards = self.past.read(which, days.clone(), WINNERS as i64).await?;
            let mut winners = boards.standings(boards.only_ranking(), 0, WINNERS);
            profile::add_to(&self.db, &mut winners).await?;
            periods.push(PastPeriod {
                start_time: Some(clock::to_proto(midnight(days.start))),
                end_time: Some(clock::to_proto(midnight(days.end))),
                winners,
            });
        }
        Ok(ListPastPeriodsResponse {
            periods,
            next_page_token,
        }
        .into())
    }
}

fn board(board: &v1::Board) -> Result<Board, Status> {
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
