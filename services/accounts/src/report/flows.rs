//! Finds pairs of players between whom chips keep flowing one way at poker.
//!
//! The ledger has no index from a hand to its players, as every hand would pay for one. So this
//! reads the latest entries of those who lost and won most, and matches them by hand.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use croupier_api::accounts::v1::{ChipFlow, Player};
use croupier_game::PlayerId;
use croupier_server::clock;
use croupier_server::sql::Database;

use crate::error::Result;
use crate::identity::players;
use crate::leaderboard::Period;
use crate::limits::midnight;

pub const MAX_DAYS: i64 = 30;
/// How many players are read, and how many entries of each.
const LOSERS: (i64, i64) = (200, 500);
const WINNERS: (i64, i64) = (100, 1_000);
const MIN_HANDS: i32 = 3;
/// How many times as much must have gone one way as the other.
const MIN_RATIO: i64 = 4;
const MAX_FLOWS: usize = 100;

/// A hand, with the results of the players whose entries were read.
struct Hand {
    id: String,
    at: i64,
    nets: Vec<(i64, i64)>,
}

/// What one player lost to another.
#[derive(Clone, Default)]
struct Losses {
    chips: i64,
    hands: i32,
    /// The chips and the id of the largest hand.
    largest: (i64, String),
    last_at: i64,
}

pub async fn find(db: &Database, days: i64) -> Result<Vec<ChipFlow>> {
    let first_day = Period::Day.index(clock::now()) + 1 - days;
    let losses = losses(read_hands(db, first_day).await?);
    let mut pairs = Vec::new();
    for (&(loser, winner), out) in &losses {
        let back = losses.get(&(winner, loser)).cloned().unwrap_or_default();
        // One big pot is ordinary poker, so the largest does not count.
        let is_one_way = out.chips - out.largest.0 >= back.chips.saturating_mul(MIN_RATIO);
        if out.hands >= MIN_HANDS && is_one_way {
            pairs.push((loser, winner, out, back));
        }
    }
    pairs.sort_by_key(|(_, _, out, back)| Reverse(out.chips - back.chips));
    pairs.truncate(MAX_FLOWS);

    let mut flows = Vec::new();
    for (loser, winner, out, back) in pairs {
        flows.push(ChipFlow {
            loser: Some(player(db, loser).await?),
            winner: Some(player(db, winner).await?),
            chips: out.chips,
            hands: out.hands,
            chips_back: back.chips,
            hands_back: back.hands,
            largest_hand_id: out.largest.1.clone(),
            last_hand_time: Some(clock::to_proto(clock::from_sql(out.last_at))),
        });
    }
    Ok(flows)
}

async fn player(db: &Database, id: i64) -> Result<Player> {
    let account = players::read(db, PlayerId::from_i64(id)).await?;
    Ok(account.to_proto())
}

/// The players to read, each with how many of their entries.
async fn candidates(db: &Database, first_day: i64) -> sqlx::Result<BTreeMap<i64, i64>> {
    let sql = "SELECT player_id FROM play_days WHERE day >= $1 AND game = 'holdem'
               GROUP BY player_id ORDER BY SUM(net - from_bots) * CAST($2 AS BIGINT), player_id LIMIT $3";
    let mut candidates = BTreeMap::new();
    for (order, (players, entries)) in [(1_i64, LOSERS), (-1, WINNERS)] {
        let select = sqlx::query_scalar(sql).bind(first_day).bind(order);
        let ids: Vec<i64> = select.bind(players).fetch_all(db.pool()).await?;
        candidates.extend(ids.into_iter().map(|id| (id, entries)));
    }
    Ok(candidates)
}

async fn read_hands(db: &Database, first_day: i64) -> sqlx::Result<Vec<Hand>> {
    let sql = "SELECT transfer_id, reference, created_at, stake_change
               FROM entries JOIN transfers ON transfers.id = transfer_id
               WHERE player_id = $1 AND number > (SELECT last_entry - $2 FROM players WHERE id = $1)
                   AND stake_change <> 0 AND game = 'holdem' AND created_at >= $3";
    let (since, mut hands) = (clock::to_sql(midnight(first_day)), HashMap::new());
    for (player, entries) in candidates(db, first_day).await? {
        let select = sqlx::query_as(sql).bind(player).bind(entries).bind(since);
        let rows: Vec<(String, String, i64, i64)> = select.fetch_all(db.pool()).await?;
        for (transfer_id, id, at, net) in rows {
            let nets = Vec::new();
            let hand = hands.entry(transfer_id).or_insert(Hand { id, at, nets });
            hand.nets.push((player, net));
        }
    }
    Ok(hands.into_values().collect())
}

/// By loser and winner.
fn losses(hands: Vec<Hand>) -> BTreeMap<(i64, i64), Losses> {
    let mut losses = BTreeMap::<_, Losses>::new();
    for hand in hands {
        for &(loser, lost) in hand.nets.iter().filter(|(_, net)| *net < 0) {
            for &(winner, won) in hand.nets.iter().filter(|(_, net)| *net > 0) {
                let chips = won.min(lost.saturating_neg());
                let sum = losses.entry((loser, winner)).or_default();
                sum.chips = sum.chips.saturating_add(chips);
                sum.hands += 1;
                sum.last_at = sum.last_at.max(hand.at);
                if (chips, &hand.id) > (sum.largest.0, &sum.largest.1) {
                    sum.largest = (chips, hand.id.clone());
                }
            }
        }
    }
    losses
}
