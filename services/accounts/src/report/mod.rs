//! What gambling has cost a player, and the sums that operators read.

pub mod flows;
pub mod house;
pub mod overview;
mod reused;

use std::time::Duration;

use croupier_api::accounts::v1::{BalancePoint, GameReport, GetReportResponse};
use croupier_game::PlayerId;
use croupier_server::clock;
use croupier_server::sql::{Transaction, batch};
use sqlx::FromRow;

use crate::error::Result;
use crate::identity::players;
use crate::leaderboard::Period;
use crate::limits::midnight;

const MAX_POINTS: i64 = 200;

/// The play of one game, or of several.
#[derive(Clone, Copy, Default)]
struct Sums {
    rounds: i64,
    staked: i64,
    net: i64,
    /// `None` unless the odds of every game in it are known.
    expected: Option<f64>,
    mistakes_cost: f64,
    played_ms: i64,
}

impl Sums {
    fn plus(self, other: Self) -> Self {
        Self {
            rounds: self.rounds + other.rounds,
            staked: self.staked.saturating_add(other.staked),
            net: self.net.saturating_add(other.net),
            expected: self.expected.zip(other.expected).map(|(a, b)| a + b),
            mistakes_cost: self.mistakes_cost + other.mistakes_cost,
            played_ms: self.played_ms + other.played_ms,
        }
    }

    fn report(self, game: String) -> GameReport {
        let played = Duration::from_millis(self.played_ms.cast_unsigned());
        GameReport {
            game,
            rounds: self.rounds,
            time_played: played.try_into().ok(),
            staked: self.staked,
            won: self.staked.saturating_add(self.net),
            net: self.net,
            expected_net: self.expected,
            // Negating zero would give -0.
            odds_cost: (self.expected).map(|expected| 0.0 - expected - self.mistakes_cost),
            mistakes_cost: self.expected.and(Some(self.mistakes_cost)),
            luck: self.expected.map(|expected| self.net as f64 - expected),
        }
    }
}

/// The report on the last `days`, or on all time.
pub async fn read(
    tx: &mut Transaction,
    player: PlayerId,
    days: Option<i64>,
) -> Result<GetReportResponse> {
    let first_day = days.map_or(0, |days| Period::Day.index(clock::now()) + 1 - days);
    let sql = "SELECT CAST(SUM(rounds) AS BIGINT), CAST(SUM(staked) AS BIGINT), CAST(SUM(net) AS BIGINT), SUM(expected),
                      SUM(mistakes_cost), CAST(SUM(played_ms) AS BIGINT), game
               FROM play_days WHERE player_id = $1 AND day >= $2 GROUP BY game ORDER BY game";
    let rows = sqlx::query(sql)
        .bind(player.to_i64())
        .bind(first_day)
        .fetch_all(&mut **tx)
        .await?;
    let (mut games, mut all) = (Vec::new(), Vec::new());
    for row in rows {
        let (rounds, staked, net, expected, mistakes, played_ms, game) = FromRow::from_row(&row)?;
        let sums = Sums {
            rounds,
            staked,
            net,
            expected,
            mistakes_cost: Option::unwrap_or_default(mistakes),
            played_ms,
        };
        games.push(sums.report(game));
        all.push(sums);
    }
    let total = all.into_iter().reduce(Sums::plus).unwrap_or_default();
    Ok(GetReportResponse {
        games,
        total: Some(total.report(String::new())),
        balances: balances(tx, player, clock::to_sql(midnight(first_day))).await?,
    })
}

/// Entries are numbered without gaps, so a long statement costs hardly more to sample than a short one.
async fn balances(tx: &mut Transaction, player: PlayerId, since: i64) -> Result<Vec<BalancePoint>> {
    let last = players::get(tx, player).await?.last_entry;
    // Bisects for the last entry before the period, or else the first of all.
    let (mut first, mut high) = (1, if since > 0 { last } else { 1 });
    while first < high {
        let middle = first + (high - first + 1) / 2;
        match points(tx, player, [middle]).await?.first() {
            Some(&(at, _)) if at < since => first = middle,
            _ => high = middle - 1,
        }
    }
    let count = (last - first + 1).min(MAX_POINTS);
    let numbers = (0..count).map(|step| first + (last - first) * step / (count - 1).max(1));
    let point = |(at, net_worth)| BalancePoint {
        time: Some(clock::to_proto(clock::from_sql(at))),
        net_worth,
    };
    Ok(points(tx, player, numbers)
        .await?
        .into_iter()
        .map(point)
        .collect())
}

/// The time of each of these entries, and the net worth after it.
async fn points(
    tx: &mut Transaction,
    player: PlayerId,
    numbers: impl IntoIterator<Item = i64>,
) -> sqlx::Result<Vec<(i64, i64)>> {
    let keys: Vec<_> = numbers
        .into_iter()
        .map(|number| (player.to_i64(), number))
        .collect();
    let sql = "SELECT created_at, wallet + at_tables FROM entries JOIN transfers ON transfers.id = transfer_id
               WHERE (player_id, number) IN (SELECT * FROM {rows}) ORDER BY number";
    let rows = batch::query(
        batch::dialect(tx),
        "player BIGINT, entry BIGINT",
        &keys,
        sql,
    )
    .fetch_all(&mut **tx)
    .await?;
    rows.iter().map(FromRow::from_row).collect()
}
