//! Turns the card library's errors into statuses.

use std::fmt::Display;

use croupier_cards::{
    Card, CardError, EquityError, MAX_PLAYERS, MAX_RANGE_BYTES, MAX_SAMPLES, RangeError,
};
use croupier_server::error::out_of_bounds;
use croupier_server::{Failure, Reason, error};
use tonic::Status;

pub fn invalid_card(field: &str, problem: impl Display) -> Status {
    Failure::of_field(Reason::CardInvalid, field, problem).into()
}

pub fn duplicate(field: &str, card: Card) -> Status {
    Failure::of_field(Reason::CardDuplicated, field, CardError::Duplicate(card))
        .with("card", card)
        .into()
}

pub fn card(field: &str, error: CardError) -> Status {
    match &error {
        CardError::Duplicate(card) => duplicate(field, *card),
        CardError::Index(_) => invalid_card(field, &error),
        CardError::Unreadable(text) => Failure::of_field(Reason::CardInvalid, field, &error)
            .with("text", text)
            .into(),
    }
}

pub fn range(field: &str, error: RangeError) -> Status {
    let failure = |problem: &str| {
        Failure::of_field(Reason::RangeInvalid, field, &error).with("problem", problem)
    };
    match &error {
        RangeError::Duplicate(card) => return duplicate(field, *card),
        RangeError::Unreadable(text) => failure("unreadable").with("text", text),
        RangeError::Span(text) => failure("span").with("text", text),
        RangeError::Weight(text) => failure("weight").with("text", text),
        RangeError::Empty => failure("empty"),
        RangeError::TooLong(_) => failure("too_long").with("max", MAX_RANGE_BYTES),
    }
    .into()
}

/// `players` is the name of the field that lists them.
pub fn equity(players: &str, error: EquityError) -> Status {
    let impossible = |field: &str| Failure::of_field(Reason::DealImpossible, field, &error);
    match error {
        EquityError::Duplicate(card) => duplicate(players, card),
        EquityError::PlayerCount { least, .. } => {
            out_of_bounds(players, (least, MAX_PLAYERS), &error)
        }
        EquityError::BoardTooLong(_) => out_of_bounds("board", (0, 5), &error),
        EquityError::NoOuts(_) => out_of_bounds("board", (3, 4), &error),
        EquityError::TooManyDead { limit, .. } => out_of_bounds("dead", (0, limit), &error),
        EquityError::TargetError(_) => out_of_bounds("target_error", (0, 1), &error),
        EquityError::SampleCount(_) => out_of_bounds("max_samples", (1, MAX_SAMPLES), &error),
        EquityError::TooCostly(factor) => {
            Failure::of_field(Reason::ExactTooCostly, "method", &error)
                .with("factor", format_args!("{factor:.1}"))
                .into()
        }
        EquityError::EmptyRange(player) => impossible(&format!("{players}[{player}]")).into(),
        EquityError::Blocked { player, cards } => impossible(&format!("{players}[{player}]"))
            .with("cards", cards)
            .into(),
        EquityError::Incompatible(cards) => impossible(players).with("cards", cards).into(),
        EquityError::Crowded => impossible(players).into(),
    }
}

/// Not DEADLINE_EXCEEDED, which clients retry: the same count would take as long again.
pub fn out_of_time(progress: f64, problem: impl Display) -> Status {
    Failure::new(Reason::TimeLimitReached, problem)
        .with("progress", format_args!("{progress:.2}"))
        .into()
}

pub fn deadline_passed() -> Status {
    error::status(Reason::TimedOut, "the call's deadline passed")
}
