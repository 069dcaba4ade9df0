//! The one place where the service's errors become a gRPC status.

use croupier_game::matches;
use croupier_game::turns::TurnRefusal;
use croupier_grid::Illegal;
use croupier_reflex::Miss;
use croupier_rooms::{ApplyError, Error};
use croupier_server::{Failure, Reason, error};
use tonic::Status;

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
    let failure = |reason| Failure::new(reason, refusal);
    match refusal {
        Refusal::NotInvited => failure(Reason::MatchNotFound),
        Refusal::Closed => failure(Reason::MatchClosed),
        Refusal::Full => failure(Reason::MatchFull),
        Refusal::AlreadySeated(seat) => {
            failure(Reason::AlreadySeated).with("seat", seat_number(seat))
        }
        Refusal::NotSeated => failure(Reason::NotSeated),
        Refusal::AlreadyStarted => failure(Reason::AlreadyStarted),
        Refusal::NotPlaying => failure(Reason::NotPlaying),
        Refusal::NotEnded => failure(Reason::NotEnded),
        Refusal::BoutPassed(bout) => failure(Reason::BoutPassed).with("bout", bout),
        Refusal::OpponentLeft => failure(Reason::OpponentLeft),
        Refusal::Contest(violation) => match violation {
            RuleViolation::Grid(TurnRefusal::TurnPassed) => failure(Reason::TurnPassed),
            RuleViolation::Grid(TurnRefusal::NotYourTurn(seat)) => {
                failure(Reason::NotYourTurn).with("seat", seat_number(seat))
            }
            RuleViolation::Grid(TurnRefusal::Illegal(Illegal::Taken)) => failure(Reason::CellTaken),
            RuleViolation::Grid(TurnRefusal::Illegal(Illegal::OffTheBoard(shape))) => {
                failure(Reason::OffTheBoard)
                    .with("width", shape.width())
                    .with("height", shape.height())
            }
            RuleViolation::Reflex(Miss::SquareGone) => failure(Reason::SquareGone),
            RuleViolation::Reflex(Miss::WrongCell) => failure(Reason::WrongCell),
            RuleViolation::WrongGame => failure(Reason::WrongGame),
            RuleViolation::HintsNotAllowed => failure(Reason::HintsNotAllowed),
            RuleViolation::TooManyMatches => {
                failure(Reason::TooManyMatches).with("limit", MAX_MATCHES)
            }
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
    error::status(Reason::GameNotFound, message)
}

pub(crate) fn account_closed() -> Status {
    let message = "this account is banned or deleted";
    error::status(Reason::AccountClosed, message)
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
