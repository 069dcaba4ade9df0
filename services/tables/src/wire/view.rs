//! A viewer's picture of a table.

use croupier_api::cards::{self, v1::HandRank};
use croupier_api::tables::v1 as pb;
use croupier_fair::Entropy;
use croupier_holdem::hand::{BlindKind, Deed, MadeHand, Street};
use croupier_holdem::table::{
    AdvanceAction, Choices, HandView, Maintenance, PlayerView, PotView, SeatStatus, SeatView,
    Table, Turn, View, Wager,
};
use croupier_rooms::RoomId;
use croupier_server::clock;

use super::bots::{level_number, style_number};
use super::settings::settings;

/// A snapshot.
pub fn table(id: &RoomId, view: View) -> pb::Table {
    pb::Table {
        table_id: id.to_string(),
        settings: Some(settings(&view.settings)),
        host_id: view.host.map(|host| host.to_string()).unwrap_or_default(),
        seats: view.seats.into_iter().map(seat).collect(),
        hand: view.hand.map(hand),
        next_commitment: view.next_commitment.0.into(),
        choices: view.choices.map(choices),
        restore_time: view.restored_at.map(clock::to_proto),
        maintenance: view.maintenance.as_deref().map(maintenance),
        waiting_list: Vec::new(),
    }
}

pub(crate) fn maintenance(maintenance: &Maintenance) -> pb::Maintenance {
    pb::Maintenance {
        message: maintenance.message.clone(),
        end_time: maintenance.ends_at.map(clock::to_proto),
    }
}

pub(crate) fn summary(id: &RoomId, table: &Table) -> pb::TableSummary {
    pb::TableSummary {
        table_id: id.to_string(),
        settings: Some(settings(table.settings())),
        house: table.host().is_none(),
        people: table.people() as i32,
        bots: table.bots() as i32,
        colluding_bots: table.settings().has_colluding_bots(),
        free_seats: table.free_seats() as i32,
        maintenance: table.maintenance().map(maintenance),
        waiting: 0,
    }
}

pub(crate) fn seat(seat: SeatView) -> pb::Seat {
    let status = match seat.status {
        SeatStatus::Reserved => pb::SeatStatus::Reserved,
        SeatStatus::Waiting => pb::SeatStatus::Waiting,
        SeatStatus::Playing => pb::SeatStatus::Playing,
        SeatStatus::SittingOut => pb::SeatStatus::SittingOut,
        SeatStatus::TimedOut => pb::SeatStatus::TimedOut,
        SeatStatus::Busted => pb::SeatStatus::Busted,
    };
    pb::Seat {
        seat: seat.number.0.into(),
        player_id: seat.player.to_string(),
        name: seat.name,
        profile: (!seat.profile.is_empty())
            .then(|| prost::Message::decode(&seat.profile[..]).ok())
            .flatten(),
        bot: seat.player.is_bot(),
        bot_level: level_number(seat.bot.map(|bot| bot.level)),
        bot_style: style_number(seat.bot.map(|bot| bot.style)),
        stack: seat.stack.0,
        pending_chips: seat.pending_chips.0,
        status: status.into(),
        disconnected: seat.disconnected,
        leaving: seat.leaving,
        time_bank: seat.time_bank.try_into().ok(),
    }
}

pub(super) fn choices(choices: Choices) -> pb::Choices {
    use pb::advance_action::Kind;
    let kind = choices.advance_action.map(|action| match action {
        AdvanceAction::CheckOrFold => Kind::CheckOrFold(true),
        AdvanceAction::CallUpTo(most) => Kind::CallUpTo(most.0),
    });
    pb::Choices {
        wait_for_big_blind: choices.wait_for_big_blind,
        straddle: choices.straddle,
        auto_top_up: None,
        advance_action: kind.map(|kind| pb::AdvanceAction { kind: Some(kind) }),
    }
}

