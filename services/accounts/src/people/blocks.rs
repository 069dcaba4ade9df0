//! Who has blocked whom.

use croupier_api::accounts::v1::BlockedPlayer;
use croupier_game::PlayerId;
use croupier_server::sql::Database;
use sqlx::AnyConnection;

use crate::error::{Error, Result};
use crate::friends::relations;

pub const MAX_BLOCKS: usize = 500;

pub async fn add(db: &Database, blocker: PlayerId, blocked: PlayerId) -> Result<()> {
    let (mut tx, _) = super::begin(db, blocker, blocked).await?;
    relations::sever(&mut tx, blocker, blocked).await?;
    sqlx::query("INSERT INTO blocks VALUES ($1, $2) ON CONFLICT DO NOTHING")
        .bind(blocker.to_i64())
        .bind(blocked.to_i64())
        .execute(&mut *tx)
        .await?;
    if list(&mut tx, blocker, -1, MAX_BLOCKS + 1).await?.len() > MAX_BLOCKS {
        return Err(Error::TooManyBlocks);
    }
    Ok(tx.commit().await?)
}

pub async fn remove(db: &Database, blocker: PlayerId, blocked: PlayerId) -> Result<()> {
    let mut tx = db.write().await?;
    sqlx::query("DELETE FROM blocks WHERE blocker_id = $1 AND blocked_id = $2")
        .bind(blocker.to_i64())
        .bind(blocked.to_i64())
        .execute(&mut *tx)
        .await?;
    Ok(tx.commit().await?)
}

pub async fn exists(
    connection: &mut AnyConnection,
    blocker: PlayerId,
    blocked: PlayerId,
) -> Result<bool> {
    let select =
        sqlx::query("SELECT blocker_id FROM blocks WHERE blocker_id = $1 AND blocked_id = $2");
    let select = select.bind(blocker.to_i64()).bind(blocked.to_i64());
    Ok(select.fetch_optional(connection).await?.is_some())
}

/// Up to `limit` of those whom `blocker` has blocked, with ids above `after`.
pub async fn list(
    connection: &mut AnyConnection,
    blocker: PlayerId,
    after: i64,
    limit: usize,
) -> Result<Vec<BlockedPlayer>> {
    let rows = sqlx::query_as(
        "SELECT id, name FROM blocks JOIN players ON id = blocked_id
         WHERE blocker_id = $1 AND blocked_id > $2 ORDER BY blocked_id LIMIT $3",
    )
    .bind(blocker.to_i64())
    .bind(after)
    .bind(limit as i64)
    .fetch_all(connection)
    .await?;
    let player = |(id, name)| BlockedPlayer {
        player_id: PlayerId::from_i64(id).to_string(),
        name,
    };
    Ok(rows.into_iter().map(player).collect())
}
