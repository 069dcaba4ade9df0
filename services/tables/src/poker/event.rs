//! A hand's events.

use croupier_api::cards;
use croupier_api::tables::v1::{self as pb, event::Kind};
use croupier_fair::Opening;
use croupier_holdem::table::HandEvent;

use super::view;

fn salt(opening: &Opening) -> pb::Salt {
    pb::Salt {
        deal_index: opening.index.into(),
        value: opening.salt.0.into(),
    }
}

pub(crate) fn event(event: HandEvent) -> pb::Event {
    let kind = match event {
        HandEvent::DeckSealed(commitment) => Kind::DeckSealed(pb::DeckSealed {
            commitment: commitment.0.into(),
        }),
        HandEvent::HandStarted(hand) => Kind::HandStarted(view::hand(*hand)),
        HandEvent::Acted {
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
        HandEvent::CardsDealt {
            seat,
            cards,
            openings,
        } => Kind::CardsDealt(pb::CardsDealt {
            seat: seat.0.into(),
            salts: openings.iter().map(salt).collect(),
            cards: cards::encode(cards),
        }),
        HandEvent::BestHandChanged { seat, hand } => Kind::BestHandChanged(pb::BestHandChanged {
            seat: seat.0.into(),
            best_hand: Some(view::rank(hand)),
        }),
        HandEvent::TurnStarted(turn) => Kind::TurnStarted(view::turn(turn)),
        HandEvent::BetReturned {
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
        HandEvent::BetsCollected(pots) => Kind::BetsCollected(pb::Pots {
            pots: view::pots(pots),
        }),
        HandEvent::PotsChanged(pots) => Kind::PotsChanged(pb::Pots {
            pots: view::pots(pots),
        }),
        HandEvent::BoardDealt { street, cards } => Kind::BoardDealt(pb::BoardDealt {
            street: view::street(street),
            cards: cards::encode(cards),
        }),
        HandEvent::CardsShown { seat, cards, hand } => Kind::CardsShown(pb::CardsShown {
            seat: seat.0.into(),
            cards: cards::encode(cards),
            best_hand: Some(view::rank(hand)),
        }),
        HandEvent::CardsMucked { seat } => Kind::CardsMucked(pb::CardsMucked {
            seat: seat.0.into(),
        }),
        HandEvent::PotAwarded {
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
        HandEvent::HandEnded(id, proof, rake) => Kind::HandEnded(pb::HandEnded {
            rake: rake.0,
            hand_id: id.to_string(),
            card_hashes: (proof.iter().flat_map(|proof| &proof.card_hashes))
                .map(|hash| hash.0.into())
                .collect(),
            salts: (proof.iter().flat_map(|proof| &proof.openings))
                .map(salt)
                .collect(),
        }),
        HandEvent::HandCleared => Kind::HandCleared(pb::HandCleared {}),
    };
    pb::Event { kind: Some(kind) }
}
