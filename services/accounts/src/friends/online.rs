//! Keeps SQL told of the players who have a stream of their friends open on this replica.
//!
//! The replica holds one lease for all of them, so an idle player costs no writes.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use croupier_game::PlayerId;
use croupier_server::sql::{Database, batch};
use croupier_server::{Lifecycle, clock, random};
use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio::time::{sleep, timeout};

use crate::changes;

const LEASE: Duration = Duration::from_secs(30);
const RENEW_INTERVAL: Duration = Duration::from_secs(9);
/// Comings and goings within this time are written together, and a quick reconnection not at all.
const GATHERING: Duration = Duration::from_millis(500);

#[derive(Default)]
pub struct Online {
    /// How many streams each player has.
    streams: Mutex<HashMap<PlayerId, usize>>,
    changed: Notify,
}

/// Its player is online until it is dropped.
pub struct Visit(Arc<Online>, PlayerId);

/// A lease, and the players that SQL has under it.
struct Lease(String, HashSet<PlayerId>);

impl Online {
    pub fn start(db: Database, lifecycle: &Lifecycle) -> Arc<Self> {
        let online = Arc::<Self>::default();
        lifecycle.spawn(Arc::clone(&online).run(db));
        online
    }

    pub fn visit(self: &Arc<Self>, player: PlayerId) -> Visit {
        *self.streams.lock().entry(player).or_default() += 1;
        self.changed.notify_one();
        Visit(Arc::clone(self), player)
    }

    async fn run(self: Arc<Self>, db: Database) {
        let mut held: Option<Lease> = None;
        loop {
            let _or_time_to_renew = timeout(RENEW_INTERVAL, self.changed.notified()).await;
            sleep(GATHERING).await;
            let here: HashSet<_> = self.streams.lock().keys().copied().collect();
            if here.is_empty() && held.as_ref().is_none_or(|lease| lease.1.is_empty()) {
                continue;
            }
            // After a failure nobody knows what is written under a lease, so it is left to lapse.
            match write(&db, held.take(), here).await {
                Ok(lease) => held = Some(lease),
                Err(error) => tracing::warn!(%error, "cannot record who is online"),
            }
        }
    }
}

/// Renews a lease or takes a new one, puts `here` under it, and clears away those that have lapsed.
async fn write(db: &Database, held: Option<Lease>, here: HashSet<PlayerId>) -> sqlx::Result<Lease> {
    let (now, mut tx) = (clock::now(), db.write().await?);
    let Lease(id, mut written) = held.unwrap_or_else(|| Lease(random::id(), HashSet::new()));
    for statement in [
        "UPDATE online_leases SET expires_at = $2 WHERE id = $1",
        "INSERT INTO online_leases VALUES ($1, $2)",
    ] {
        let write = sqlx::query(statement).bind(&id);
        let write = write.bind(clock::to_sql(now + LEASE)).execute(&mut *tx);
        if write.await?.rows_affected() > 0 {
            break;
        }
        // Another replica has cleared it away.
        written.clear();
    }
    for (players, sql) in [
        (
            here.difference(&written),
            "INSERT INTO online_players SELECT * FROM {rows}",
        ),
        (
            written.difference(&here),
            "DELETE FROM online_players WHERE (player_id, lease_id) IN (SELECT * FROM {rows})",
        ),
    ] {
        let rows: Vec<_> = players.map(|player| (player.to_i64(), &id)).collect();
        batch::execute(&mut tx, "player BIGINT, lease TEXT", &rows, sql).await?;
    }
    let mut changed: Vec<_> = here.symmetric_difference(&written).copied().collect();

    let lapsed: Vec<String> =
        sqlx::query_scalar("DELETE FROM online_leases WHERE expires_at <= $1 RETURNING id")
            .bind(clock::to_sql(now))
            .fetch_all(&mut *tx)
            .await?;
    for lease in lapsed {
        let delete = sqlx::query_scalar(
            "DELETE FROM online_players WHERE lease_id = $1 RETURNING player_id",
        );
        let gone: Vec<i64> = delete.bind(lease).fetch_all(&mut *tx).await?;
        changed.extend(gone.into_iter().map(PlayerId::from_i64));
    }
    changes::record_for_friends(&mut tx, changed).await?;
    tx.commit().await?;
    Ok(Lease(id, here))
}

impl Drop for Visit {
    fn drop(&mut self) {
        let mut streams = self.0.streams.lock();
        match streams.get_mut(&self.1) {
            Some(count) if *count > 1 => *count -= 1,
            _ => drop(streams.remove(&self.1)),
        }
        self.0.changed.notify_one();
    }
}
