//! What the house has won. It has no row of its own, so this is the sum of what players have lost.

use std::sync::Arc;
use std::time::{Duration, Instant};

use croupier_api::accounts::v1::{GameTake, GetHouseTakeResponse};
use croupier_server::clock;
use croupier_server::sql::Database;
use tokio::sync::Mutex;

use crate::apart;
use crate::error::Result;

const MIN_REUSE: Duration = Duration::from_secs(1);
/// Anyone may ask, so a sum is reused for this many times as long as it took.
const REUSE_FACTOR: u32 = 20;

/// The latest sum, and when it goes stale.
#[derive(Default)]
pub struct HouseTake(Arc<Mutex<Option<(GetHouseTakeResponse, Instant)>>>);

impl HouseTake {
    pub async fn read(&self, db: &Database) -> Result<GetHouseTakeResponse> {
        let mut cached = Arc::clone(&self.0).lock_owned().await;
        if let Some((take, _)) = cached
            .as_ref()
            .filter(|(_, stale_at)| Instant::now() < *stale_at)
        {
            return Ok(take.clone());
        }
        // It runs apart from the call, or callers who hang up could start one sum after another.
        let db = db.clone();
        apart(async move {
            let started = Instant::now();
            let take = sum(&db).await?;
            *cached = Some((
                take.clone(),
                Instant::now() + MIN_REUSE.max(started.elapsed() * REUSE_FACTOR),
            ));
            Ok(take)
        })
        .await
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
