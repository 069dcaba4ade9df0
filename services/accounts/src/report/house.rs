//! What the house has won. It has no row of its own, so this is the sum of what players have lost.

use croupier_api::accounts::v1::{GameTake, GetHouseTakeResponse};
use croupier_server::clock;
use croupier_server::sql::Database;

use super::reused::Reused;
use crate::error::Result;

/// Anyone may ask, so a sum is reused.
#[derive(Default)]
pub struct HouseTake(Reused<GetHouseTakeResponse>);

impl HouseTake {
    pub async fn read(&self, db: &Database) -> Result<GetHouseTakeResponse> {
        let db = db.clone();
        self.0.or_else(async move { Ok(sum(&db).await?) }).await
    }
}

async fn sum(db: &Database) -> sqlx::Result<GetHouseTakeResponse> {
    let compute_time = Some(clock::to_proto(clock::now()));
    let sql =
        "SELECT game, CAST(-SUM(total) AS BIGINT), COUNT(*), COUNT(*) FILTER (WHERE total > 0),
                CAST(SUM(rake) AS BIGINT)
               FROM winnings GROUP BY game ORDER BY game";
    let rows = sqlx::query_as(sql).fetch_all(db.pool()).await?;
    let games: Vec<_> = rows
        .into_iter()
        .map(|(game, take, players, players_ahead, rake)| GameTake {
            game,
            take,
            players,
            players_ahead,
            rake,
        })
        .collect();
    Ok(GetHouseTakeResponse {
        take: games
            .iter()
            .fold(0, |sum, game| game.take.saturating_add(sum)),
        games,
        compute_time,
    })
}
