//! The fields of requests, checked once.

use croupier_api::tables::v1 as pb;
use croupier_game::Chips;
use croupier_holdem::hand::{Action, Street};
use croupier_holdem::table::{AdvanceAction, HandId, Move};
use croupier_server::error::invalid_field;
use tonic::Status;

pub(crate) fn hand_id(text: &str) -> Result<HandId, Status> {
    text.parse()
        .map_err(|problem| invalid_field("hand_id", problem))
}

pub(crate) fn player_move(request: &pb::ActRequest) -> Result<Move, Status> {
    use pb::ActionKind as Kind;
    Ok(Move::Plain(match request.kind() {
        Kind::Fold => Action::Fold,
        Kind::Check => Action::Check,
        Kind::Call => Action::Call,
        Kind::Bet | Kind::Raise => Action::RaiseTo(Chips(request.amount)),
        Kind::AllIn => return Ok(Move::AllIn),
        _ => {
            return Err(invalid_field(
                "kind",
                "must be a fold, check, call, bet, raise or all-in",
            ));
        }
    }))
}

pub(crate) fn street(street: pb::Street) -> Result<Street, Status> {
    match street {
        pb::Street::Unspecified => {
            Err(invalid_field("street", "must be the hand's current street"))
        }
        pb::Street::Preflop => Ok(Street::Preflop),
        pb::Street::Flop => Ok(Street::Flop),
        pb::Street::Turn => Ok(Street::Turn),
        pb::Street::River => Ok(Street::River),
    }
}

pub(crate) fn advance_action(
    action: Option<pb::AdvanceAction>,
) -> Result<Option<AdvanceAction>, Status> {
    use pb::advance_action::Kind;
    match action.and_then(|action| action.kind) {
        None | Some(Kind::CheckOrFold(false)) => Ok(None),
        Some(Kind::CheckOrFold(true)) => Ok(Some(AdvanceAction::CheckOrFold)),
        Some(Kind::CallUpTo(..0)) => Err(invalid_field("call_up_to", "must not be negative")),
        Some(Kind::CallUpTo(most)) => Ok(Some(AdvanceAction::CallUpTo(Chips(most)))),
    }
}
