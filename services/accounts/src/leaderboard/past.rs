//! The boards of days and weeks that have ended. Each is worked out once, and kept in SQL.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use croupier_game::{PlayerId, Timestamp};
use croupier_server::clock;
use croupier_server::sql::Database;
use tokio::sync::Mutex;

use super::{Boards, Period};
use crate::error::Result;
use crate::{Settings, apart};

pub const MAX_STANDINGS: i64 = 1000;
/// A round that is settled just before midnight may commit after it.
const GRACE: Duration = Duration::from_mins(1);

#[derive(Clone)]
pub struct Past {
    db: Database,
    offsets_losses: bool,
    /// One period is worked out at a time.
    working: Arc<Mutex<()>>,
}

/// The index of the latest period whose standings are final.
pub fn last_ended(period: Period, now: Timestamp) -> i64 {
    period.index(now - GRACE) - 1
}

impl Past {
    pub fn new(db: Database, settings: &Settings) -> Self {
        Self {
            db,
            offsets_losses: settings.economy.ranked_offsets_losses,
            working: Arc::default(),
        }
    }

    /// The first day on which anyone played.
    pub async fn first_day(&self) -> Result<Option<i64>> {
        let select = sqlx::query_scalar("SELECT MIN(day) FROM play_days");
        Ok(select.fetch_one(self.db.pool()).await?)
    }

    /// Fixes yesterday's standings and last week's, before anyone else can register or be unbanned.
    pub async fn close_latest(&self) -> Result<()> {
        for period in [Period::Day, Period::Week] {
            let index = last_ended(period, clock::now());
            self.close(period.days(index)).await?;
        }
        Ok(())
    }

    /// The first `count` players of an ended period, as the only board of some [`Boards`].
    pub async fn read(
        &self,
        (game, is_ranked): (&str, bool),
        days: Range<i64>,
        count: i64,
    ) -> Result<Boards> {
        self.close(days.clone()).await?;
        let rows: Vec<(i64, String, i64)> = sqlx::query_as(
            "SELECT id, name, score FROM past_standings JOIN players ON id = player_id
             WHERE first_day = $1 AND days = $2 AND game = $3 AND ranked = $4 AND state = 1
             ORDER BY place LIMIT $5",
        )
        .bind(days.start)
        .bind(days.end - days.start)
        .bind(game)
        .bind(i64::from(is_ranked))
        .bind(count)
        .fetch_all(self.db.pool())
        .await?;
        let row = |(id, name, score)| (PlayerId::from_i64(id), name, score);
        Ok(Boards::of_one(rows.into_iter().map(row)))
    }

    async fn close(&self, days: Range<i64>) -> Result<()> {
        let closed =
            sqlx::query("SELECT days FROM past_periods WHERE first_day = $1 AND days = $2");
        let closed = closed.bind(days.start).bind(days.end - days.start);
        if closed.fetch_optional(self.db.pool()).await?.is_some()
            || self.first_day().await?.is_none_or(|day| days.end <= day)
        {
            return Ok(());
        }
        // It runs apart from the call, or callers who hang up could start it over and over.
        let (db, turn) = (
            self.db.clone(),
            Arc::clone(&self.working).lock_owned().await,
        );
        let offsets_losses = self.offsets_losses;
        apart(async move {
            let _until_done = turn;
            Ok(work_out(&db, days, offsets_losses).await?)
        })
        .await
    }
}

async fn work_out(db: &Database, days: Range<i64>, offsets_losses: bool) -> sqlx::Result<()> {
    macro_rules! insert_by {
        ($score:literal) => {
            concat!(
                "INSERT INTO past_standings SELECT $1, $2, game, $3, place, player_id, score FROM (
                     SELECT *, ROW_NUMBER() OVER (PARTITION BY game ORDER BY score DESC, player_id) AS place FROM (
                         SELECT game, player_id, ", $score, " AS score FROM play_days JOIN players ON id = player_id
                         WHERE day >= $1 AND day < $1 + $2 AND name_key IS NOT NULL AND state = 1
                         GROUP BY game, player_id) AS sums
                     WHERE score IS NOT NULL) AS placed
                 WHERE place <= $4"
            )
        };
    }
    let ranked = match offsets_losses {
        // The same rule as `less_losses`.
        true => insert_by!(
            "CASE WHEN SUM(ranked_net) > 0 AND SUM(net) < SUM(ranked_net)
                  THEN CASE WHEN SUM(net) > 0 THEN SUM(net) ELSE 0 END ELSE SUM(ranked_net) END"
        ),
        false => insert_by!("SUM(ranked_net)"),
    };
    let (first, length, mut tx) = (days.start, days.end - days.start, db.write().await?);
    let claim = sqlx::query("INSERT INTO past_periods VALUES ($1, $2) ON CONFLICT DO NOTHING");
    let claim = claim.bind(first).bind(length).execute(&mut *tx).await?;
    if claim.rows_affected() == 0 {
        return Ok(());
    }
    for (ranked, sql) in (0_i64..).zip([insert_by!("SUM(net)"), ranked]) {
        let insert = sqlx::query(sql).bind(first).bind(length).bind(ranked);
        insert.bind(MAX_STANDINGS).execute(&mut *tx).await?;
    }
    tx.commit().await
}
