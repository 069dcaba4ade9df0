//! The one place where the service's errors become a gRPC status.

use std::time::Duration;

use croupier_api::accounts::v1::FundRefusal;
use croupier_holdem::hand;
use croupier_holdem::table::{Refusal, SettingsError};
pub(crate) use croupier_hosting::error::store_status;
use croupier_rooms::{ApplyError, Error};
use croupier_server::{Failure, error};
use tonic::{Code, Status};

const SOON: Duration = Duration::from_secs(1);

pub(crate) fn refusal_status(refusal: Refusal) -> Status {
    let failure = |code, reason| Failure::new(code, reason, refusal);
    let state = |reason| failure(Code::FailedPrecondition, reason);
    let argument = |reason| failure(Code::InvalidArgument, reason);
    match refusal {
        Refusal::NotInvited => failure(Code::NotFound, "TABLE_NOT_FOUND"),
        Refusal::Closed => state("TABLE_CLOSED"),
        Refusal::Maintenance => state("MAINTENANCE"),
        Refusal::Recovering => failure(Code::Unavailable, "TABLE_RECOVERING").retry_after(SOON),
        Refusal::Full => state("TABLE_FULL"),
        Refusal::BotsInHand => failure(Code::ResourceExhausted, "BOTS_IN_HAND").retry_after(SOON),
        Refusal::SeatTaken(seat) => state("SEAT_TAKEN").with("seat", seat),
        Refusal::NoSuchSeat(count) => argument("NO_SUCH_SEAT").with("seat_count", count),
        Refusal::AlreadySeated(seat) => {
            failure(Code::AlreadyExists, "ALREADY_SEATED").with("seat", seat)
        }
        Refusal::NotSeated => state("NOT_SEATED"),
        Refusal::Leaving => state("LEAVING"),
        Refusal::BuyIn { min, max } => argument("BUY_IN_INVALID").with("min", min).with("max", max),
        Refusal::StackFull(max) => state("STACK_FULL").with("max_buy_in", max),
        Refusal::BuyInPending => {
            failure(Code::ResourceExhausted, "BUY_IN_PENDING").retry_after(SOON)
        }
        Refusal::NoChips => state("NO_CHIPS"),
        Refusal::TurnPassed => state("TURN_PASSED"),
        Refusal::NotYourTurn(seat) => state("NOT_YOUR_TURN").with("seat", seat),
        Refusal::NotInHand => state("NOT_IN_HAND"),
        Refusal::Illegal(hand::Refusal::RaiseTooSmall { min }) => {
            argument("ILLEGAL_AMOUNT").with("min", min)
        }
        Refusal::Illegal(hand::Refusal::RaiseTooLarge { max }) => {
            argument("ILLEGAL_AMOUNT").with("max", max)
        }
        Refusal::Illegal(_) | Refusal::CannotShowNow => state("ILLEGAL_ACTION"),
        Refusal::StraddleNotAllowed => state("STRADDLE_NOT_ALLOWED"),
        Refusal::CommitmentPassed => state("COMMITMENT_PASSED"),
        Refusal::Entropy(problem) => return error::invalid_field("entropy", problem),
        Refusal::ChatTooFast { retry_after } => {
            failure(Code::ResourceExhausted, "RATE_LIMITED").retry_after(retry_after)
        }
        Refusal::NotHost => failure(Code::PermissionDenied, "NOT_HOST"),
        Refusal::NotABot(seat) => state("NOT_A_BOT").with("seat", seat),
        Refusal::TeamNotAllowed => state("TEAM_NOT_ALLOWED"),
        Refusal::HintsNotAllowed => state("HINTS_NOT_ALLOWED"),
    }
    .into()
}

/// The same for a table that is not there as for one that the caller may not see.
pub(crate) fn table_not_found() -> Status {
    refusal_status(Refusal::NotInvited)
}

pub(crate) fn hand_not_found() -> Status {
    error::status(
        Code::NotFound,
        "HAND_NOT_FOUND",
        "there is no such finished hand",
    )
}

pub(crate) fn room_status(failure: Error) -> Status {
    croupier_hosting::error::room_status(failure, table_not_found)
}

pub(crate) fn apply_status(failure: ApplyError<Refusal>) -> Status {
    match failure {
        ApplyError::Refused(refusal) => refusal_status(refusal),
        ApplyError::Failed(failure) => room_status(failure),
    }
}

pub(crate) fn settings_status(problem: SettingsError) -> Status {
    Failure::new(Code::InvalidArgument, "SETTINGS_INVALID", &problem)
        .with("field", problem.setting)
        .into()
}

pub(crate) fn ledger_status(refusal: FundRefusal) -> Status {
    Failure::new(Code::FailedPrecondition, refusal.reason, refusal.message)
        .with_all(refusal.parameters)
        .into()
}
