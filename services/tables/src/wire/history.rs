//! Finished hands, as one viewer saw them.

use croupier_api::cards;
use croupier_api::tables::v1 as pb;
use croupier_fair::{Opening, Proof};
use croupier_game::PlayerId;
use croupier_holdem::table::{Dealt, HandRecord};
use croupier_phh::Export;
use croupier_server::clock;

use crate::poker::event::event;
use crate::poker::view;

type Archived = croupier_table_host::Archived<HandRecord>;

pub(crate) fn hand_summary(
    Archived { table_id, record }: &Archived,
    viewer: PlayerId,
) -> pb::HandSummary {
    pb::HandSummary {
        hand_id: record.id().to_string(),
        table_id: table_id.clone(),
        table_name: record.table_name.clone(),
        number: record.number.cast_signed(),
        start_time: Some(clock::to_proto(record.started_at)),
        cards: cards::encode(record.cards_of(viewer).into_iter().flatten()),
        board: cards::encode(record.board()),
        net: record
            .position_of(viewer)
            .map_or(0, |position| record.net(position).0),
        scripted: record.is_scripted(),
        rake: record.rake().0,
        tournament_id: record.tournament.clone().unwrap_or_default(),
    }
}

pub(crate) fn phh(Archived { table_id, record }: &Archived, viewer: PlayerId) -> String {
    let players = record.players.iter();
    let text = croupier_phh::export(&Export {
        history: &record.history(viewer),
        players: &players
            .clone()
            .map(|dealt| dealt.name.clone())
            .collect::<Vec<_>>(),
        seats: &players.map(|dealt| dealt.seat.0).collect::<Vec<_>>(),
        table: table_id,
        hand: record.number,
        time: record.started_at,
        proof: record.proof(viewer).as_ref(),
    });
    if record.is_scripted() {
        text + croupier_phh::SCRIPTED_MARK
    } else {
        text
    }
}

fn proof(proof: &Proof) -> pb::Proof {
    let opening = |opening: &Opening| pb::Opening {
        deal_index: opening.index.into(),
        card: Some(opening.card.into()),
        salt: opening.salt.0.into(),
    };
    pb::Proof {
        commitment: proof.commitment.0.into(),
        card_hashes: proof.card_hashes.iter().map(|hash| hash.0.into()).collect(),
        entropy: view::entropy(&proof.entropy),
        openings: proof.openings.iter().map(opening).collect(),
    }
}

pub(crate) fn hand_record(hand: &Archived, viewer: PlayerId) -> pb::HandRecord {
    let record = &hand.record;
    let seat = |(position, dealt): (usize, &Dealt)| pb::Seat {
        seat: dealt.seat.0.into(),
        player_id: dealt.player.to_string(),
        name: dealt.name.clone(),
        bot: dealt.player.is_bot(),
        stack: record.starting_stack(position).0,
        status: pb::SeatStatus::Playing.into(),
        ..pb::Seat::default()
    };
    pb::HandRecord {
        summary: Some(hand_summary(hand, viewer)),
        seats: record.players.iter().enumerate().map(seat).collect(),
        events: record.events(viewer).into_iter().map(event).collect(),
        proof: record.proof(viewer).as_ref().map(proof),
        phh: phh(hand, viewer),
    }
}