pub(super) fn hand(hand: HandView) -> pb::Hand {
    pb::Hand {
        hand_id: hand.id.to_string(),
        number: hand.number.cast_signed(),
        commitment: hand.commitment.0.into(),
        entropy: entropy(&hand.entropy),
        button_seat: hand.button.0.into(),
        players: hand.players.into_iter().map(player).collect(),
        street: street(hand.street),
        board: cards::encode(hand.board),
        pots: pots(hand.pots),
        total_pot: hand.total_pot.0,
        turn: hand.turn.map(turn),
        ended: hand.ended,
        scripted: hand.scripted,
    }
}

pub(super) fn entropy(entropy: &Entropy) -> Vec<pb::Entropy> {
    let given = entropy.contributions().iter();
    given
        .map(|given| pb::Entropy {
            seat: given.seat.into(),
            value: given.bytes.clone(),
        })
        .collect()
}

fn player(player: PlayerView) -> pb::HandPlayer {
    pb::HandPlayer {
        seat: player.seat.0.into(),
        player_id: player.player.to_string(),
        bet: player.bet.0,
        folded: player.folded,
        all_in: player.all_in,
        last_action: player.last_wager.map(wager).unwrap_or_default(),
        cards: cards::encode(player.cards.into_iter().flatten()),
        shown: player.shown,
        best_hand: player.best_hand.map(rank),
        won: player.won.0,
    }
}

pub(super) fn rank(hand: MadeHand) -> HandRank {
    HandRank::new(hand.strength, hand.cards)
}

pub(super) fn pots(pots: Vec<PotView>) -> Vec<pb::Pot> {
    let pot = |pot: PotView| pb::Pot {
        amount: pot.amount.0,
        seats: pot.seats.iter().map(|seat| seat.0.into()).collect(),
    };
    pots.into_iter().map(pot).collect()
}

pub(super) fn street(street: Street) -> i32 {
    i32::from(match street {
        Street::Preflop => pb::Street::Preflop,
        Street::Flop => pb::Street::Flop,
        Street::Turn => pb::Street::Turn,
        Street::River => pb::Street::River,
    })
}

pub(super) fn wager(wager: Wager) -> i32 {
    use pb::ActionKind as Kind;
    i32::from(match wager {
        Wager::Ante => Kind::Ante,
        Wager::Blind(BlindKind::Small) => Kind::SmallBlind,
        Wager::Blind(BlindKind::Big) => Kind::BigBlind,
        Wager::Blind(BlindKind::Straddle) => Kind::Straddle,
        Wager::Blind(BlindKind::Post) => Kind::Post,
        Wager::Chosen(Deed::Fold) => Kind::Fold,
        Wager::Chosen(Deed::Check) => Kind::Check,
        Wager::Chosen(Deed::Call) => Kind::Call,
        Wager::Chosen(Deed::Bet) => Kind::Bet,
        Wager::Chosen(Deed::Raise) => Kind::Raise,
    })
}

pub(crate) fn turn(turn: Turn) -> pb::Turn {
    use pb::ActionKind as Kind;
    let legal = turn.legal;
    let offered = [
        Some(Kind::Fold),
        Some(legal.call.map_or(Kind::Check, |_| Kind::Call)),
        legal.raise.map(|_| {
            if turn.may_open {
                Kind::Bet
            } else {
                Kind::Raise
            }
        }),
        turn.may_go_all_in.then_some(Kind::AllIn),
    ];
    pb::Turn {
        turn_id: turn.id.cast_signed(),
        seat: turn.seat.0.into(),
        legal_actions: offered.into_iter().flatten().map(i32::from).collect(),
        call_amount: legal.call.unwrap_or_default().0,
        min_amount: legal.raise.map_or(0, |range| range.min.0),
        max_amount: legal.raise.map_or(0, |range| range.max.0),
        deadline: Some(clock::to_proto(turn.deadline)),
        time_bank_deadline: Some(clock::to_proto(turn.time_bank_deadline)),
    }
}
