//! Gives committed rows of events their places in the feed, and removes the oldest.

use croupier_server::sql::{Database, batch};
use croupier_server::{clock, retention};

const ROWS_PER_STEP: usize = 1000;

pub struct Head {
    pub last_place: i64,
    /// A reader who has not come this far has missed some.
    pub pruned_through: i64,
}

pub async fn head(db: &Database) -> sqlx::Result<Head> {
    let select = sqlx::query_as("SELECT last_place, pruned_through FROM event_head");
    let (last_place, pruned_through) = select.fetch_one(db.pool()).await?;
    Ok(Head {
        last_place,
        pruned_through,
    })
}

/// Places some of the rows that have no place, and says whether that was all of them.
pub async fn assign(db: &Database) -> sqlx::Result<bool> {
    let waiting = sqlx::query("SELECT id FROM events WHERE place IS NULL LIMIT 1");
    if waiting.fetch_optional(db.pool()).await?.is_none() {
        return Ok(true);
    }
    let mut tx = db.write().await?;
    // Places keep up with the time in microseconds. A plain counter would give out the same ones
    // again after a backup is restored, and a reader would skip those events.
    let last: i64 = sqlx::query_scalar(
        "UPDATE event_head SET last_place = $2 + CASE WHEN last_place < $1 THEN $1 ELSE last_place END
         RETURNING last_place",
    )
    .bind(clock::to_sql(clock::now()) * 1000)
    .bind(ROWS_PER_STEP as i64)
    .fetch_one(&mut *tx)
    .await?;
    let ids: Vec<i64> =
        sqlx::query_scalar("SELECT id FROM events WHERE place IS NULL ORDER BY id LIMIT $1")
            .bind(ROWS_PER_STEP as i64)
            .fetch_all(&mut *tx)
            .await?;
    let rows: Vec<_> = ids.iter().zip(last - ROWS_PER_STEP as i64 + 1..).collect();
    let sql = "UPDATE events SET place = batch.place FROM {rows} WHERE events.id = batch.id";
    batch::execute(&mut tx, "id BIGINT, place BIGINT", &rows, sql).await?;
    tx.commit().await?;
    Ok(ids.len() < ROWS_PER_STEP)
}

pub async fn assign_all(db: &Database) -> sqlx::Result<()> {
    while !assign(db).await? {}
    Ok(())
}

/// Deletes a batch of the rows from before `cutoff`, and says how many.
pub async fn prune(db: &Database, cutoff: i64) -> sqlx::Result<u64> {
    assign_all(db).await?;
    let last: Option<i64> = sqlx::query_scalar(
        "SELECT MAX(place) FROM (
             SELECT place, created_at FROM events WHERE place IS NOT NULL ORDER BY place LIMIT $2) AS oldest
         WHERE created_at < $1",
    )
    .bind(cutoff)
    .bind(retention::BATCH)
    .fetch_one(db.pool())
    .await?;
    let Some(last) = last else { return Ok(0) };
    let (mut tx, mut deleted) = (db.write().await?, 0);
    for statement in [
        "UPDATE event_head SET pruned_through = $1 WHERE pruned_through < $1",
        "DELETE FROM events WHERE place <= $1",
    ] {
        let done = sqlx::query(statement).bind(last).execute(&mut *tx).await?;
        deleted = done.rows_affected();
    }
    tx.commit().await?;
    Ok(deleted)
}
