//! Hold'em's own errors as a gRPC status.

use croupier_holdem::hand;
use croupier_holdem::table::{RuleViolation, SettingsError};
use croupier_server::{Failure, Reason, error};
use tonic::Status;

pub(super) fn violation_status(violation: RuleViolation) -> Status {
    let failure = |reason| Failure::new(reason, violation);
    match violation {
        RuleViolation::TurnPassed => failure(Reason::TurnPassed),
        RuleViolation::NotYourTurn(seat) => failure(Reason::NotYourTurn).with("seat", seat),
        RuleViolation::NotInHand => failure(Reason::NotInHand),
        RuleViolation::Illegal(hand::Refusal::RaiseTooSmall { min }) => {
            failure(Reason::IllegalAmount).with("min", min)
        }
        RuleViolation::Illegal(hand::Refusal::RaiseTooLarge { max }) => {
            failure(Reason::IllegalAmount).with("max", max)
        }
        RuleViolation::Illegal(rule) => failure(Reason::IllegalAction).with_all(rule.parameters()),
        RuleViolation::CannotShowNow => failure(Reason::IllegalAction).with("problem", "not_now"),
        RuleViolation::StraddleNotAllowed => failure(Reason::StraddleNotAllowed),
        RuleViolation::CommitmentPassed => failure(Reason::CommitmentPassed),
        RuleViolation::Entropy(problem) => return error::invalid_field("entropy", problem),
        RuleViolation::NotABot(seat) => failure(Reason::NotABot).with("seat", seat),
        RuleViolation::TeamNotAllowed => failure(Reason::TeamNotAllowed),
        RuleViolation::HintsNotAllowed => failure(Reason::HintsNotAllowed),
    }
    .into()
}

pub(crate) fn hand_not_found() -> Status {
    error::status(Reason::HandNotFound, "there is no such finished hand")
}

pub(crate) fn settings_status(problem: SettingsError) -> Status {
    Failure::new(Reason::SettingsInvalid, &problem)
        .with("field", problem.setting)
        .with_all(problem.parameters)
        .into()
}
