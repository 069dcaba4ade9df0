//! Applies events to a match, as `event.proto` describes. It holds no game rules.

use croupier_api::arcade::v1::event::Kind;
use croupier_api::arcade::v1::r#match::State;
use croupier_api::arcade::v1::{Event, Match, Phase, Verdict};

/// Brings `state` up to date with the next event of its stream.
pub fn apply_event(state: &mut Match, event: &Event) {
    let Some(kind) = &event.kind else { return };
    match kind {
        Kind::SeatTaken(seat) | Kind::SeatChanged(seat) => {
            match state
                .seats
                .binary_search_by_key(&seat.seat, |each| each.seat)
            {
                Ok(index) => state.seats[index] = seat.clone(),
                Err(index) => state.seats.insert(index, seat.clone()),
            }
        }
        Kind::SeatFreed(freed) => state.seats.retain(|seat| seat.seat != freed.seat),
        Kind::BoutStarted(started) => {
            state.set_phase(Phase::Playing);
            state.set_verdict(Verdict::Unspecified);
            (state.bout, state.result) = (started.bout, None);
        }
        Kind::BoutEnded(result) => {
            state.set_phase(Phase::Ended);
            state.result = Some(result.clone());
        }
        Kind::VerdictGiven(given) => state.verdict = given.verdict,
        Kind::MatchClosed(_) => state.set_phase(Phase::Closed),
        _ => {}
    }
    match &mut state.state {
        Some(State::Grid(grid)) => match kind {
            Kind::BoutStarted(_) => grid.marks.clear(),
            Kind::BoutEnded(_) | Kind::MatchClosed(_) => grid.turn = None,
            Kind::TurnStarted(turn) => grid.turn = Some(*turn),
            Kind::MarkPlaced(mark) => grid.marks.push(*mark),
            _ => {}
        },
        Some(State::Reflex(duel)) => match kind {
            Kind::BoutStarted(_) => duel.scores.fill(0),
            Kind::BoutEnded(_) | Kind::MatchClosed(_) => {
                (duel.countdown, duel.square) = (None, None)
            }
            Kind::CountedDown(count) => duel.countdown = (count.seconds_left > 0).then_some(*count),
            Kind::SquareShown(square) => duel.square = Some(square.clone()),
            Kind::SquareExpired(_) => duel.square = None,
            Kind::SquareHit(hit) => {
                duel.square = None;
                if let Some((_, score)) = (1..)
                    .zip(&mut duel.scores)
                    .find(|(seat, _)| *seat == hit.seat)
                {
                    *score = hit.score;
                }
            }
            _ => {}
        },
        None => {}
    }
}
