//! `BlackjackService`.

use croupier_api::blackjack::v1::blackjack_service_server::BlackjackService;
use croupier_api::blackjack::v1::*;
use croupier_blackjack::table::{self, Move, Violation};
use croupier_game::Chips;
use croupier_hosting::Call;
use croupier_server::{Reason, error};
use croupier_table::{Refusal, Request as Ask};
use croupier_table_host::error::refusal_status;
use croupier_table_host::wire;
use tonic::{Request, Response};

use super::{Answer, calculate};
use crate::games::blackjack::{CHOICES, advice};
use crate::games::odds::Solved;
use crate::games::{HostedBlackjack, round_id};
use crate::tables::GameTables;

#[tonic::async_trait]
impl BlackjackService for GameTables<HostedBlackjack> {
    async fn place_bet(&self, request: Request<PlaceBetRequest>) -> Answer<PlaceBetResponse> {
        let call = Call::of(request)?;
        let bet = Move::Bet {
            round: round_id(&call.message.round_id)?,
            amount: Chips(call.message.amount),
            entropy: call.message.entropy.clone(),
        };
        let cursor = self.bet(&call, &call.message.table_id, bet).await?;
        Ok(Response::new(PlaceBetResponse { cursor }))
    }

    async fn act(&self, request: Request<ActRequest>) -> Answer<ActResponse> {
        let call = Call::of(request)?;
        let named = CHOICES
            .iter()
            .find(|(_, name)| *name == call.message.action());
        let unnamed = || error::invalid_field("action", "must be one of the turn's legal_actions");
        let ask = Ask::Play(Move::Decide {
            round: round_id(&call.message.round_id)?,
            turn: call.message.turn_id.cast_unsigned(),
            choice: named.ok_or_else(unnamed)?.0,
        });
        let cursor = self.request(&call, &call.message.table_id, ask).await?;
        Ok(Response::new(ActResponse { cursor }))
    }

    async fn get_hint(&self, request: Request<GetHintRequest>) -> Answer<GetHintResponse> {
        let Call { caller, message } = Call::of(request)?;
        self.hints.check(&caller.player)?;
        let id = wire::table_id(&message.table_id)?;
        let room = self.host.rooms.read_as(&id, caller.player, None).await?;
        let refuse = refusal_status::<HostedBlackjack>;
        let seat = room
            .game
            .seat_of(caller.player)
            .ok_or_else(|| refuse(Refusal::NotSeated))?;
        if !room.game.settings().allow_hints {
            return Err(error::status(
                Reason::HintsNotAllowed,
                "this table gives no hints",
            ));
        }
        let (record, turn) = room
            .game
            .rules()
            .turn()
            .ok_or_else(|| refuse(Violation::TurnPassed.into()))?;
        if turn.seat != seat {
            return Err(refuse(Violation::NotYourTurn(turn.seat).into()));
        }
        let (round, rules) = (
            record.round().map_err(error::internal)?,
            record.settings.rules,
        );
        let worth = calculate(move || table::Advice::new(&round, turn.id, &Solved::of(rules).odds));
        Ok(Response::new(GetHintResponse {
            round_id: record.id.to_string(),
            advice: worth.await?.map(advice),
        }))
    }
}
