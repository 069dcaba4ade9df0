//! Deletes old spins. The ledger keeps what each won or lost.

use croupier_server::retention::BATCH;
use croupier_server::sql::Database;

/// Deletes a batch of the spins from before `cutoff`, and says how many.
///
/// A player's spins go from their first onwards, and wait for an old one that is still pending,
/// because a proof with a gap does not verify.
pub async fn prune(db: &Database, cutoff: i64) -> sqlx::Result<u64> {
    let mut tx = db.write().await?;
    let deleted = sqlx::query(
        "DELETE FROM slot_spins WHERE (player_id, number) IN (
             SELECT s.player_id, s.number FROM slot_spins s JOIN (
                 SELECT player_id, MAX(number) AS number FROM (
                     SELECT player_id, number FROM slot_spins
                     WHERE created_at < $1 AND player_id NOT IN (
                         SELECT player_id FROM slot_spins WHERE state = 1 AND created_at < $1)
                     ORDER BY created_at LIMIT $2) AS oldest
                 GROUP BY player_id) AS latest
             ON s.player_id = latest.player_id AND s.number <= latest.number AND s.state <> 1)",
    );
    let deleted = deleted.bind(cutoff).bind(BATCH).execute(&mut *tx).await?;
    tx.commit().await?;
    Ok(deleted.rows_affected())
}
