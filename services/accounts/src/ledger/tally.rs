//! Running sums of play, which leaderboards, reports and loss limits read.

use std::collections::BTreeMap;

use croupier_game::{PlayerId, Timestamp};
use croupier_server::clock;
use croupier_server::sql::{Transaction, batch};

use super::journal::add;
use crate::error::Result;
use crate::leaderboard::Period;

/// What a game says of one round, beyond its net.
#[derive(Clone, Copy, Default)]
pub struct Wager {
    pub staked: i64,
    pub expected: Option<f64>,
}

#[derive(Default)]
struct Sums {
    rounds: i64,
    staked: i64,
    net: i64,
    expected: Option<f64>,
}

/// The rounds in one transaction, by player and game.
#[derive(Default)]
pub struct Tally(BTreeMap<(PlayerId, String), Sums>);

impl Tally {
    pub fn add(&mut self, player: PlayerId, game: &str, net: i64, wager: Wager) -> Result<()> {
        let sums = self.0.entry((player, game.to_owned())).or_default();
        sums.rounds += 1;
        sums.staked = add(sums.staked, wager.staked.max(net.saturating_neg()))?;
        sums.net = add(sums.net, net)?;
        if let Some(expected) = wager.expected {
            *sums.expected.get_or_insert_default() += expected;
        }
        Ok(())
    }

    pub async fn write(&self, tx: &mut Transaction, now: Timestamp) -> sqlx::Result<()> {
        let (day, week, now) = (
            Period::Day.index(now),
            Period::Week.index(now),
            clock::to_sql(now),
        );
        let rows: Vec<_> = self
            .0
            .iter()
            .map(|((player, game), sums)| (player.to_i64(), game, day, week, sums.net))
            .collect();
        // A replica whose clock is behind adds to the newer period, rather than bring back the old.
        let sql = "INSERT INTO winnings AS w SELECT player_id, game, day, net, week, net, net FROM {rows} WHERE true
                   ON CONFLICT (player_id, game) DO UPDATE SET
                       day = CASE WHEN excluded.day > w.day THEN excluded.day ELSE w.day END,
                       day_net = excluded.total + CASE WHEN excluded.day > w.day THEN 0 ELSE w.day_net END,
                       week = CASE WHEN excluded.week > w.week THEN excluded.week ELSE w.week END,
                       week_net = excluded.total + CASE WHEN excluded.week > w.week THEN 0 ELSE w.week_net END,
                       total = excluded.total + w.total";
        batch::execute(
            tx,
            "player_id BIGINT, game TEXT, day BIGINT, week BIGINT, net BIGINT",
            &rows,
            sql,
        )
        .await?;

        let rows: Vec<_> = self
            .0
            .iter()
            .map(|((player, game), s)| {
                (
                    player.to_i64(),
                    day,
                    game,
                    s.rounds,
                    s.staked,
                    s.net,
                    s.expected,
                    now,
                )
            })
            .collect();
        let columns =
            "player_id BIGINT, day BIGINT, game TEXT, rounds BIGINT, staked BIGINT, net BIGINT,
                       expected DOUBLE PRECISION, at BIGINT";
        // The time since the last round counts as play if it is at most five minutes.
        let sql = "INSERT INTO play_days AS p SELECT player_id, day, game, rounds, staked, net, expected, 0, at FROM {rows} WHERE true
                   ON CONFLICT (player_id, day, game) DO UPDATE SET
                       rounds = p.rounds + excluded.rounds,
                       staked = p.staked + excluded.staked,
                       net = p.net + excluded.net,
                       expected = COALESCE(p.expected + excluded.expected, p.expected, excluded.expected),
                       played_ms = p.played_ms + CASE WHEN excluded.last_at - p.last_at BETWEEN 0 AND 300000
                                                      THEN excluded.last_at - p.last_at ELSE 0 END,
                       last_at = CASE WHEN excluded.last_at > p.last_at THEN excluded.last_at ELSE p.last_at END";
        batch::execute(tx, columns, &rows, sql).await
    }
}
