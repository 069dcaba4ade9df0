//! Deletes guests who have not come back, as if they had asked.
//!
//! The ledger is append-only, so their chips and entries stay under an id with no name.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};
use std::time::Duration;

use croupier_api::accounts::v1::PlayerState;
use croupier_game::PlayerId;
use croupier_server::retention;
use sqlx::AnyConnection;

use super::{Identity, players};
use crate::error::Result;

/// The idle guests with ids in a range. Using an account refreshes its session within the hour.
async fn find(
    connection: &mut AnyConnection,
    cutoff: i64,
    (from, to): (i64, i64),
) -> Result<Vec<i64>> {
    let idle = sqlx::query_scalar(
        "SELECT id FROM players p
         WHERE id BETWEEN $1 AND $2 AND name_key IS NULL AND state = $3 AND created_at < $4 AND at_tables = 0
           AND NOT EXISTS (SELECT 1 FROM sessions WHERE player_id = p.id AND refreshed_at >= $4)
           AND NOT EXISTS (SELECT 1 FROM identities WHERE player_id = p.id)
         ORDER BY id LIMIT $5",
    );
    let idle = idle.bind(from).bind(to).bind(PlayerState::Active as i64);
    Ok(idle
        .bind(cutoff)
        .bind(retention::BATCH)
        .fetch_all(connection)
        .await?)
}

impl Identity {
    pub async fn prune_guests(self: Arc<Self>, kept: Option<Duration>) {
        // Each batch starts where the last one ended, so that a pass reads each player once.
        let next = AtomicI64::new(0);
        retention::enforce("idle guests", kept, |cutoff| {
            self.prune_batch(cutoff, &next)
        })
        .await;
    }

    async fn prune_batch(&self, cutoff: i64, next: &AtomicI64) -> Result<u64> {
        let range = (next.load(Relaxed), i64::MAX);
        let ids = find(&mut *self.db.pool().acquire().await?, cutoff, range).await?;
        for &id in &ids {
            let mut tx = self.db.write().await?;
            let account = players::lock(&mut tx, PlayerId::from_i64(id)).await?;
            // They may have come back just now.
            if !find(&mut tx, cutoff, (id, id)).await?.is_empty() {
                self.erase(tx, account).await?;
            }
        }
        next.store(ids.last().copied().unwrap_or(0), Relaxed);
        Ok(ids.len() as u64)
    }
}
