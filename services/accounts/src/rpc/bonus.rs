//! `BonusService`.

use croupier_api::accounts::v1::bonus_service_server::BonusService;
use croupier_api::accounts::v1::*;
use croupier_server::error::invalid_field;
use croupier_server::{Caller, text};
use tonic::Request;

use super::Reply;
use crate::ledger::Bonuses;

pub struct BonusRpc(pub Bonuses);

#[tonic::async_trait]
impl BonusService for BonusRpc {
    async fn get_bonuses(&self, request: Request<GetBonusesRequest>) -> Reply<GetBonusesResponse> {
        let bonuses = self.0.list(Caller::of(&request)?.player).await?;
        Ok(GetBonusesResponse { bonuses }.into())
    }

    async fn claim_bonus(&self, request: Request<ClaimBonusRequest>) -> Reply<ClaimBonusResponse> {
        let (player, request) = (Caller::of(&request)?.player, request.into_inner());
        if request.kind() == BonusKind::Unspecified {
            return Err(invalid_field("kind", "must be the daily bonus or rescue"));
        }
        let request_id = text::request_id(&request.request_id)?;
        let (bonus, balance) = self.0.claim(player, request.kind(), request_id).await?;
        Ok(ClaimBonusResponse {
            bonus: Some(bonus),
            balance: Some(balance),
        }
        .into())
    }
}
