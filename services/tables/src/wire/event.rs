//! A table's events.

use croupier_api::cards;
use croupier_api::tables::v1::{self as pb, event::Kind};
use croupier_holdem::table::{Event, LeaveReason};

use super::settings::settings;
use super::view;

fn leave_reason(reason: LeaveReason) -> i32 {
    i32::from(match reason {
        LeaveReason::Requested => pb::LeaveReason::Requested,
        LeaveReason::Absent => pb::LeaveReason::Absent,
        LeaveReason::BuyInRefused => pb::LeaveReason::BuyInRefused,
        LeaveReason::Removed => pb::LeaveReason::Removed,
        LeaveReason::GaveWay => pb::LeaveReason::GaveWay,
        LeaveReason::TableClosed => pb::LeaveReason::TableClosed,
        LeaveReason::Recovery => pb::LeaveReason::Recovery,
    })
}

/// One event.
pub fn event(event: Event) -> pb::Event {
    let kind = match event {
        Event::SeatTaken(seat) => Kind::SeatTaken(view::seat(seat)),
        Event::SeatChanged(seat) => Kind::SeatChanged(view::seat(seat)),
        Event::SeatLeft {
            seat,
            player,
            cashed_out,
            reason,
        } => Kind::SeatLeft(pb::SeatLeft {
            seat: seat.0.into(),
            player_id: player.to_string(),
            cashed_out: cashed_out.0,
            reason: leave_reason(reason),
        }),
        Event::ChoicesChanged(choices) => Kind::ChoicesChanged(view::choices(choices)),
        Event::SettingsChanged(new) => Kind::SettingsChanged(settings(&new)),
        Event::MaintenanceChanged(new) => Kind::MaintenanceChanged(pb::MaintenanceChanged {
            maintenance: new.as_deref().map(view::maintenance),
        }),
        Event::DeckSealed(commitment) => Kind::DeckSealed(pb::DeckSealed {
            commitment: commitment.0.into(),
        }),
        Event::HandStarted(hand) => Kind::HandStarted(view::hand(*hand)),
        Event::Acted {
            seat,
            wager,
            amount,
            bet,
            stack,
            total_pot,
            timed_out,
        } => Kind::Acted(pb::Acted {
            seat: seat.0.into(),
            kind: view::wager(wager),
            amount: amount.0,
            bet: bet.0,
            stack: stack.0,
            all_in: !stack.is_positive(),
            total_pot: total_pot.0,
            timed_out,
        }),
        Event::CardsDealt { seat, cards } => Kind::CardsDealt(pb::CardsDealt {
            seat: seat.0.into(),
            cards: cards::encode(cards),
        }),
        Event::BestHandChanged { seat, hand } => Kind::BestHandChanged(pb::BestHandChanged {
            seat: seat.0.into(),
            best_hand: Some(view::rank(hand)),
        }),
        Event::TurnStarted(turn) => Kind::TurnStarted(view::turn(turn)),
        Event::BetReturned {
            seat,
            amount,
            bet,
            stack,
            total_pot,
        } => Kind::BetReturned(pb::BetReturned {
            seat: seat.0.into(),
            amount: amount.0,
            bet: bet.0,
            stack: stack.0,
            total_pot: total_pot.0,
        }),
        Event::BetsCollected(pots) => Kind::BetsCollected(pb::Pots {
            pots: view::pots(pots),
        }),
        Event::PotsChanged(pots) => Kind::PotsChanged(pb::Pots {
            pots: view::pots(pots),
        }),
        Event::BoardDealt { street, cards } => Kind::BoardDealt(pb::BoardDealt {
            street: view::street(street),
            cards: cards::encode(cards),
        }),
        Event::CardsShown { seat, cards, hand } => Kind::CardsShown(pb::CardsShown {
            seat: seat.0.into(),
            cards: cards::encode(cards),
            best_hand: Some(view::rank(hand)),
        }),
        Event::CardsMucked { seat } => Kind::CardsMucked(pb::CardsMucked {
            seat: seat.0.into(),
        }),
        Event::PotAwarded {
            seat,
            pot,
            amount,
            stack,
            hand,
        } => Kind::PotAwarded(pb::PotAwarded {
            seat: seat.0.into(),
            pot: pot as i32,
            amount: amount.0,
            stack: stack.0,
            hand: hand.map(view::rank),
        }),
        Event::HandEnded(id) => Kind::HandEnded(pb::HandEnded {
            hand_id: id.to_string(),
        }),
        Event::HandCleared => Kind::HandCleared(pb::HandCleared {}),
        Event::HandsVoided { hands, at } => Kind::HandsVoided(pb::HandsVoided {
            hand_ids: hands.iter().map(ToString::to_string).collect(),
            restore_time: Some(croupier_server::clock::to_proto(at)),
        }),
        Event::Chat {
            seat,
            player,
            name,
            text,
            ..
        } => Kind::ChatMessage(pb::ChatMessage {
            seat: seat.0.into(),
            player_id: player.to_string(),
            name,
            text,
        }),
    };
    pb::Event { kind: Some(kind) }
}
