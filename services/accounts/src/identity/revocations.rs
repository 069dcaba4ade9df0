//! The feed from which every service learns of keys, revoked tokens and players to evict.

use croupier_api::accounts::v1::revocation::Scope;
use croupier_api::accounts::v1::{PollAccessResponse, Revocation};
use croupier_game::PlayerId;
use croupier_server::clock;
use croupier_server::sql::{Database, Transaction};

use super::{TOKEN_HORIZON, keys};
use crate::ledger::stakes;

const MAX_PER_POLL: usize = 5000;

type Row = (i64, i64, Option<String>, Option<i64>, i64);

/// Revokes a session's access tokens, or a player's below a generation.
pub async fn insert(
    tx: &mut Transaction,
    player: PlayerId,
    session_id: Option<String>,
    below_generation: Option<i64>,
) -> sqlx::Result<Revocation> {
    let sequence =
        sqlx::query_scalar("UPDATE access_head SET sequence = sequence + 1 RETURNING sequence")
            .fetch_one(&mut **tx)
            .await?;
    let expires_at = clock::to_sql(clock::now() + TOKEN_HORIZON);
    sqlx::query("INSERT INTO revocations VALUES ($1, $2, $3, $4, $5)")
        .bind(sequence)
        .bind(player.to_i64())
        .bind(&session_id)
        .bind(below_generation)
        .bind(expires_at)
        .execute(&mut **tx)
        .await?;
    Ok(from_row((
        sequence,
        player.to_i64(),
        session_id,
        below_generation,
        expires_at,
    )))
}

pub async fn poll(db: &Database, after: i64) -> sqlx::Result<PollAccessResponse> {
    let mut tx = db.snapshot().await?;
    let head: i64 = sqlx::query_scalar("SELECT sequence FROM access_head")
        .fetch_one(&mut *tx)
        .await?;
    // A caller who is ahead of us followed a database that has since been restored from a backup.
    let after = if after > head { 0 } else { after };
    let rows: Vec<Row> = sqlx::query_as(
        "SELECT sequence, player_id, session_id, below_generation, expires_at FROM revocations
         WHERE sequence > $1 ORDER BY sequence LIMIT $2",
    )
    .bind(after)
    .bind(MAX_PER_POLL as i64)
    .fetch_all(&mut *tx)
    .await?;
    let more = rows.len() == MAX_PER_POLL;
    Ok(PollAccessResponse {
        keys: keys::published(&mut tx).await?,
        sequence: rows.last().filter(|_| more).map_or(head, |last| last.0),
        more,
        revocations: rows.into_iter().map(from_row).collect(),
        evicted_player_ids: stakes::evicted_players(&mut tx)
            .await?
            .iter()
            .map(PlayerId::to_string)
            .collect(),
    })
}

pub async fn prune(db: &Database) -> sqlx::Result<()> {
    let mut tx = db.write().await?;
    sqlx::query("DELETE FROM revocations WHERE expires_at < $1")
        .bind(clock::to_sql(clock::now()))
        .execute(&mut *tx)
        .await?;
    tx.commit().await
}

fn from_row((_, player, session_id, below_generation, expires_at): Row) -> Revocation {
    Revocation {
        player_id: PlayerId::from_i64(player).to_string(),
        scope: session_id
            .map(Scope::SessionId)
            .or(below_generation.map(Scope::BelowGeneration)),
        expire_time: Some(clock::to_proto(clock::from_sql(expires_at))),
    }
}
