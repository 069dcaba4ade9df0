//! Each player's record at poker, counted in the transaction that settles a hand.

use std::collections::BTreeMap;

use croupier_api::accounts::v1::{PokerFacts, PokerStatistics};
use croupier_api::cards::v1::HandRank;
use croupier_game::PlayerId;
use croupier_server::sql::{Transaction, batch};
use prost::Message;
use sqlx::AnyConnection;

type Row = (i64, i64, i64, i64, i64, i64, i64, String);

/// The hands of one transaction, by player.
#[derive(Default)]
pub struct Hands<'a>(BTreeMap<PlayerId, Vec<&'a PokerFacts>>);

impl<'a> Hands<'a> {
    pub fn add(&mut self, player: PlayerId, facts: &'a PokerFacts) {
        self.0.entry(player).or_default().push(facts);
    }

    pub async fn write(&self, tx: &mut Transaction) -> sqlx::Result<()> {
        let row = |(player, hands): (&PlayerId, &Vec<&PokerFacts>)| {
            let count = |test: fn(&PokerFacts) -> bool| hands.iter().filter(|it| test(it)).count();
            let shown = hands.iter().filter_map(|hand| hand.shown_hand.as_ref());
            let best = shown.max_by_key(|rank| rank.strength);
            (
                player.to_i64(),
                hands.len(),
                count(|hand| hand.pot_won > 0),
                count(|hand| hand.entered_pot),
                count(|hand| hand.raised_preflop),
                count(|hand| hand.saw_showdown),
                count(|hand| hand.saw_showdown && hand.pot_won > 0),
                hands.iter().map(|hand| hand.pot_won).max(),
                best.map_or(-1, |rank| i64::from(rank.strength)),
                hex::encode(best.map(Message::encode_to_vec).unwrap_or_default()),
            )
        };
        let rows: Vec<_> = self.0.iter().map(row).collect();
        let columns = "player_id BIGINT, hands BIGINT, won BIGINT, entered BIGINT, raised BIGINT,
                       showdowns BIGINT, showdowns_won BIGINT, pot BIGINT, strength BIGINT, hand TEXT";
        let sql = "INSERT INTO poker_statistics AS s SELECT * FROM {rows} WHERE true
                   ON CONFLICT (player_id) DO UPDATE SET
                       hands = s.hands + excluded.hands,
                       hands_won = s.hands_won + excluded.hands_won,
                       entered_pot = s.entered_pot + excluded.entered_pot,
                       raised_preflop = s.raised_preflop + excluded.raised_preflop,
                       showdowns = s.showdowns + excluded.showdowns,
                       showdowns_won = s.showdowns_won + excluded.showdowns_won,
                       biggest_pot = CASE WHEN excluded.biggest_pot > s.biggest_pot THEN excluded.biggest_pot ELSE s.biggest_pot END,
                       best_hand = CASE WHEN excluded.best_strength > s.best_strength THEN excluded.best_hand ELSE s.best_hand END,
                       best_strength = CASE WHEN excluded.best_strength > s.best_strength THEN excluded.best_strength ELSE s.best_strength END";
        batch::execute(tx, columns, &rows, sql).await
    }
}

pub async fn read(
    connection: &mut AnyConnection,
    player: PlayerId,
) -> sqlx::Result<PokerStatistics> {
    let row: Option<Row> = sqlx::query_as(
        "SELECT hands, hands_won, entered_pot, raised_preflop, showdowns, showdowns_won, biggest_pot, best_hand
         FROM poker_statistics WHERE player_id = $1",
    )
    .bind(player.to_i64())
    .fetch_optional(connection)
    .await?;
    let (hands_played, hands_won, entered, raised, showdowns, showdowns_won, biggest_pot, best) =
        row.unwrap_or_default();
    let share = |count: i64| count as f64 / hands_played.max(1) as f64;
    let best = hex::decode(best).ok().filter(|bytes| !bytes.is_empty());
    Ok(PokerStatistics {
        hands_played,
        hands_won,
        vpip: share(entered),
        pfr: share(raised),
        showdowns,
        showdowns_won,
        biggest_pot,
        best_hand: best.and_then(|bytes| HandRank::decode(&bytes[..]).ok()),
    })
}
