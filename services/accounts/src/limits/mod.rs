//! Limits that players set for themselves. They are kept in the player's row, so the lock that
//! guards a wallet guards them too.

mod calendar;
mod rules;

use std::collections::BTreeMap;
use std::time::Duration;

use croupier_api::accounts::v1::{self as pb, LimitPeriod};
use croupier_game::{PlayerId, Timestamp};
use croupier_server::clock;
use croupier_server::sql::{Database, Transaction, batch};
use sqlx::FromRow;

pub use calendar::{Period, midnight};
pub use rules::Change;

use crate::error::{Error, Result};
use crate::identity::players;
use crate::ledger::Refusal;
use rules::Limits;

/// How long a request's id is remembered.
const REQUEST_MEMORY: Duration = Duration::from_hours(24);

/// A player's limits at one moment, and how much of them is used.
pub struct Allowance {
    now: Timestamp,
    limits: Limits,
    /// The net loss in each of [`Period::ALL`].
    lost: [i64; 3],
}

impl Allowance {
    /// The limits in a player's row, with nothing lost yet.
    pub fn new(stored: &str, now: Timestamp) -> Result<Self> {
        let limits = match stored {
            "" => Limits::default(),
            json => serde_json::from_str(json)
                .map_err(|cause| Error::Internal(format!("stored limits: {cause}")))?,
        };
        Ok(Self {
            now,
            limits: limits.advance_to(now),
            lost: [0; 3],
        })
    }

    /// Whether the player may put `risk` more chips at risk. What they have at tables could all be
    /// lost with no further question to the ledger, so it counts already.
    pub fn check(&self, risk: i64, at_tables: i64) -> Result<(), Refusal> {
        if self.limits.break_end > self.now {
            return Err(Refusal::OnBreak {
                until: self.limits.break_end,
            });
        }
        let remaining = self
            .limits
            .losses
            .iter()
            .map(|(&period, limit)| self.remaining(period, limit.amount, at_tables));
        match remaining.min() {
            Some(remaining) if risk > remaining => Err(Refusal::LossLimit { remaining }),
            _ => Ok(()),
        }
    }

    /// Counts a win or a loss that is being posted.
    pub fn count(&mut self, net: i64) {
        self.lost = self.lost.map(|lost| lost.saturating_sub(net));
    }

    fn remaining(&self, period: Period, amount: i64, at_tables: i64) -> i64 {
        amount
            .saturating_sub(self.lost[period as usize])
            .saturating_sub(at_tables)
            .max(0)
    }

    fn to_proto(&self, at_tables: i64) -> pb::Limits {
        let time = |time| Some(clock::to_proto(time));
        let loss_limits = self
            .limits
            .losses
            .iter()
            .map(|(&period, limit)| pb::LossLimit {
                period: [LimitPeriod::Day, LimitPeriod::Week, LimitPeriod::Month][period as usize]
                    .into(),
                amount: limit.amount,
                lost: self.lost[period as usize],
                remaining: self.remaining(period, limit.amount, at_tables),
                reset_time: time(midnight(period.days(self.now).end)),
                pending: limit.pending.map(|pending| pb::PendingLimit {
                    amount: pending.amount,
                    effective_time: time(pending.at),
                }),
            });
        pb::Limits {
            loss_limits: loss_limits.collect(),
            break_end_time: time(self.limits.break_end)
                .filter(|_| self.limits.break_end > self.now),
            server_time: time(self.now),
        }
    }
}

