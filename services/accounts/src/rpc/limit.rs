//! `LimitService`.

use std::time::Duration;

use croupier_api::accounts::v1::limit_service_server::LimitService;
use croupier_api::accounts::v1::*;
use croupier_server::error::{invalid_field, out_of_bounds};
use croupier_server::sql::Database;
use croupier_server::{Caller, text};
use tonic::Request;

use super::{Reply, fields};
use crate::error::Error;
use crate::limits::{self, Change, Period};

const MAX_BREAK: Duration = Duration::from_hours(24 * 3653);

pub struct LimitRpc(pub Database);

#[tonic::async_trait]
impl LimitService for LimitRpc {
    async fn get_limits(&self, request: Request<GetLimitsRequest>) -> Reply<GetLimitsResponse> {
        let player = Caller::of(&request)?.player;
        let mut tx = self.0.snapshot().await.map_err(Error::from)?;
        Ok(GetLimitsResponse {
            limits: Some(limits::read(&mut tx, player).await?),
        }
        .into())
    }

    async fn set_loss_limit(
        &self,
        request: Request<SetLossLimitRequest>,
    ) -> Reply<SetLossLimitResponse> {
        let (player, request) = (Caller::of(&request)?.player, request.into_inner());
        let period = match request.period() {
            LimitPeriod::Day => Period::Day,
            LimitPeriod::Week => Period::Week,
            LimitPeriod::Month => Period::Month,
            LimitPeriod::Unspecified => {
                return Err(invalid_field("period", "must be a day, a week or a month"));
            }
        };
        let amount = request
            .amount
            .map(|amount| fields::amount("amount", amount, 0))
            .transpose()?;
        let limits = limits::change(
            &self.0,
            player,
            Change::LossLimit(period, amount),
            text::request_id(&request.request_id)?,
        )
        .await?;
        Ok(SetLossLimitResponse {
            limits: Some(limits),
        }
        .into())
    }

    async fn take_break(&self, request: Request<TakeBreakRequest>) -> Reply<TakeBreakResponse> {
        let (player, request) = (Caller::of(&request)?.player, request.into_inner());
        let length = request
            .duration
            .and_then(|length| Duration::try_from(length).ok())
            .filter(|length| *length <= MAX_BREAK);
        let length = length.ok_or_else(|| {
            out_of_bounds(
                "duration",
                ("0s", format_args!("{}s", MAX_BREAK.as_secs())),
                "is required, from zero to ten years",
            )
        })?;
        let limits = limits::change(
            &self.0,
            player,
            Change::Break(length),
            text::request_id(&request.request_id)?,
        )
        .await?;
        Ok(TakeBreakResponse {
            limits: Some(limits),
        }
        .into())
    }
}
