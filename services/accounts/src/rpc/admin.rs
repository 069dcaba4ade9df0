//! `AdminService`.

use croupier_api::accounts::v1::admin_service_server::AdminService;
use croupier_api::accounts::v1::*;
use croupier_server::error::invalid_field;
use croupier_server::{Operator, clock, paging, random, text};
use tonic::{Request, Status};

use super::{Reply, fields};
use crate::admin::log::{self, Action};
use crate::admin::{self, Admin};
use crate::error::Error;
use crate::identity::players;
use crate::people::profile;

pub struct AdminRpc(pub Admin);

#[tonic::async_trait]
impl AdminService for AdminRpc {
    async fn find_player(&self, request: Request<FindPlayerRequest>) -> Reply<FindPlayerResponse> {
        let by = Operator::of(&request);
        let request = request.into_inner();
        let action = action(&by, AdminActionKind::FindPlayer, "", &request.operator, "")?;
        Ok(self.0.find(&request.player, &action).await?.into())
    }

    async fn adjust_chips(
        &self,
        request: Request<AdjustChipsRequest>,
    ) -> Reply<AdjustChipsResponse> {
        let by = Operator::of(&request);
        let request = request.into_inner();
        let action = action(
            &by,
            AdminActionKind::AdjustChips,
            &request.reason,
            &request.operator,
            &request.request_id,
        )?;
        let amount = fields::signed_amount("amount", request.amount)?;
        if amount == 0 {
            return Err(invalid_field("amount", "must not be zero"));
        } else if amount < 0 {
            by.require(Scope::Admin)?;
        }
        let account = self
            .0
            .adjust(&request.player, &Action { amount, ..action })
            .await?;
        Ok(AdjustChipsResponse {
            player: Some(account.to_proto()),
            balance: Some(account.balance),
        }
        .into())
    }

    async fn issue_password_reset(
        &self,
        request: Request<IssuePasswordResetRequest>,
    ) -> Reply<IssuePasswordResetResponse> {
        let by = Operator::of(&request);
        let request = request.into_inner();
        let action = action(
            &by,
            AdminActionKind::IssuePasswordReset,
            &request.reason,
            &request.operator,
            &request.request_id,
        )?;
        let (account, reset_code, expires_at) =
            self.0.issue_reset(&request.player, &action).await?;
        Ok(IssuePasswordResetResponse {
            player: Some(account.to_proto()),
            reset_code,
            expire_time: Some(clock::to_proto(expires_at)),
        }
        .into())
    }

    async fn ban_player(&self, request: Request<BanPlayerRequest>) -> Reply<BanPlayerResponse> {
        let by = Operator::of(&request);
        let request = request.into_inner();
        let action = action(
            &by,
            AdminActionKind::BanPlayer,
            &request.reason,
            &request.operator,
            &request.request_id,
        )?;
        let account = self
            .0
            .set_state(&request.player, &action, PlayerState::Banned)
            .await?;
        Ok(BanPlayerResponse {
            player: Some(account.to_proto()),
        }
        .into())
    }

    async fn unban_player(
        &self,
        request: Request<UnbanPlayerRequest>,
    ) -> Reply<UnbanPlayerResponse> {
        let by = Operator::of(&request);
        let request = request.into_inner();
        let action = action(
            &by,
            AdminActionKind::UnbanPlayer,
            &request.reason,
            &request.operator,
            &request.request_id,
        )?;
        let account = self
            .0
            .set_state(&request.player, &action, PlayerState::Active)
            .await?;
        Ok(UnbanPlayerResponse {
            player: Some(account.to_proto()),
        }
        .into())
    }

    async fn rotate_signing_key(
        &self,
        request: Request<RotateSigningKeyRequest>,
    ) -> Reply<RotateSigningKeyResponse> {
        let by = Operator::of(&request);
        let request = request.into_inner();
        let action = action(
            &by,
            AdminActionKind::RotateSigningKey,
            &request.reason,
            &request.operator,
            &request.request_id,
        )?;
        let (key_id, active_at) = self
            .0
            .rotate_key(&action, request.withdraw_old_keys)
            .await?;
        Ok(RotateSigningKeyResponse {
            key_id,
            activate_time: Some(clock::to_proto(active_at)),
        }
        .into())
    }

    async fn set_studio_fields(
        &self,
        request: Request<SetStudioFieldsRequest>,
    ) -> Reply<SetStudioFieldsResponse> {
        let (by, request) = (Operator::of(&request), request.into_inner());
        let fields = profile::check_fields("studio_fields", &request.studio_fields)?;
        let pairs: Vec<_> = fields
            .iter()
            .map(|(key, value)| format!("{key}={value}"))
            .collect();
        let action = Action {
            subject: pairs.join(", "),
            ..action(
                &by,
                AdminActionKind::SetStudioFields,
                &request.reason,
                &request.operator,
                &request.request_id,
            )?
        };
        let profile = Some(
            self.0
                .set_studio_fields(&request.player, &action, fields)
                .await?,
        );
        Ok(SetStudioFieldsResponse { profile }.into())
    }

    async fn list_admin_actions(
        &self,
        request: Request<ListAdminActionsRequest>,
    ) -> Reply<ListAdminActionsResponse> {
        let request = request.into_inner();
        let size = paging::size(request.page_size, 50, 1000)?;
        let mut connection = self.0.db.pool().acquire().await.map_err(Error::from)?;
        let player = match request.player.trim() {
            "" => None,
            player => Some(admin::resolve(&mut connection, player).await?),
        };
        let scope = format!("admin actions {player:?}");
        let mut rows = log::list(
            &mut connection,
            player,
            paging::position(&scope, &request.page_token)?,
            size + 1,
        )
        .await?;
        let next_page_token =
            paging::finish(&scope, &mut rows, size, |(position, _)| position.clone());
        drop(connection);
        let actions: Vec<_> = rows.into_iter().map(|(_, action)| action).collect();
        let named: Vec<_> = actions.iter().map(|action| &*action.player_id).collect();
        let players = players::find_all(&self.0.db, &named).await?;
        Ok(ListAdminActionsResponse {
            players,
            actions,
            next_page_token,
        }
        .into())
    }
}

pub(super) fn action(
    by: &Operator,
    kind: AdminActionKind,
    reason: &str,
    operator: &str,
    request_id: &str,
) -> Result<Action, Status> {
    let reason = fields::note("reason", reason)?;
    if reason.is_empty()
        && matches!(
            kind,
            AdminActionKind::AdjustChips | AdminActionKind::BanPlayer
        )
    {
        return Err(invalid_field("reason", "is required"));
    }
    let id = text::request_id(request_id)?.map_or_else(random::id, str::to_owned);
    Ok(Action {
        id,
        kind,
        amount: 0,
        reason,
        operator: fields::note("operator", operator)?,
        key_name: by.key_name().to_owned(),
        subject: String::new(),
    })
}
