//! The one place where the service's errors become a gRPC status.

use croupier_game::matches;
use croupier_game::turns::TurnRefusal;
use croupier_grid::Illegal;
use croupier_reflex::Miss;
use croupier_rooms::{ApplyError, Error};
use croupier_server::{Failure, error};
use tonic::{Code, Status};

use crate::player_matches::MAX_MATCHES;
use crate::seat_number::seat_number;

pub(crate) type Refusal = matches::Refusal<RuleViolation>;

/// The refusals that are not the same in every match.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub(crate) enum RuleViolation {
    #[error(transparent)]
    Grid(TurnRefusal<Illegal>),
    #[error(transparent)]
    Reflex(Miss),
    #[error("this call is for another kind of game")]
    WrongGame,
    #[error("this game gives no hints")]
    HintsNotAllowed,
    #[error("you sit in {MAX_MATCHES} unfinished matches; leave one first")]
    TooManyMatches,
}

pub(crate) fn refusal_status(refusal: Refusal) -> Status {
    let failure = |code, reason| Failure::new(code, reason, refusal);
    let state = |reason| failure(Code::FailedPrecondition, reason);
    match refusal {
        Refusal::NotInvited => failure(Code::NotFound, "MATCH_NOT_FOUND"),
        Refusal::Closed => state("MATCH_CLOSED"),
        Refusal::Full => state("MATCH_FULL"),
        Refusal::AlreadySeated(seat) => {
            failure(Code::AlreadyExists, "ALREADY_SEATED").with("seat", seat_number(seat))
        }
        Refusal::NotSeated => state("NOT_SEATED"),
        Refusal::AlreadyStarted => state("ALREADY_STARTED"),
        Refusal::NotPlaying => state("NOT_PLAYING"),
        Refusal::NotEnded => state("NOT_ENDED"),
        Refusal::BoutPassed(bout) => state("BOUT_PASSED").with("bout", bout),
        Refusal::OpponentLeft => state("OPPONENT_LEFT"),
        Refusal::Contest(violation) => match violation {
            RuleViolation::Grid(TurnRefusal::TurnPassed) => state("TURN_PASSED"),
            RuleViolation::Grid(TurnRefusal::NotYourTurn(seat)) => {
                state("NOT_YOUR_TURN").with("seat", seat_number(seat))
            }
            RuleViolation::Grid(TurnRefusal::Illegal(Illegal::Taken)) => state("CELL_TAKEN"),
            RuleViolation::Grid(TurnRefusal::Illegal(Illegal::OffTheBoard(shape))) => {
                failure(Code::InvalidArgument, "OFF_THE_BOARD")
                    .with("width", shape.width())
                    .with("height", shape.height())
            }
            RuleViolation::Reflex(Miss::SquareGone) => state("SQUARE_GONE"),
            RuleViolation::Reflex(Miss::WrongCell) => state("WRONG_CELL"),
            RuleViolation::WrongGame => state("WRONG_GAME"),
            RuleViolation::HintsNotAllowed => state("HINTS_NOT_ALLOWED"),
            RuleViolation::TooManyMatches => state("TOO_MANY_MATCHES").with("limit", MAX_MATCHES),
        },
    }
    .into()
}

pub(crate) fn violation_status(violation: RuleViolation) -> Status {
    refusal_status(Refusal::Contest(violation))
}

/// The same for a match that is not there as for one that the caller may not see.
pub(crate) fn match_not_found() -> Status {
    refusal_status(Refusal::NotInvited)
}

pub(crate) fn game_not_found() -> Status {
    let message = "there is no game with that game_id; ListGames gives them all";
    error::status(Code::NotFound, "GAME_NOT_FOUND", message)
}

pub(crate) fn account_closed() -> Status {
    let message = "this account is banned or deleted";
    error::status(Code::FailedPrecondition, "ACCOUNT_CLOSED", message)
}

pub(crate) fn room_status(failure: Error) -> Status {
    croupier_hosting::error::room_status(failure, match_not_found)
}

pub(crate) fn apply_status(failure: ApplyError<Refusal>) -> Status {
    match failure {
        ApplyError::Refused(refusal) => refusal_status(refusal),
        ApplyError::Failed(failure) => room_status(failure),
    }
}
