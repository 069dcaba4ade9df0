//! A tournament's errors as a gRPC status.

use std::time::Duration;

use croupier_rooms::WorkError;
use croupier_server::{Failure, Reason, error};
use croupier_tournament::{Refusal, StructureError};
use tonic::Status;

/// The same for a tournament that is not there as for one that the caller may not see.
pub(super) fn not_found() -> Status {
    error::status(Reason::TournamentNotFound, "there is no such tournament")
}

pub(super) fn buy_in_pending() -> Status {
    let message = "your last entry is still on its way; try again in a moment";
    let failure = Failure::new(Reason::BuyInPending, message);
    failure.retry_after(Duration::from_secs(1)).into()
}

pub(super) fn archive_failed(cause: WorkError) -> Status {
    tracing::warn!(%cause, "cannot archive a tournament's hands yet");
    error::status(
        Reason::DatabaseUnavailable,
        "the database cannot be reached; try again",
    )
}

pub(super) fn refusal_status(refusal: Refusal) -> Status {
    let failure = |reason| Failure::new(reason, refusal);
    match refusal {
        Refusal::Over => failure(Reason::TournamentOver),
        Refusal::Full(limit) => failure(Reason::TournamentFull).with("limit", limit),
        Refusal::EntryClosed => failure(Reason::EntryClosed),
        Refusal::AlreadyEntered => failure(Reason::AlreadyEntered),
        Refusal::NoReentryLeft(limit) => failure(Reason::NoReentryLeft).with("limit", limit),
        Refusal::NotEntered => failure(Reason::NotEntered),
        Refusal::Started => failure(Reason::AlreadyStarted),
        // Only tables are told these.
        Refusal::NoSuchTable(_)
        | Refusal::WrongEpoch { .. }
        | Refusal::NoSuchPermit(_)
        | Refusal::WrongStacks { .. } => return error::internal(refusal),
    }
    .into()
}

/// A setting that is not from `min` to `max`.
pub(super) fn out_of_range<T: std::fmt::Display>(
    field: &str,
    value: T,
    (min, max): (T, T),
) -> Status {
    let problem = format_args!("must be from {min} to {max}, not {value}");
    let failure = Failure::of_field(Reason::SettingsInvalid, field, problem);
    failure.with("min", min).with("max", max).into()
}

/// A setting that does not go with another.
pub(super) fn clash(field: &str, other: &str, problem: &str) -> Status {
    let failure = Failure::of_field(Reason::SettingsInvalid, field, problem);
    failure.with("other_field", other).into()
}

/// Names the setting as the API and the file do.
pub(super) fn structure_status(problem: StructureError) -> Status {
    let message = problem.to_string();
    let failure = |field| Failure::new(Reason::SettingsInvalid, &message).with("field", field);
    match &problem {
        StructureError::OutOfRange {
            setting,
            value,
            min,
            max,
        } => {
            let field = match setting.as_str() {
                "stack" => "starting_stack",
                other if other.contains("payout tier") => "payout_tiers",
                other if other.contains("of level") => "levels",
                other => other,
            };
            match field {
                "levels" | "payout_tiers" => failure(field).with("min", min).with("max", max),
                _ => return out_of_range(field, value, (min, max)),
            }
        }
        StructureError::LateEntryWhenFull => {
            failure("late_entry_levels").with("other_field", "start_time")
        }
        StructureError::ReentryWithoutLateEntry => {
            failure("reentries").with("other_field", "late_entry_levels")
        }
        StructureError::SharesNotWhole { .. } => failure("payout_tiers"),
    }
    .into()
}
