//! `ModerationService`.

use std::time::Duration;

use croupier_api::accounts::v1::moderation_service_server::ModerationService;
use croupier_api::accounts::v1::*;
use croupier_server::error::out_of_bounds;
use croupier_server::{Operator, clock, paging};
use tonic::Request;

use super::admin::action;
use super::{Reply, fields};
use crate::admin::Admin;
use crate::error::Error;
use crate::identity::name::Name;
use crate::identity::players;
use crate::people::{blocks, chat, profile, reports};
use crate::report::flows;

const DEFAULT_FLOW_DAYS: i64 = 7;
const MAX_MUTE: Duration = Duration::from_hours(100 * 366 * 24);

pub struct ModerationRpc(pub Admin);

#[tonic::async_trait]
impl ModerationService for ModerationRpc {
    async fn list_abuse_reports(
        &self,
        request: Request<ListAbuseReportsRequest>,
    ) -> Reply<ListAbuseReportsResponse> {
        let ListAbuseReportsRequest {
            resolved,
            page_size,
            page_token,
        } = request.into_inner();
        let (scope, size) = (
            format!("abuse reports {resolved}"),
            paging::size(page_size, 50, 1000)?,
        );
        let after = paging::position(&scope, &page_token)?.unwrap_or_default();
        let mut reports = reports::list(&self.0.db, resolved, after, size + 1).await?;
        let place = |last: &AbuseReport| {
            (
                clock::from_proto(last.create_time.unwrap_or_default()),
                last.report_id.clone(),
            )
        };
        let next_page_token = paging::finish(&scope, &mut reports, size, place);
        let mut named = Vec::new();
        for report in &reports {
            named.extend([&*report.player_id, &*report.reporter_id]);
        }
        let players = players::find_all(&self.0.db, &named).await?;
        Ok(ListAbuseReportsResponse {
            reports,
            next_page_token,
            players,
        }
        .into())
    }

    async fn find_chip_flows(
        &self,
        request: Request<FindChipFlowsRequest>,
    ) -> Reply<FindChipFlowsResponse> {
        let days = fields::days(request.get_ref().days, DEFAULT_FLOW_DAYS, flows::MAX_DAYS)?;
        let flows = flows::find(&self.0.db, days).await?;
        Ok(FindChipFlowsResponse { flows }.into())
    }

    async fn resolve_abuse_report(
        &self,
        request: Request<ResolveAbuseReportRequest>,
    ) -> Reply<ResolveAbuseReportResponse> {
        let by = Operator::of(&request);
        let ResolveAbuseReportRequest {
            report_id,
            reason,
            operator,
            request_id,
        } = request.into_inner();
        let action = action(
            &by,
            AdminActionKind::ResolveAbuseReport,
            &reason,
            &operator,
            &request_id,
        )?;
        let report_id = fields::id("report_id", report_id.trim().to_lowercase())?;
        let report = Some(self.0.resolve_report(&report_id, &action).await?);
        Ok(ResolveAbuseReportResponse { report }.into())
    }

    async fn mute_player(&self, request: Request<MutePlayerRequest>) -> Reply<MutePlayerResponse> {
        let by = Operator::of(&request);
        let MutePlayerRequest {
            player,
            duration,
            reason,
            operator,
            request_id,
        } = request.into_inner();
        let length = duration.and_then(|length| Duration::try_from(length).ok());
        let length = length.filter(|length| *length <= MAX_MUTE);
        let length = length.ok_or_else(|| {
            out_of_bounds(
                "duration",
                ("0s", format_args!("{}s", MAX_MUTE.as_secs())),
                "must be from zero to 100 years",
            )
        })?;
        let kind = if length.is_zero() {
            AdminActionKind::UnmutePlayer
        } else {
            AdminActionKind::MutePlayer
        };
        let action = action(&by, kind, &reason, &operator, &request_id)?;
        let (account, until) = self.0.mute(&player, &action, length).await?;
        Ok(MutePlayerResponse {
            player: Some(account.to_proto()),
            expire_time: Some(clock::to_proto(until)),
        }
        .into())
    }

    async fn rename_player(
        &self,
        request: Request<RenamePlayerRequest>,
    ) -> Reply<RenamePlayerResponse> {
        let by = Operator::of(&request);
        let RenamePlayerRequest {
            player,
            name,
            reason,
            operator,
            request_id,
        } = request.into_inner();
        let action = action(
            &by,
            AdminActionKind::RenamePlayer,
            &reason,
            &operator,
            &request_id,
        )?;
        let name = Name::optional(&name)?.unwrap_or_else(|| Name::made_up("Player"));
        let player = Some(self.0.rename(&player, &action, &name).await?.to_proto());
        Ok(RenamePlayerResponse { player }.into())
    }

    async fn get_chat_enabled(
        &self,
        _: Request<GetChatEnabledRequest>,
    ) -> Reply<GetChatEnabledResponse> {
        let mut connection = self.0.db.pool().acquire().await.map_err(Error::from)?;
        let enabled = chat::is_enabled(&mut connection).await?;
        Ok(GetChatEnabledResponse { enabled }.into())
    }

    async fn set_chat_enabled(
        &self,
        request: Request<SetChatEnabledRequest>,
    ) -> Reply<SetChatEnabledResponse> {
        let by = Operator::of(&request);
        let SetChatEnabledRequest {
            enabled,
            reason,
            operator,
            request_id,
        } = request.into_inner();
        let kind = if enabled {
            AdminActionKind::EnableChat
        } else {
            AdminActionKind::DisableChat
        };
        self.0
            .enable_chat(
                &action(&by, kind, &reason, &operator, &request_id)?,
                enabled,
            )
            .await?;
        Ok(SetChatEnabledResponse {}.into())
    }

    async fn get_speaker(&self, request: Request<GetSpeakerRequest>) -> Reply<GetSpeakerResponse> {
        let player = fields::player("player_id", &request.get_ref().player_id)?;
        let mut connection = self.0.db.pool().acquire().await.map_err(Error::from)?;
        let account = players::get(&mut connection, player).await?;
        let mut speaker = GetSpeakerResponse {
            closed: account.state != PlayerState::Active,
            name: account.name,
            profile: profile::get(&mut connection, player).await?,
            blocker_ids: Vec::new(),
        };
        if request.get_ref().chatting {
            speaker.blocker_ids = chat::blockers(&mut connection, player).await?;
        }
        Ok(speaker.into())
    }

    async fn get_listener(
        &self,
        request: Request<GetListenerRequest>,
    ) -> Reply<GetListenerResponse> {
        let player = fields::player("player_id", &request.get_ref().player_id)?;
        let mut connection = self.0.db.pool().acquire().await.map_err(Error::from)?;
        let blocked = blocks::list(&mut connection, player, -1, blocks::MAX_BLOCKS).await?;
        let blocked_ids = blocked
            .into_iter()
            .map(|blocked| blocked.player_id)
            .collect();
        Ok(GetListenerResponse { blocked_ids }.into())
    }
}
