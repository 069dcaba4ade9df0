//! Carries out one command of `croupier admin`.

use croupier_api::accounts::v1::admin_service_client::AdminServiceClient;
use croupier_api::accounts::v1::*;
use croupier_api::tables::v1::table_admin_service_client::TableAdminServiceClient;
use croupier_server::InternalChannel;
use tonic::Status;

use super::house::House;
use super::pages::pages;
use super::report::{self, Report};
use super::{Action, Adjustment, Target, moderation};

/// The connections that a command may need, and who gives it.
#[derive(Clone)]
pub struct Desk {
    pub channel: InternalChannel,
    /// The tables service, for a command that is mainly another service's.
    pub tables: InternalChannel,
    pub house: House,
    pub operator: String,
    pub request_id: String,
}

impl Desk {
    pub(super) async fn perform(self, action: Action) -> Result<Vec<Report>, Status> {
        let Self {
            channel,
            tables: tables_channel,
            house,
            operator,
            request_id,
        } = self;
        let tables = TableAdminServiceClient::new(channel.clone());
        let mut client = AdminServiceClient::new(channel.clone());
        let sign = if matches!(action, Action::Take(_)) {
            -1
        } else {
            1
        };
        let report = match action {
            Action::Find { player } => report::found(
                client
                    .find_player(FindPlayerRequest { player, operator })
                    .await?
                    .into_inner(),
            ),
            Action::Grant(change) | Action::Take(change) => {
                let Adjustment {
                    player,
                    chips,
                    reason,
                } = change;
                let request = AdjustChipsRequest {
                    player,
                    amount: sign * chips,
                    reason,
                    operator,
                    request_id,
                };
                report::adjusted(client.adjust_chips(request).await?.into_inner())
            }
            Action::ResetPassword(Target { player, reason }) => {
                let reason = reason.unwrap_or_default();
                let request = IssuePasswordResetRequest {
                    player,
                    reason,
                    operator,
                    request_id,
                };
                report::reset(client.issue_password_reset(request).await?.into_inner())
            }
            Action::Ban(Target { player, reason }) => {
                let reason = reason.unwrap_or_default();
                let request = BanPlayerRequest {
                    player,
                    reason,
                    operator,
                    request_id,
                };
                report::player(client.ban_player(request).await?.into_inner().player)
            }
            Action::Unban(Target { player, reason }) => {
                let reason = reason.unwrap_or_default();
                let request = UnbanPlayerRequest {
                    player,
                    reason,
                    operator,
                    request_id,
                };
                report::player(client.unban_player(request).await?.into_inner().player)
            }
            Action::RotateKey {
                withdraw_old_keys,
                reason,
            } => {
                let reason = reason.unwrap_or_default();
                let request = RotateSigningKeyRequest {
                    withdraw_old_keys,
                    reason,
                    operator,
                    request_id,
                };
                report::rotated(client.rotate_signing_key(request).await?.into_inner())
            }
            Action::Overview(overview) => overview.perform(channel, tables_channel).await?,
            Action::Flows(flows) => return flows.perform(channel).await,
            Action::SetFields(fields) => fields.perform(client, operator, request_id).await?,
            Action::Keys(action) => return action.perform(channel, operator, request_id).await,
            Action::Support(action) => return action.perform(channel, operator).await,
            Action::Hands(action) => return action.perform(tables, operator).await,
            Action::Rounds(rounds) => return rounds.perform(&house, operator).await,
            Action::Tables(action) => {
                return action.perform(tables, &house, operator, request_id).await;
            }
            Action::Tournaments(action) => {
                return action.perform(channel, operator, request_id).await;
            }
            Action::Maintenance(switch) => switch.perform(tables, &house, operator).await?,
            Action::Upgrade(action) => action.perform(channel, operator, request_id).await?,
            Action::Moderation(action) => {
                return moderation::perform(channel, action, operator, request_id).await;
            }
            Action::Log { player, limit } => {
                return log(client, player.unwrap_or_default(), limit).await;
            }
        };
        Ok(vec![report])
    }
}

async fn log(
    mut client: AdminServiceClient<InternalChannel>,
    player: String,
    limit: usize,
) -> Result<Vec<Report>, Status> {
    let actions = pages(limit, async |page_size, page_token| {
        let request = ListAdminActionsRequest {
            player: player.clone(),
            page_size,
            page_token,
        };
        let page = client.list_admin_actions(request).await?.into_inner();
        Ok((page.actions, page.next_page_token))
    });
    Ok(actions.await?.into_iter().map(report::action).collect())
}
