//! Who may chat, and who must not hear them.

use croupier_game::{PlayerId, Timestamp};
use croupier_server::clock;
use croupier_server::sql::Transaction;
use sqlx::AnyConnection;

use crate::error::{Error, Result};

/// Each line of chat is stored with those who must not hear it.
const MAX_BLOCKERS: usize = 1_000;

pub async fn is_enabled(connection: &mut AnyConnection) -> Result<bool> {
    let enabled: i64 = sqlx::query_scalar("SELECT enabled FROM chat_switch")
        .fetch_one(connection)
        .await?;
    Ok(enabled != 0)
}

pub async fn enable(tx: &mut Transaction, enabled: bool) -> Result<()> {
    sqlx::query("UPDATE chat_switch SET enabled = $1")
        .bind(i64::from(enabled))
        .execute(&mut **tx)
        .await?;
    Ok(())
}

pub async fn mute(tx: &mut Transaction, player: PlayerId, until: Timestamp) -> Result<()> {
    sqlx::query("UPDATE players SET muted_until = $1 WHERE id = $2")
        .bind(clock::to_sql(until))
        .bind(player.to_i64())
        .execute(&mut **tx)
        .await?;
    Ok(())
}

/// When an operator's mute ends, if one is in force.
pub async fn mute_end(
    connection: &mut AnyConnection,
    player: PlayerId,
) -> Result<Option<Timestamp>> {
    let select = sqlx::query_scalar("SELECT muted_until FROM players WHERE id = $1");
    let end = clock::from_sql(select.bind(player.to_i64()).fetch_one(connection).await?);
    Ok((end > clock::now()).then_some(end))
}

/// Those who have blocked `speaker`, or why the speaker may not chat at all.
pub async fn blockers(connection: &mut AnyConnection, speaker: PlayerId) -> Result<Vec<String>> {
    if !is_enabled(connection).await? {
        return Err(Error::ChatDisabled);
    }
    let end = mute_end(connection, speaker).await?;
    let blockers: Vec<i64> =
        sqlx::query_scalar("SELECT blocker_id FROM blocks WHERE blocked_id = $1 LIMIT $2")
            .bind(speaker.to_i64())
            .bind(MAX_BLOCKERS as i64 + 1)
            .fetch_all(connection)
            .await?;
    if end.is_some() || blockers.len() > MAX_BLOCKERS {
        return Err(Error::Muted(end));
    }
    Ok(blockers
        .into_iter()
        .map(|id| PlayerId::from_i64(id).to_string())
        .collect())
}
