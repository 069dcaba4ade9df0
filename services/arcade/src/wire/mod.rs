//! Converts between the games' types and protobuf. This file has what is the same in every game.

mod grid;
mod reflex;
mod request;

use std::time::Duration;

use croupier_api::arcade::v1::event::Kind;
use croupier_api::arcade::v1::{self as pb, game, r#match};
use croupier_game::matches::{
    Contest, EndReason, Event, Match, Outcome, Party, Phase, Seat, Verdict,
};
use croupier_game::turns::Level;
use croupier_game::{Game, PlayerId};
use croupier_rooms::RoomId;
use croupier_server::clock;

pub(crate) use grid::cell;
pub(crate) use request::{hit, level, mark, match_id, setup};

use crate::catalog::{Definition, Rules};
use crate::error::RuleViolation;
pub(crate) use crate::seat_number::seat_number;

/// How one kind of contest goes on the wire.
pub(crate) trait ToWire: Contest {
    fn state(view: Self::View) -> r#match::State;

    fn event(event: Self::Event) -> Kind;

    fn violation(refusal: Self::Refusal) -> RuleViolation;

    fn winning_line(_view: &Self::View) -> Vec<pb::Cell> {
        Vec::new()
    }
}

fn duration(duration: Duration) -> Option<prost_types::Duration> {
    duration.try_into().ok()
}

pub(crate) fn game(game: &Definition) -> pb::Game {
    let rules = match &game.rules {
        Rules::Grid {
            shape,
            marks,
            pace,
            allow_hints,
        } => game::Rules::Grid(pb::GridRules {
            width: shape.width().into(),
            height: shape.height().into(),
            in_a_row: shape.in_a_row().into(),
            marks: marks.clone(),
            turn_timeout: pace.turn_timeout.and_then(duration),
            allow_hints: *allow_hints,
        }),
        Rules::Reflex(settings) => game::Rules::Reflex(pb::ReflexRules {
            width: settings.width.get().into(),
            height: settings.height.get().into(),
            target_score: settings.target_score.get() as i32,
            countdown: duration(settings.countdown),
            min_pause: duration(settings.min_pause),
            max_pause: duration(settings.max_pause),
            square_lifetime: duration(settings.square_lifetime),
            disconnect_grace: duration(game.grace),
        }),
    };
    pb::Game {
        game_id: game.id.clone(),
        name: game.name.clone(),
        seat_count: game.players as i32,
        rules: Some(rules),
    }
}

fn phase(phase: Phase) -> pb::Phase {
    match phase {
        Phase::Waiting => pb::Phase::Waiting,
        Phase::Playing => pb::Phase::Playing,
        Phase::Ended => pb::Phase::Ended,
        Phase::Closed => pb::Phase::Closed,
    }
}

fn seat(seat: &Seat) -> pb::Seat {
    let level = match seat.computer {
        None => pb::Level::Unspecified,
        Some(Level::Random) => pb::Level::Random,
        Some(Level::Regular) => pb::Level::Regular,
        Some(Level::Expert) => pb::Level::Expert,
    };
    pb::Seat {
        seat: seat_number(seat.index),
        player_id: seat.player.to_string(),
        name: seat.name.clone(),
        level: level.into(),
        ready: seat.ready,
        disconnected: seat.reconnect_by.is_some(),
        reconnect_deadline: seat.reconnect_by.map(clock::to_proto),
        out: seat.out,
        left: seat.left,
        wins: seat.wins as i32,
    }
}

fn result<C: ToWire>(outcome: Outcome, view: &C::View) -> pb::BoutResult {
    let reason = match outcome.reason {
        EndReason::Won => pb::EndReason::Won,
        EndReason::Drawn => pb::EndReason::Drawn,
        EndReason::Resigned => pb::EndReason::Resigned,
        EndReason::TimedOut => pb::EndReason::TimedOut,
        EndReason::Disconnected => pb::EndReason::Disconnected,
        EndReason::Idle => pb::EndReason::Idle,
    };
    pb::BoutResult {
        reason: reason.into(),
        winner_seat: outcome.winner.map_or(0, seat_number),
        winning_line: C::winning_line(view),
    }
}

fn verdict(verdict: Verdict) -> pb::Verdict {
    match verdict {
        Verdict::Won => pb::Verdict::Won,
        Verdict::Lost => pb::Verdict::Lost,
        Verdict::Drew => pb::Verdict::Drew,
        Verdict::Stopped => pb::Verdict::Stopped,
    }
}

pub(crate) fn event<C: ToWire>(event: Event<C>) -> pb::Event {
    let kind = match event {
        Event::SeatTaken(taken) => Kind::SeatTaken(seat(&taken)),
        Event::SeatChanged(changed) => Kind::SeatChanged(seat(&changed)),
        Event::SeatFreed(index) => Kind::SeatFreed(pb::SeatFreed {
            seat: seat_number(index),
        }),
        Event::Started(bout) => Kind::BoutStarted(pb::BoutStarted { bout: bout as i32 }),
        Event::Contest(event) => C::event(event),
        Event::Ended(outcome, view) => Kind::BoutEnded(result::<C>(outcome, &view)),
        Event::Verdict(given) => Kind::VerdictGiven(pb::VerdictGiven {
            verdict: verdict(given).into(),
        }),
        Event::Closed => Kind::MatchClosed(pb::MatchClosed {}),
    };
    pb::Event { kind: Some(kind) }
}

pub(crate) fn snapshot<C: ToWire>(
    of: &Definition,
    played: &Match<C>,
    viewer: Option<PlayerId>,
) -> pb::Match {
    let view = played.view(viewer);
    pb::Match {
        match_id: String::new(),
        game: Some(game(of)),
        invite_only: played.party().invite_code().is_some(),
        phase: phase(view.phase).into(),
        bout: view.bout as i32,
        seats: view.seats.iter().map(seat).collect(),
        result: view
            .outcome
            .map(|outcome| result::<C>(outcome, &view.contest)),
        verdict: view.verdict.map(verdict).unwrap_or_default().into(),
        state: Some(C::state(view.contest)),
    }
}

pub(crate) fn summary(id: &RoomId, game: &Definition, party: &Party) -> pb::MatchSummary {
    pb::MatchSummary {
        match_id: id.to_string(),
        game_id: game.id.clone(),
        phase: phase(party.phase()).into(),
        seats: party.seats().map(seat).collect(),
        free_seats: party.free_seats() as i32,
    }
}
