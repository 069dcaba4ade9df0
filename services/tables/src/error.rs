//! The one place where the service's errors become a gRPC status.

use std::time::Duration;

use croupier_api::accounts::v1::FundRefusal;
use croupier_holdem::hand;
use croupier_holdem::table::{Refusal, SettingsError};
pub(crate) use croupier_hosting::error::store_status;
use croupier_rooms::{ApplyError, Error};
use croupier_server::{Failure, Reason, error};
use tonic::Status;

const SOON: Duration = Duration::from_secs(1);

pub(crate) fn refusal_status(refusal: Refusal) -> Status {
    let failure = |reason| Failure::new(reason, refusal);
    match refusal {
        Refusal::NotInvited => failure(Reason::TableNotFound),
        Refusal::Closed => failure(Reason::TableClosed),
        Refusal::Maintenance => failure(Reason::Maintenance),
        Refusal::Recovering => failure(Reason::TableRecovering).retry_after(SOON),
        Refusal::Full => failure(Reason::TableFull),
        Refusal::BotsInHand => failure(Reason::BotsInHand).retry_after(SOON),
        Refusal::SeatTaken(seat) => failure(Reason::SeatTaken).with("seat", seat),
        Refusal::NoSuchSeat(count) => failure(Reason::NoSuchSeat).with("seat_count", count),
        Refusal::AlreadySeated(seat) => failure(Reason::AlreadySeated).with("seat", seat),
        Refusal::NotSeated => failure(Reason::NotSeated),
        Refusal::Leaving => failure(Reason::Leaving),
        Refusal::BuyIn { min, max } => failure(Reason::BuyInInvalid)
            .with("min", min)
            .with("max", max),
        Refusal::StackFull(max) => failure(Reason::StackFull).with("max_buy_in", max),
        Refusal::BuyInPending => failure(Reason::BuyInPending).retry_after(SOON),
        Refusal::NoChips => failure(Reason::NoChips),
        Refusal::TurnPassed => failure(Reason::TurnPassed),
        Refusal::NotYourTurn(seat) => failure(Reason::NotYourTurn).with("seat", seat),
        Refusal::NotInHand => failure(Reason::NotInHand),
        Refusal::Illegal(hand::Refusal::RaiseTooSmall { min }) => {
            failure(Reason::IllegalAmount).with("min", min)
        }
        Refusal::Illegal(hand::Refusal::RaiseTooLarge { max }) => {
            failure(Reason::IllegalAmount).with("max", max)
        }
        Refusal::Illegal(rule) => failure(Reason::IllegalAction).with_all(rule.parameters()),
        Refusal::CannotShowNow => failure(Reason::IllegalAction).with("problem", "not_now"),
        Refusal::StraddleNotAllowed => failure(Reason::StraddleNotAllowed),
        Refusal::CommitmentPassed => failure(Reason::CommitmentPassed),
        Refusal::Entropy(problem) => return error::invalid_field("entropy", problem),
        Refusal::ChatTooFast { retry_after } => {
            failure(Reason::RateLimited).retry_after(retry_after)
        }
        Refusal::NotHost => failure(Reason::NotHost),
        Refusal::NotABot(seat) => failure(Reason::NotABot).with("seat", seat),
        Refusal::TeamNotAllowed => failure(Reason::TeamNotAllowed),
        Refusal::HintsNotAllowed => failure(Reason::HintsNotAllowed),
    }
    .into()
}

/// The same for a table that is not there as for one that the caller may not see.
pub(crate) fn table_not_found() -> Status {
    refusal_status(Refusal::NotInvited)
}

pub(crate) fn hand_not_found() -> Status {
    error::status(Reason::HandNotFound, "there is no such finished hand")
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
    Failure::new(Reason::SettingsInvalid, &problem)
        .with("field", problem.setting)
        .with_all(problem.parameters)
        .into()
}

pub(crate) fn ledger_status(refusal: FundRefusal) -> Status {
    error::refused(refusal)
}
