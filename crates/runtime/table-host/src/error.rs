//! A table's errors as a gRPC status.

use std::time::Duration;

pub use croupier_hosting::error::store_status;
use croupier_hosting::error::upgrade_not_finished;
use croupier_rooms::{ApplyError, Error};
use croupier_server::{Failure, Reason, error};
use croupier_table::{Refusal, RefusalOf};
use tonic::Status;

use crate::game::Hosted;

const SOON: Duration = Duration::from_secs(1);

/// The status for a refusal by a table or by its rules.
pub fn refusal_status<G: Hosted>(refusal: RefusalOf<G::Rules>) -> Status {
    let message = refusal.to_string();
    let failure = |reason| Failure::new(reason, &message);
    match refusal {
        Refusal::Game(refusal) => return G::refusal_status(refusal),
        Refusal::Restricted => return upgrade_not_finished(),
        Refusal::Disabled => return error::feature_disabled(G::NAME),
        Refusal::NotInvited => return table_not_found(),
        Refusal::RemovedByHost => failure(Reason::RemovedByHost),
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
        Refusal::WaitingListFull(limit) => failure(Reason::WaitingListFull).with("limit", limit),
        Refusal::NotFull => failure(Reason::TableNotFull),
        Refusal::NotWaiting => failure(Reason::NotWaiting),
        Refusal::ChatTooFast { retry_after } => {
            failure(Reason::RateLimited).retry_after(retry_after)
        }
        Refusal::TournamentTable => failure(Reason::TournamentTable),
        Refusal::NotHost => failure(Reason::NotHost),
        Refusal::NotAGuest => failure(Reason::NotAGuest),
    }
    .into()
}

/// The same for a table that is not there as for one that the caller may not see.
pub fn table_not_found() -> Status {
    error::status(Reason::TableNotFound, "there is no such table")
}

/// The status for a table that could not be read or written.
pub fn room_status(failure: Error) -> Status {
    croupier_hosting::error::room_status(failure, table_not_found)
}

/// The status for a command that was not carried out.
pub fn apply_status<G: Hosted>(failure: ApplyError<RefusalOf<G::Rules>>) -> Status {
    match failure {
        ApplyError::Refused(refusal) => refusal_status::<G>(refusal),
        ApplyError::Failed(failure) => room_status(failure),
    }
}
