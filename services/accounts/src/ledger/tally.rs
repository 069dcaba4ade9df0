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
    /// How much higher `expected` would have been with the best decisions.
    pub mistakes_cost: f64,
    pub is_ranked: bool,
    /// The part of the net that came from bots, or went to them.
    pub from_bots: i64,
    /// The round's rake, which is counted with one of its players.
    pub rake: i64,
    /// In a tournament, the entry's place and the size of the field.
    pub place: i32,
    pub entries: i32,
}

#[derive(Default)]
struct Sums {
    rounds: i64,
    staked: i64,
    net: i64,
    expected: Option<f64>,
    mistakes_cost: f64,
    /// `None` if no round was ranked.
    ranked_net: Option<i64>,
    from_bots: i64,
    rake: i64,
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
        sums.from_bots = add(sums.from_bots, wager.from_bots)?;
        sums.rake = add(sums.rake, wager.rake)?;
        if wager.is_ranked {
            sums.ranked_net = Some(add(sums.ranked_net.unwrap_or(0), net)?);
        }
        if let Some(expected) = wager.expected {
            *sums.expected.get_or_insert_default() += expected;
            sums.mistakes_cost += wager.mistakes_cost;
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
            .map(|((player, game), sums)| {
                let (ranked_day, ranked_week, ranked_net) =
                    sums.ranked_net.map_or((0, 0, 0), |net| (day, week, net));
                (
                    player.to_i64(),
                    game,
                    day,
                    week,
                    sums.net,
                    ranked_day,
                    ranked_week,
                    ranked_net,
                    sums.rake,
                )
            })
            .collect();
        // A replica whose clock is behind adds to the newer period, rather than bring back the old.
        let sql = "INSERT INTO winnings AS w
                   SELECT player_id, game, day, net, week, net, net, ranked_day, ranked, ranked_week, ranked, ranked, rake
                   FROM {rows} WHERE true
                   ON CONFLICT (player_id, game) DO UPDATE SET
                       day = CASE WHEN excluded.day > w.day THEN excluded.day ELSE w.day END,
                       day_net = excluded.total + CASE WHEN excluded.day > w.day THEN 0 ELSE w.day_net END,
                       week = CASE WHEN excluded.week > w.week THEN excluded.week ELSE w.week END,
                       week_net = excluded.total + CASE WHEN excluded.week > w.week THEN 0 ELSE w.week_net END,
                       total = excluded.total + w.total,
                       ranked_day = CASE WHEN excluded.ranked_day > w.ranked_day THEN excluded.ranked_day ELSE w.ranked_day END,
                       ranked_day_net = excluded.ranked_total + CASE WHEN excluded.ranked_day > w.ranked_day THEN 0 ELSE w.ranked_day_net END,
                       ranked_week = CASE WHEN excluded.ranked_week > w.ranked_week THEN excluded.ranked_week ELSE w.ranked_week END,
                       ranked_week_net = excluded.ranked_total + CASE WHEN excluded.ranked_week > w.ranked_week THEN 0 ELSE w.ranked_week_net END,
                       ranked_total = excluded.ranked_total + w.ranked_total,
                       rake = excluded.rake + w.rake";
        batch::execute(
            tx,
            "player_id BIGINT, game TEXT, day BIGINT, week BIGINT, net BIGINT,
             ranked_day BIGINT, ranked_week BIGINT, ranked BIGINT, rake BIGINT",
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
                    s.ranked_net,
                    s.from_bots,
                )
            })
            .collect();
        let columns =
            "player_id BIGINT, day BIGINT, game TEXT, rounds BIGINT, staked BIGINT, net BIGINT,
                       expected DOUBLE PRECISION, at BIGINT, ranked BIGINT, from_bots BIGINT";
        // The time since the last round counts as play if it is at most five minutes.
        let sql = "INSERT INTO play_days AS p
                       (player_id, day, game, rounds, staked, net, expected, played_ms, last_at, ranked_net, from_bots)
                   SELECT player_id, day, game, rounds, staked, net, expected, 0, at, ranked, from_bots FROM {rows} WHERE true
                   ON CONFLICT (player_id, day, game) DO UPDATE SET
                       rounds = p.rounds + excluded.rounds,
                       staked = p.staked + excluded.staked,
                       net = p.net + excluded.net,
                       expected = COALESCE(p.expected + excluded.expected, p.expected, excluded.expected),
                       ranked_net = COALESCE(p.ranked_net + excluded.ranked_net, p.ranked_net, excluded.ranked_net),
                       from_bots = p.from_bots + excluded.from_bots,
                       played_ms = p.played_ms + CASE WHEN excluded.last_at - p.last_at BETWEEN 0 AND 300000
                                                      THEN excluded.last_at - p.last_at ELSE 0 END,
                       last_at = CASE WHEN excluded.last_at > p.last_at THEN excluded.last_at ELSE p.last_at END";
        batch::execute(tx, columns, &rows, sql).await?;
        self.write_mistakes(tx, day).await
    }

    /// A statement of its own, so that games without mistakes do no work for them.
    async fn write_mistakes(&self, tx: &mut Transaction, day: i64) -> sqlx::Result<()> {
        let rows: Vec<_> = (self.0.iter())
            .filter(|(_, sums)| sums.mistakes_cost != 0.0)
            .map(|((player, game), sums)| (player.to_i64(), day, game, sums.mistakes_cost))
            .collect();
        let columns = "player_id BIGINT, day BIGINT, game TEXT, cost DOUBLE PRECISION";
        let sql = "UPDATE play_days SET mistakes_cost = COALESCE(mistakes_cost, 0) + batch.cost FROM {rows}
                   WHERE play_days.player_id = batch.player_id AND play_days.day = batch.day AND play_days.game = batch.game";
        batch::execute(tx, columns, &rows, sql).await
    }
}
