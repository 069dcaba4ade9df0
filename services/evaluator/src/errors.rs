//! Turns the card library's errors into statuses.

use std::fmt::Display;

use croupier_cards::{Card, CardError, EquityError, RangeError};
use croupier_server::{Failure, error};
use tonic::{Code, Status};

fn invalid(reason: &str, field: &str, problem: impl Display) -> Failure {
    Failure::new(
        Code::InvalidArgument,
        reason,
        format_args!("{field}: {problem}"),
    )
    .with("field", field)
}

pub fn invalid_card(field: &str, problem: impl Display) -> Status {
    invalid("CARD_INVALID", field, problem).into()
}

pub fn duplicate(field: &str, card: Card) -> Status {
    invalid("CARD_DUPLICATED", field, CardError::Duplicate(card))
        .with("card", card)
        .into()
}

pub fn card(field: &str, error: CardError) -> Status {
    match error {
        CardError::Duplicate(card) => duplicate(field, card),
        _ => invalid_card(field, error),
    }
}

pub fn range(field: &str, error: RangeError) -> Status {
    match error {
        RangeError::Duplicate(card) => duplicate(field, card),
        _ => invalid("RANGE_INVALID", field, error).into(),
    }
}

/// `players` is the name of the field that lists them.
pub fn equity(players: &str, error: EquityError) -> Status {
    match error {
        EquityError::Duplicate(card) => duplicate(players, card),
        EquityError::PlayerCount { .. } => error::invalid_field(players, error),
        EquityError::BoardTooLong(_) | EquityError::NoOuts(_) => {
            error::invalid_field("board", error)
        }
        EquityError::TooManyDead { .. } => error::invalid_field("dead", error),
        EquityError::TargetError(_) => error::invalid_field("target_error", error),
        EquityError::SampleCount(_) => error::invalid_field("max_samples", error),
        EquityError::TooCostly(_) => invalid("EXACT_TOO_COSTLY", "method", error).into(),
        EquityError::EmptyRange(player) | EquityError::Blocked { player, .. } => {
            invalid("DEAL_IMPOSSIBLE", &format!("{players}[{player}]"), error).into()
        }
        EquityError::Incompatible(_) | EquityError::Crowded => {
            invalid("DEAL_IMPOSSIBLE", players, error).into()
        }
    }
}

/// Not DEADLINE_EXCEEDED, which clients retry: the same count would take as long again.
pub fn out_of_time(problem: impl Display) -> Status {
    error::status(Code::FailedPrecondition, "TIME_LIMIT_REACHED", problem)
}

pub fn deadline_passed() -> Status {
    error::status(
        Code::DeadlineExceeded,
        "TIMED_OUT",
        "the call's deadline passed",
    )
}
