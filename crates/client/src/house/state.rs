//! Applies events to a snapshot, as `house/v1/table.proto` says. It holds no game rules.

use croupier_api::house::v1::event::Kind;
use croupier_api::house::v1::table::Round;
use croupier_api::house::v1::{Event, Table};

use crate::state::put_by_seat;

/// Brings `table`, as the player `viewer_id` sees it, past `event`.
pub fn apply_event(table: &mut Table, viewer_id: &str, event: &Event) {
    let Some(kind) = event.kind.clone() else {
        return;
    };
    match kind {
        Kind::SeatTaken(new) | Kind::SeatChanged(new) => {
            put_by_seat(&mut table.seats, new, |seat| seat.seat);
        }
        Kind::SeatLeft(left) => {
            table.seats.retain(|seat| seat.seat != left.seat);
            table.choices.take_if(|_| left.player_id == viewer_id);
        }
        Kind::ChoicesChanged(choices) => table.choices = Some(choices),
        Kind::SettingsChanged(settings) => table.settings = Some(settings),
        Kind::MaintenanceChanged(change) => table.maintenance = change.maintenance,
        Kind::RoundsVoided(voided) => {
            (table.round, table.restore_time) = (None, voided.restore_time);
        }
        Kind::BlackjackChanged(round) => table.round = Some(Round::Blackjack(round)),
        Kind::RouletteChanged(round) => table.round = Some(Round::Roulette(round)),
        Kind::BetsChanged(change) => {
            if let (Some(Round::Roulette(round)), Some(bettor)) = (&mut table.round, change.bettor)
            {
                round.close_time = change.close_time;
                put_by_seat(&mut round.bettors, bettor, |bettor| bettor.seat);
                round.bettors.retain(|bettor| !bettor.bets.is_empty());
            }
        }
        Kind::RoundCleared(_) => table.round = None,
        Kind::ChatMessage(_) | Kind::EmoteSent(_) => {}
    }
}
