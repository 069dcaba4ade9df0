//! What the event feed says of a transfer.

use croupier_api::accounts::v1::EntryKind;
use croupier_api::events::v1::event::Detail;
use croupier_api::events::v1::{ChipsGranted, Event, PlayerResult, RoundSettled};

use super::journal::Leg;
use super::record::{ADMIN_PREFIX, Record};
use crate::events::event;

/// Nothing for a refusal, or for chips that only move between wallets and tables.
pub fn event_of(record: &Record, legs: &[Leg<'_>]) -> Option<Event> {
    let first = legs.first()?;
    if !record.game.is_empty() {
        let result = |leg: &Leg<'_>| {
            let net = leg.wallet_change + leg.stake_change;
            PlayerResult {
                player_id: leg.player.to_string(),
                net,
                staked: leg.wager.staked.max(-net),
                place: leg.wager.place,
                entries: leg.wager.entries,
            }
        };
        let table_id = match super::split_table_id(&record.table_id) {
            (super::TOURNAMENT, _) => "",
            (_, table_id) => table_id,
        };
        let round = RoundSettled {
            game: record.game.clone(),
            round_id: record.reference.clone(),
            table_id: table_id.to_owned(),
            ranked: first.wager.is_ranked,
            results: legs.iter().map(result).collect(),
            house: record.house,
            rake: legs.iter().map(|leg| leg.wager.rake).sum(),
        };
        return Some(event(None, Detail::RoundSettled(round)));
    }
    (record.house != 0).then(|| {
        let request_id = (record.id.strip_prefix(ADMIN_PREFIX))
            .filter(|_| record.kind == EntryKind::Adjustment as i64);
        let granted = ChipsGranted {
            amount: -record.house,
            kind: record.kind as i32,
            request_id: request_id.unwrap_or_default().to_owned(),
        };
        event(Some(first.player), Detail::ChipsGranted(granted))
    })
}
