//! Applies events to a snapshot, as `event.proto` says. It takes no knowledge of poker.

use croupier_api::tables::v1::event::Kind;
use croupier_api::tables::v1::{ActionKind, Event, Hand, HandPlayer, Table};

/// Brings `table`, as the player `viewer_id` sees it, past `event`.
pub fn apply_event(table: &mut Table, viewer_id: &str, event: &Event) {
    let Some(kind) = event.kind.clone() else {
        return;
    };
    let new_stack = match &kind {
        Kind::Acted(acted) => Some((acted.seat, acted.stack)),
        Kind::BetReturned(returned) => Some((returned.seat, returned.stack)),
        Kind::PotAwarded(award) => Some((award.seat, award.stack)),
        _ => None,
    };
    if let Some((number, stack)) = new_stack
        && let Some(seat) = table.seats.iter_mut().find(|seat| seat.seat == number)
    {
        seat.stack = stack;
    }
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
        Kind::WaitingListChanged(change) => table.waiting_list = change.waiting_list,
        Kind::DeckSealed(sealed) => table.next_commitment = sealed.commitment,
        Kind::HandStarted(hand) => table.hand = Some(hand),
        Kind::HandCleared(_) => table.hand = None,
        Kind::HandsVoided(voided) => (table.hand, table.restore_time) = (None, voided.restore_time),
        kind => drop(
            table
                .hand
                .as_mut()
                .and_then(|hand| apply_to_hand(hand, kind)),
        ),
    }
}

/// Adds `new` to a list that is in order of seats, in place of any entry for the same seat.
pub(crate) fn put_by_seat<T>(list: &mut Vec<T>, new: T, seat: impl Fn(&T) -> i32) {
    match list.binary_search_by_key(&seat(&new), &seat) {
        Ok(index) => list[index] = new,
        Err(index) => list.insert(index, new),
    }
}

fn player(hand: &mut Hand, seat: i32) -> Option<&mut HandPlayer> {
    hand.players.iter_mut().find(|player| player.seat == seat)
}

fn apply_to_hand(hand: &mut Hand, kind: Kind) -> Option<()> {
    match kind {
        Kind::Acted(acted) => {
            (hand.turn, hand.total_pot) = (None, acted.total_pot);
            let player = player(hand, acted.seat)?;
            (player.bet, player.all_in, player.last_action) = (acted.bet, acted.all_in, acted.kind);
            player.folded |= acted.kind() == ActionKind::Fold;
        }
        Kind::CardsDealt(dealt) => player(hand, dealt.seat)?.cards = dealt.cards,
        Kind::BestHandChanged(changed) => player(hand, changed.seat)?.best_hand = changed.best_hand,
        Kind::TurnStarted(turn) => hand.turn = Some(turn),
        Kind::BetReturned(returned) => {
            hand.total_pot = returned.total_pot;
            let player = player(hand, returned.seat)?;
            (player.bet, player.all_in) = (returned.bet, false);
        }
        Kind::BetsCollected(collected) => {
            hand.pots = collected.pots;
            hand.players.iter_mut().for_each(|player| player.bet = 0);
        }
        Kind::PotsChanged(changed) => hand.pots = changed.pots,
        Kind::BoardDealt(dealt) => {
            hand.street = dealt.street;
            hand.board.extend(dealt.cards);
            hand.players
                .iter_mut()
                .for_each(|player| player.last_action = 0);
        }
        Kind::CardsShown(shown) => {
            let player = player(hand, shown.seat)?;
            (player.cards, player.best_hand, player.shown) = (shown.cards, shown.best_hand, true);
        }
        Kind::CardsMucked(mucked) => player(hand, mucked.seat)?.folded = true,
        Kind::PotAwarded(award) => player(hand, award.seat)?.won += award.amount,
        Kind::HandEnded(ended) => {
            (hand.ended, hand.total_pot, hand.rake) = (true, 0, ended.rake);
            hand.pots.clear();
            hand.players
                .iter_mut()
                .for_each(|player| player.all_in = false);
        }
        _ => {}
    }
    Some(())
}
