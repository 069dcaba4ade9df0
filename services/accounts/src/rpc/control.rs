//! `ControlService`.

use croupier_api::accounts::v1::control_service_server::ControlService;
use croupier_api::accounts::v1::*;
use croupier_server::Operator;
use tonic::Request;

use super::admin::action;
use super::{Reply, fields};
use crate::Settings;
use crate::admin::Admin;
use crate::controls::{account_changes, switches};
use crate::error::Error;

pub struct ControlRpc {
    admin: Admin,
    /// Those that come from flags.
    fixed: Controls,
}

impl ControlRpc {
    pub fn new(admin: Admin, settings: &Settings) -> Self {
        let fixed = Controls {
            max_stake: settings.max_stake,
            disabled: settings.disabled(),
            player_tables: Some(settings.economy.player_tables()),
            event_feed: admin.ledger.outbox.is_on,
            ..Controls::default()
        };
        Self { admin, fixed }
    }
}

#[tonic::async_trait]
impl ControlService for ControlRpc {
    async fn get_controls(&self, _: Request<GetControlsRequest>) -> Reply<GetControlsResponse> {
        let mut connection = self.admin.db.pool().acquire().await.map_err(Error::from)?;
        let switches = switches::read(&mut connection).await.map_err(Error::from)?;
        let controls = Some(Controls {
            upgrade_finished: switches.upgrade_finished,
            maintenance: switches.maintenance,
            ..self.fixed.clone()
        });
        Ok(GetControlsResponse { controls }.into())
    }

    async fn finish_upgrade(
        &self,
        request: Request<FinishUpgradeRequest>,
    ) -> Reply<FinishUpgradeResponse> {
        let by = Operator::of(&request);
        let request = request.into_inner();
        let action = action(
            &by,
            AdminActionKind::FinishUpgrade,
            &request.reason,
            &request.operator,
            &request.request_id,
        )?;
        self.admin.finish_upgrade(&action).await?;
        Ok(FinishUpgradeResponse {}.into())
    }

    async fn relay_maintenance(
        &self,
        request: Request<RelayMaintenanceRequest>,
    ) -> Reply<RelayMaintenanceResponse> {
        let mut notice = request.into_inner().maintenance;
        if let Some(notice) = &mut notice {
            notice.message = fields::note("maintenance.message", &notice.message)?;
        }
        let stored = switches::set_maintenance(&self.admin.db, notice).await;
        stored.map_err(Error::from)?;
        Ok(RelayMaintenanceResponse {}.into())
    }

    async fn list_player_changes(
        &self,
        request: Request<ListPlayerChangesRequest>,
    ) -> Reply<ListPlayerChangesResponse> {
        let listed = account_changes::list(&self.admin.db, request.get_ref().after_sequence).await;
        let changes = listed.map_err(Error::from)?;
        Ok(ListPlayerChangesResponse { changes }.into())
    }
}
