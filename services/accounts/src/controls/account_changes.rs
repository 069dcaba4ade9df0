//! The players who were lately renamed, banned or deleted, in the order of their commits.

use std::time::Duration;

use croupier_api::accounts::v1::{PlayerChange, PlayerState};
use croupier_game::PlayerId;
use croupier_server::clock;
use croupier_server::sql::{Database, Transaction};

use crate::changes;

const RETENTION: Duration = Duration::from_hours(1);
const MAX_PER_CALL: i64 = 1000;

/// Notes a change to a locked player. Other changes then wait for `tx` to end.
pub async fn record(tx: &mut Transaction, player: PlayerId) -> sqlx::Result<()> {
    let now = clock::to_sql(clock::now());
    // The sequence keeps up with the time in microseconds. A plain counter would give out the same
    // numbers again after a backup is restored, and a reader would skip those changes.
    let sequence: i64 = sqlx::query_scalar(
        "UPDATE controls SET last_change = CASE WHEN last_change < $1 THEN $1 ELSE last_change + 1 END
         RETURNING last_change",
    )
    .bind(now * 1000)
    .fetch_one(&mut **tx)
    .await?;
    sqlx::query("INSERT INTO account_changes VALUES ($1, $2, $3)")
        .bind(sequence)
        .bind(player.to_i64())
        .bind(now)
        .execute(&mut **tx)
        .await?;
    changes::record_for_friends(tx, [player]).await
}

/// The changes after a sequence number, each with its account as that is now.
pub async fn list(db: &Database, after: i64) -> sqlx::Result<Vec<PlayerChange>> {
    // A reader who is ahead of the database followed it before a restore, and starts again.
    let rows: Vec<(i64, i64, String, i64)> = sqlx::query_as(
        "SELECT sequence, id, name, state FROM account_changes JOIN players ON id = player_id
         WHERE sequence > (SELECT CASE WHEN last_change < $1 THEN 0 ELSE $1 END FROM controls)
         ORDER BY sequence LIMIT $2",
    )
    .bind(after)
    .bind(MAX_PER_CALL)
    .fetch_all(db.pool())
    .await?;
    let change = |(sequence, id, name, state): (_, _, _, i64)| PlayerChange {
        sequence,
        player_id: PlayerId::from_i64(id).to_string(),
        name,
        closed: state != PlayerState::Active as i64,
    };
    Ok(rows.into_iter().map(change).collect())
}

pub async fn prune(db: &Database) -> sqlx::Result<()> {
    let mut tx = db.write().await?;
    sqlx::query("DELETE FROM account_changes WHERE created_at < $1")
        .bind(clock::to_sql(clock::now() - RETENTION))
        .execute(&mut *tx)
        .await?;
    tx.commit().await
}
