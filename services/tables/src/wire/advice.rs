//! The master's advice, for a turn in play and for those of a finished hand.

use croupier_api::tables::v1 as pb;
use croupier_bots::{Advice, Choice, Reason};
use croupier_game::PlayerId;
use croupier_holdem::hand::Action;
use croupier_holdem::table::{HandEvent, HandRecord, RuleViolation, SeatNumber, Wager};
use croupier_server::error;
use croupier_table_host::Hosted;
use tonic::Status;

use crate::poker::{Poker, view};

/// `may_open` says whether a raise would be the round's first bet.
pub(crate) fn action(action: Action, may_open: bool) -> (pb::ActionKind, i64) {
    match action {
        Action::Fold => (pb::ActionKind::Fold, 0),
        Action::Check => (pb::ActionKind::Check, 0),
        Action::Call => (pb::ActionKind::Call, 0),
        Action::RaiseTo(to) if may_open => (pb::ActionKind::Bet, to.0),
        Action::RaiseTo(to) => (pb::ActionKind::Raise, to.0),
    }
}

pub(crate) fn advice(advice: &Advice, may_open: bool) -> Vec<pb::AdvisedAction> {
    let advised = |choice: &Choice| {
        let (kind, amount) = action(choice.action, may_open);
        pb::AdvisedAction {
            kind: kind.into(),
            amount,
            frequency: frequency(choice.probability),
            reason: reason(choice.reason).into(),
        }
    };
    advice.choices().iter().map(advised).collect()
}

/// Reviews the viewer's turns, from the history and the events as they saw them.
pub(crate) fn review(
    record: &HandRecord,
    viewer: PlayerId,
) -> Result<Vec<pb::ReviewedTurn>, Status> {
    let position = record.position_of(viewer);
    let position = position.ok_or_else(|| Poker::refusal_status(RuleViolation::NotInHand))?;
    let turns =
        croupier_bots::review(&record.history(viewer), position).map_err(error::internal)?;
    let answers = answers(&record.events(viewer), record.players[position].seat);
    let reviewed = turns.iter().zip(answers).map(|(turn, (index, may_open))| {
        let (kind, amount) = action(turn.action, may_open);
        pb::ReviewedTurn {
            event_index: index,
            street: view::street(turn.street),
            kind: kind.into(),
            amount,
            frequency: frequency(turn.advice.share_like(turn.action)),
            advice: advice(&turn.advice, may_open),
        }
    });
    Ok(reviewed.collect())
}

/// The index of each event that answered one of a seat's turns, and whether nobody had bet by then.
fn answers(events: &[HandEvent], own: SeatNumber) -> Vec<(i32, bool)> {
    let (mut answers, mut may_open) = (Vec::new(), true);
    for (index, event) in (0..).zip(events) {
        match event {
            HandEvent::BoardDealt { .. } => may_open = true,
            HandEvent::Acted {
                seat, wager, bet, ..
            } => {
                if *seat == own && matches!(wager, Wager::Chosen(_)) {
                    answers.push((index, may_open));
                }
                may_open &= !bet.is_positive();
            }
            _ => {}
        }
    }
    answers
}

/// Rounding can take a sum of probabilities just past 1.
fn frequency(probability: f64) -> f64 {
    probability.min(1.0)
}

fn reason(reason: Reason) -> pb::AdviceReason {
    match reason {
        Reason::StrongStart => pb::AdviceReason::StrongStart,
        Reason::PlayableStart => pb::AdviceReason::PlayableStart,
        Reason::WeakStart => pb::AdviceReason::WeakStart,
        Reason::Steal => pb::AdviceReason::Steal,
        Reason::ShortStack => pb::AdviceReason::ShortStack,
        Reason::Value => pb::AdviceReason::Value,
        Reason::Protection => pb::AdviceReason::Protection,
        Reason::SemiBluff => pb::AdviceReason::SemiBluff,
        Reason::Bluff => pb::AdviceReason::Bluff,
        Reason::Trap => pb::AdviceReason::Trap,
        Reason::PotControl => pb::AdviceReason::PotControl,
        Reason::Draw => pb::AdviceReason::Draw,
        Reason::BluffCatch => pb::AdviceReason::BluffCatch,
        Reason::GoodPrice => pb::AdviceReason::GoodPrice,
        Reason::NothingToBet => pb::AdviceReason::NothingToBet,
        Reason::BadPrice => pb::AdviceReason::BadPrice,
        Reason::OpponentHabit => pb::AdviceReason::OpponentHabit,
    }
}