/// Fills in what has been lost by those who have a loss limit. Nobody else costs a query.
pub async fn read_losses(
    tx: &mut Transaction,
    mut allowances: BTreeMap<PlayerId, &mut Allowance>,
) -> Result<()> {
    allowances.retain(|_, allowance| !allowance.limits.losses.is_empty());
    let Some(now) = allowances.values().next().map(|allowance| allowance.now) else {
        return Ok(());
    };
    let starts = Period::ALL.map(|period| period.days(now).start);
    let rows: Vec<_> = allowances
        .keys()
        .map(|player| (player.to_i64(), starts.into_iter().min()))
        .collect();
    let sql = "SELECT player_id, day, net FROM {rows} JOIN play_days ON player_id = batch.id AND day >= batch.since";
    for row in batch::query(batch::dialect(tx), "id BIGINT, since BIGINT", &rows, sql)
        .fetch_all(&mut **tx)
        .await?
    {
        let (player, day, net): (i64, i64, i64) = FromRow::from_row(&row)?;
        if let Some(allowance) = allowances.get_mut(&PlayerId::from_i64(player)) {
            for (lost, _) in allowance
                .lost
                .iter_mut()
                .zip(starts)
                .filter(|(_, start)| day >= *start)
            {
                *lost = lost.saturating_sub(net);
            }
        }
    }
    Ok(())
}

async fn stored(tx: &mut Transaction, player: PlayerId) -> Result<(Allowance, i64)> {
    let (limits, at_tables): (String, i64) =
        sqlx::query_as("SELECT limits, at_tables FROM players WHERE id = $1")
            .bind(player.to_i64())
            .fetch_optional(&mut **tx)
            .await?
            .ok_or(Error::PlayerNotFound)?;
    Ok((Allowance::new(&limits, clock::now())?, at_tables))
}

pub async fn read(tx: &mut Transaction, player: PlayerId) -> Result<pb::Limits> {
    let (mut allowance, at_tables) = stored(tx, player).await?;
    read_losses(tx, [(player, &mut allowance)].into()).await?;
    Ok(allowance.to_proto(at_tables))
}

pub async fn change(
    db: &Database,
    player: PlayerId,
    change: Change,
    request_id: Option<&str>,
) -> Result<pb::Limits> {
    let mut tx = db.write().await?;
    players::lock(&mut tx, player).await?.active()?;
    if is_new(&mut tx, player, change, request_id).await? {
        let Allowance {
            mut limits, now, ..
        } = stored(&mut tx, player).await?.0;
        limits.apply(change, now);
        sqlx::query("UPDATE players SET limits = $1 WHERE id = $2")
            .bind(serde_json::to_string(&limits).expect("limits are plain data"))
            .bind(player.to_i64())
            .execute(&mut *tx)
            .await?;
    }
    let limits = read(&mut tx, player).await?;
    tx.commit().await?;
    Ok(limits)
}

/// Notes a request, and tells whether this is the first time that it has come.
async fn is_new(
    tx: &mut Transaction,
    player: PlayerId,
    change: Change,
    request_id: Option<&str>,
) -> Result<bool> {
    let Some(request_id) = request_id else {
        return Ok(true);
    };
    let contents = serde_json::to_string(&change).expect("a change is plain data");
    let first: Option<String> = sqlx::query_scalar(
        "SELECT contents FROM limit_requests WHERE player_id = $1 AND request_id = $2",
    )
    .bind(player.to_i64())
    .bind(request_id)
    .fetch_optional(&mut **tx)
    .await?;
    if let Some(first) = first {
        return (first == contents)
            .then_some(false)
            .ok_or(Error::RequestIdReused);
    }
    sqlx::query("INSERT INTO limit_requests VALUES ($1, $2, $3, $4)")
        .bind(player.to_i64())
        .bind(request_id)
        .bind(contents)
        .bind(clock::to_sql(clock::now()))
        .execute(&mut **tx)
        .await?;
    Ok(true)
}

pub async fn prune(db: &Database) -> sqlx::Result<()> {
    let mut tx = db.write().await?;
    sqlx::query("DELETE FROM limit_requests WHERE created_at < $1")
        .bind(clock::to_sql(clock::now() - REQUEST_MEMORY))
        .execute(&mut *tx)
        .await?;
    tx.commit().await
}
