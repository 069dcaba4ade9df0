//! The figures of the operators' overview.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use croupier_api::accounts::v1::{DailyTake, GetOverviewResponse, PlayerState, Stake, StuckStake};
use croupier_game::{PlayerId, Timestamp};
use croupier_server::clock;
use croupier_server::sql::Database;
use parking_lot::Mutex;

use super::reused::Reused;
use crate::error::Result;
use crate::leaderboard::Period;
use crate::limits::midnight;

pub const MAX_DAYS: i64 = 90;
/// Someone who has played within this time counts as online.
const RECENT_PLAY: Duration = Duration::from_mins(5);
/// A stake that is unused for this long counts as stuck.
const STUCK_AFTER: Duration = Duration::from_hours(6);
const MAX_STUCK_STAKES: usize = 100;

/// The takes of each day that is over, which are summed only once.
type PastDays = Arc<Mutex<BTreeMap<i64, Vec<DailyTake>>>>;

#[derive(Default)]
pub struct Overview {
    latest: Reused<GetOverviewResponse>,
    past_days: PastDays,
}

impl Overview {
    pub async fn read(&self, db: &Database, days: i64) -> Result<GetOverviewResponse> {
        let sum = sum(db.clone(), Arc::clone(&self.past_days));
        let mut overview = self.latest.or_else(sum).await?;
        let today = Period::Day.index(clock::from_proto(overview.compute_time.unwrap_or_default()));
        let start = midnight(today + 1 - days);
        (overview.takes).retain(|it| clock::from_proto(it.start_time.unwrap_or_default()) >= start);
        Ok(overview)
    }
}

fn millis_ago(now: Timestamp, time: Duration) -> i64 {
    clock::to_sql(now) - time.as_millis() as i64
}

async fn sum(db: Database, past_days: PastDays) -> Result<GetOverviewResponse> {
    let now = clock::now();
    let sql = "SELECT COUNT(*) FILTER (WHERE state <> $1),
                      CAST(COALESCE(SUM(wallet) FILTER (WHERE wallet > 0), 0) AS BIGINT),
                      CAST(COALESCE(SUM(at_tables), 0) AS BIGINT),
                      CAST(COALESCE(-SUM(wallet) FILTER (WHERE wallet < 0), 0) AS BIGINT)
               FROM players";
    let select = sqlx::query_as(sql).bind(PlayerState::Deleted as i64);
    let (players, chips_in_wallets, chips_at_tables, chips_owed) =
        select.fetch_one(db.pool()).await?;
    let mut stuck_stakes = stuck_stakes(&db, now).await?;
    let stuck_stake_count = stuck_stakes.len() as i32;
    stuck_stakes.truncate(MAX_STUCK_STAKES);
    Ok(GetOverviewResponse {
        players_online: players_online(&db, now).await?,
        players,
        chips_in_wallets,
        chips_at_tables,
        chips_owed,
        takes: takes(&db, Period::Day.index(now), &past_days).await?,
        stuck_stakes,
        stuck_stake_count,
        compute_time: Some(clock::to_proto(now)),
    })
}

async fn players_online(db: &Database, now: Timestamp) -> sqlx::Result<i64> {
    let since = millis_ago(now, RECENT_PLAY);
    let sql = "SELECT COUNT(*) FROM (
                   SELECT player_id FROM online_players JOIN online_leases ON id = lease_id WHERE expires_at > $1
                   UNION SELECT player_id FROM stakes WHERE open = 1 AND table_id NOT LIKE 'tournament:%'
                   UNION SELECT player_id FROM play_days WHERE day >= $2 AND last_at >= $3
               ) AS online";
    let select = sqlx::query_scalar(sql).bind(clock::to_sql(now));
    let select = select.bind(Period::Day.index(clock::from_sql(since)));
    select.bind(since).fetch_one(db.pool()).await
}

/// The house has no row of its own, so its take is what players have lost.
async fn takes(db: &Database, today: i64, past_days: &PastDays) -> sqlx::Result<Vec<DailyTake>> {
    let sql = "SELECT game, CAST(-SUM(net) AS BIGINT), CAST(SUM(staked) AS BIGINT),
                      CAST(SUM(rounds) AS BIGINT), COUNT(*)
               FROM play_days WHERE day = $1 GROUP BY game ORDER BY game";
    let (first_day, mut takes) = (today + 1 - MAX_DAYS, Vec::new());
    past_days.lock().retain(|day, _| *day >= first_day);
    for day in first_day..=today {
        let known = past_days.lock().get(&day).cloned();
        if let Some(known) = known {
            takes.extend(known);
            continue;
        }
        let rows = sqlx::query_as(sql).bind(day).fetch_all(db.pool()).await?;
        let take = |(game, take, staked, rounds, players)| DailyTake {
            start_time: Some(clock::to_proto(midnight(day))),
            game,
            take,
            staked,
            rounds,
            players,
        };
        let summed: Vec<_> = rows.into_iter().map(take).collect();
        // Just after midnight, a replica may still add to yesterday.
        if day < today - 1 {
            past_days.lock().insert(day, summed.clone());
        }
        takes.extend(summed);
    }
    Ok(takes)
}

/// No index leads from a stake to its entries. Its last one is nearly always among its owner's last
/// few, so the search starts there, and widens only if it must.
async fn stuck_stakes(db: &Database, now: Timestamp) -> sqlx::Result<Vec<StuckStake>> {
    let sql = "SELECT id, table_id, player_id, balance, funded, evicted, used_at FROM (
                   SELECT s.*, COALESCE((
                       SELECT t.created_at FROM entries AS e JOIN transfers AS t ON t.id = e.transfer_id
                       WHERE e.player_id = p.id AND e.number = COALESCE(
                           (SELECT MAX(number) FROM entries WHERE player_id = p.id AND stake_id = s.id AND number > p.last_entry - 4),
                           (SELECT MAX(number) FROM entries WHERE player_id = p.id AND stake_id = s.id AND number > p.last_entry - 200),
                           (SELECT MAX(number) FROM entries WHERE player_id = p.id AND stake_id = s.id))
                   ), 0) AS used_at
                   FROM stakes AS s JOIN players AS p ON p.id = s.player_id
                   WHERE s.open = 1 AND s.table_id NOT LIKE 'tournament:%'
               ) AS open_stakes
               WHERE evicted = 1 OR used_at < $1 ORDER BY used_at, id";
    let select = sqlx::query_as(sql).bind(millis_ago(now, STUCK_AFTER));
    let rows: Vec<(String, String, i64, i64, i64, i64, i64)> = select.fetch_all(db.pool()).await?;
    let stuck = rows.into_iter().map(|row| {
        let (stake_id, table_id, player, balance, funded, evicted, used_at) = row;
        StuckStake {
            stake: Some(Stake {
                stake_id,
                table_id,
                player_id: PlayerId::from_i64(player).to_string(),
                balance,
                funded,
            }),
            last_use_time: Some(clock::to_proto(clock::from_sql(used_at))),
            owner_closed: evicted == 1,
        }
    });
    Ok(stuck.collect())
}
