//! `RouletteService`.

use croupier_api::roulette::v1::roulette_service_server::RouletteService;
use croupier_api::roulette::v1::*;
use croupier_game::Chips;
use croupier_hosting::{Call, invite};
use croupier_roulette::table::{Change, MAX_BETS, Move};
use croupier_server::error::invalid_field;
use croupier_table_host::wire;
use tonic::{Request, Response, Status};

use super::Answer;
use crate::games::roulette::layout;
use crate::games::{HostedRoulette, round_id};
use crate::tables::GameTables;

fn plain(round: &str, change: Change) -> Result<Move, Status> {
    Ok(Move {
        round: round_id(round)?,
        is_finished: matches!(change, Change::Keep),
        entropy: Vec::new(),
        change,
    })
}

#[tonic::async_trait]
impl RouletteService for GameTables<HostedRoulette> {
    async fn get_layout(&self, request: Request<GetLayoutRequest>) -> Answer<GetLayoutResponse> {
        let Call { caller, message } = Call::of(request)?;
        let id = wire::table_id(&message.table_id)?;
        let code = invite::code(&message.invite_code)?;
        let room = (self.host.rooms.read_as(&id, caller.player, code.as_deref())).await?;
        Ok(Response::new(layout(room.game.settings())))
    }

    async fn place_bets(&self, request: Request<PlaceBetsRequest>) -> Answer<PlaceBetsResponse> {
        let call = Call::of(request)?;
        let asked = &call.message;
        if asked.bets.is_empty() {
            return Err(invalid_field("bets", "must have at least one bet"));
        }
        // One too many is enough for the table to refuse them.
        let bets = asked.bets.iter().take(MAX_BETS + 1);
        let bets = bets.map(|bet| (bet.spot_id.clone(), Chips(bet.amount)));
        let what = Move {
            entropy: asked.entropy.clone(),
            is_finished: asked.finish,
            ..plain(&asked.round_id, Change::Place(bets.collect()))?
        };
        let cursor = self.bet(&call, &asked.table_id, what).await?;
        Ok(Response::new(PlaceBetsResponse { cursor }))
    }

    async fn repeat_bets(&self, request: Request<RepeatBetsRequest>) -> Answer<RepeatBetsResponse> {
        let call = Call::of(request)?;
        let what = Move {
            entropy: call.message.entropy.clone(),
            is_finished: call.message.finish,
            ..plain(&call.message.round_id, Change::Repeat)?
        };
        let cursor = self.bet(&call, &call.message.table_id, what).await?;
        Ok(Response::new(RepeatBetsResponse { cursor }))
    }

    async fn undo_bets(&self, request: Request<UndoBetsRequest>) -> Answer<UndoBetsResponse> {
        let call = Call::of(request)?;
        let what = plain(&call.message.round_id, Change::Undo)?;
        let cursor = self.bet(&call, &call.message.table_id, what).await?;
        Ok(Response::new(UndoBetsResponse { cursor }))
    }

    async fn clear_bets(&self, request: Request<ClearBetsRequest>) -> Answer<ClearBetsResponse> {
        let call = Call::of(request)?;
        let what = plain(&call.message.round_id, Change::Clear)?;
        let cursor = self.bet(&call, &call.message.table_id, what).await?;
        Ok(Response::new(ClearBetsResponse { cursor }))
    }

    async fn finish_betting(
        &self,
        request: Request<FinishBettingRequest>,
    ) -> Answer<FinishBettingResponse> {
        let call = Call::of(request)?;
        let what = plain(&call.message.round_id, Change::Keep)?;
        let cursor = self.bet(&call, &call.message.table_id, what).await?;
        Ok(Response::new(FinishBettingResponse { cursor }))
    }
}
