//! Settles the spins that a crash or an outage left pending.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use croupier_server::clock;
use sqlx::{FromRow, Row};

use crate::Slots;
use crate::error::Result;
use crate::spin::{Spin, select_spins};

const INTERVAL: Duration = Duration::from_millis(500);
/// A spin that has been pending for this long is taken to be abandoned.
const ABANDONED_AFTER: Duration = Duration::from_secs(2);
const SPINS_PER_BATCH: usize = 256;
/// How long a spin that cannot be settled is passed over.
const SET_ASIDE_FOR: Duration = Duration::from_mins(1);

/// When each spin that could not be settled was last tried, by [`Spin::key`].
type SetAside = HashMap<(i64, i64), Instant>;

/// Runs for ever.
pub async fn sweep(slots: Arc<Slots>) {
    let (mut failing, mut set_aside) = (false, SetAside::new());
    loop {
        set_aside.retain(|_, tried| tried.elapsed() < SET_ASIDE_FOR);
        let swept = sweep_once(&slots, &mut set_aside).await;
        if let Err(error) = &swept
            && !failing
        {
            tracing::warn!(%error, "cannot settle pending spins; trying until it works");
        }
        failing = swept.is_err();
        tokio::time::sleep(INTERVAL).await;
    }
}

/// Pages through every abandoned spin, so that those that stay pending hide none behind them.
async fn sweep_once(slots: &Slots, set_aside: &mut SetAside) -> Result<()> {
    let cutoff = clock::to_sql(clock::now() - ABANDONED_AFTER);
    let (mut time, mut key) = (i64::MIN, (0, 0));
    loop {
        let rows = sqlx::query(select_spins!(
            "WHERE state = 1 AND created_at < $1 AND (created_at, player_id, number) > ($2, $3, $4)
             ORDER BY created_at, player_id, number LIMIT $5"
        ))
        .bind(cutoff)
        .bind(time)
        .bind(key.0)
        .bind(key.1)
        .bind(SPINS_PER_BATCH as i64)
        .fetch_all(slots.db.pool())
        .await?;
        let (mut tried, mut spins) = (Vec::new(), Vec::new());
        for row in &rows {
            time = row.try_get("created_at")?;
            key = (row.try_get("player_id")?, row.try_get("number")?);
            if !set_aside.contains_key(&key) {
                tried.push(key);
                match Spin::from_row(row) {
                    Ok(spin) => spins.push(spin),
                    Err(error) => tracing::error!(?key, %error, "cannot read a pending spin"),
                }
            }
        }
        let finished = slots.settle(&spins).await?;
        let stuck = tried.into_iter().filter(|key| !finished.contains_key(key));
        set_aside.extend(stuck.map(|key| (key, Instant::now())));
        if rows.len() < SPINS_PER_BATCH {
            return Ok(());
        }
    }
}
