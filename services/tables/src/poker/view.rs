//! A viewer's picture of a table.

use croupier_api::cards::{self, v1::HandRank};
use croupier_api::tables::v1 as pb;
use croupier_fair::Entropy;
use croupier_holdem::hand::{BlindKind, Deed, MadeHand, Rake, Street};
use croupier_holdem::table::{
    AdvanceAction, HandChoices, HandView, HoldemView, Limit, PlayerView, PotView, Settings,
    Standing, Turn, Wager,
};
use croupier_server::clock;

use super::bots::{level_number, style_number};

pub(crate) fn table(common: pb::Table, view: HoldemView) -> pb::Table {
    pb::Table {
        hand: view.hand.map(hand),
        next_commitment: view.next_commitment.0.into(),
        ..common
    }
}

pub(super) fn describe_settings(settings: &Settings, described: &mut pb::Settings) {
    let structure = match settings.limit {
        Limit::NoLimit => pb::Structure::NoLimit,
        Limit::PotLimit => pb::Structure::PotLimit,
        Limit::FixedLimit => pb::Structure::FixedLimit,
    };
    let pacing = pb::Pacing {
        turn_timeout: settings.pacing.turn_timeout.try_into().ok(),
        bot_delay: settings.pacing.bot_delay.try_into().ok(),
        run_out_pause: settings.pacing.run_out_pause.try_into().ok(),
        ..described.pacing.unwrap_or_default()
    };
    *described = pb::Settings {
        name: settings.name.clone(),
        structure: structure.into(),
        small_blind: settings.small_blind.0,
        big_blind: settings.big_blind.0,
        ante: settings.ante.0,
        big_blind_ante: settings.big_blind_ante,
        allow_straddle: settings.allow_straddle,
        bot_count: settings.bot_count.into(),
        bot_level: level_number(Some(settings.bot_level)),
        bot_style: style_number(settings.bot_style),
        allow_hints: settings.allow_hints,
        invite_only: settings.invite_only,
        pacing: Some(pacing),
        rake: settings.rake.map(rake),
        tournament: settings.tournament.as_ref().map(|table| {
            Box::new(pb::TournamentTable {
                tournament_id: table.tournament.clone(),
                number: table.number.cast_signed(),
                level: table.level.cast_signed(),
            })
        }),
        ..std::mem::take(described)
    };
}

pub(crate) fn rake(rake: Rake) -> pb::Rake {
    pb::Rake {
        basis_points: rake.basis_points.into(),
        cap: rake.cap.unwrap_or_default().0,
        no_flop_no_drop: rake.no_flop_no_drop,
    }
}

pub(super) fn describe_seat(standing: &Standing, seat: &mut pb::Seat) {
    seat.bot_level = level_number(standing.bot.map(|bot| bot.level));
    seat.bot_style = style_number(standing.bot.map(|bot| bot.style));
}

pub(super) fn describe_choices(chosen: HandChoices, choices: &mut pb::Choices) {
    use pb::advance_action::Kind;
    let kind = chosen.advance_action.map(|action| match action {
        AdvanceAction::CheckOrFold => Kind::CheckOrFold(true),
        AdvanceAction::CallUpTo(most) => Kind::CallUpTo(most.0),
    });
    choices.wait_for_big_blind = chosen.wait_for_big_blind;
    choices.straddle = chosen.straddle;
    choices.advance_action = kind.map(|kind| pb::AdvanceAction { kind: Some(kind) });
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
        rake: hand.rake.0,
    }
}

pub(crate) fn entropy(entropy: &Entropy) -> Vec<pb::Entropy> {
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

pub(crate) fn street(street: Street) -> i32 {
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
        deadline: Some(clock::to_proto(turn.clock.deadline)),
        time_bank_deadline: Some(clock::to_proto(turn.clock.time_bank_deadline)),
    }
}
