//! What players win from bots, and the operator's daily limit on that.

use std::collections::HashSet;

use croupier_game::PlayerId;
use croupier_server::clock;
use croupier_server::sql::{Transaction, batch};
use sqlx::Row;

use crate::leaderboard::Period;

/// What each of a hand's people won from its bots, or lost to them, given each one's `nets`.
///
/// If the bots lost, the winners share that by what they won. If they won, the losers share it.
pub fn shares(nets: &[i64], bots_net: i64) -> Vec<i64> {
    let weight = |net: i64| match net.signum() == -bots_net.signum() {
        true => i128::from(net).abs(),
        false => 0,
    };
    let total: i128 = nets.iter().map(|&net| weight(net)).sum();
    // The rake may have taken some of what the bots lost.
    let shared = (-i128::from(bots_net)).clamp(-total, total);
    let share = |&net: &i64| (shared * weight(net)).checked_div(total).unwrap_or(0) as i64;
    nets.iter().map(share).collect()
}

/// Those of `players` who have won `limit` or more from bots today.
pub async fn at_limit(
    tx: &mut Transaction,
    players: impl IntoIterator<Item = PlayerId>,
    limit: i64,
) -> sqlx::Result<HashSet<PlayerId>> {
    let ids: Vec<_> = players.into_iter().map(|id| [id.to_i64()]).collect();
    if ids.is_empty() {
        return Ok(HashSet::new());
    }
    let sql =
        "SELECT player_id FROM play_days WHERE player_id IN (SELECT id FROM {rows}) AND day = $2
               GROUP BY player_id HAVING SUM(from_bots) >= $3";
    let rows = batch::query(batch::dialect(tx), "id BIGINT", &ids, sql)
        .bind(Period::Day.index(clock::now()))
        .bind(limit)
        .fetch_all(&mut **tx)
        .await?;
    (rows
        .iter()
        .map(|row| row.try_get(0).map(PlayerId::from_i64)))
    .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_bots_chips_are_shared_out() {
        assert_eq!(shares(&[300, 100, -200], -200), [150, 50, 0]);
        assert_eq!(shares(&[50, -100, -50], 100), [0, -66, -33]);
        assert_eq!(shares(&[70, -70], 0), [0, 0]);
        // The bots lost 100, of which 5 went in rake.
        assert_eq!(shares(&[95], -100), [95]);
        assert_eq!(shares(&[0], -3), [0]);
    }
}
