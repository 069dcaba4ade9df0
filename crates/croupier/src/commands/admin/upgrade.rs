//! `croupier admin upgrade`.

use clap::Subcommand;
use croupier_api::accounts::v1::control_service_client::ControlServiceClient;
use croupier_api::accounts::v1::{FinishUpgradeRequest, GetControlsRequest};
use croupier_server::InternalChannel;
use serde_json::json;
use tonic::{Code, Status};

use super::report::Report;

const ON: &str = "The upgrade switch is on. Every feature of this release works.";
const OFF: &str = "The upgrade switch is off, so replicas of the release before can still run.
Once none is left, turn it on with `croupier admin upgrade finish`. That rules out going back.";

#[derive(Clone, Subcommand)]
pub enum Action {
    /// Show whether the switch is on
    Status,
    /// Turn it on for good, once every replica of every service runs this release
    Finish {
        /// Why, for the log
        #[arg(long)]
        reason: Option<String>,
    },
}

impl Action {
    pub async fn perform(
        self,
        channel: InternalChannel,
        operator: String,
        request_id: String,
    ) -> Result<Report, Status> {
        let mut client = ControlServiceClient::new(channel);
        if let Self::Finish { reason } = self {
            let request = FinishUpgradeRequest {
                reason: reason.unwrap_or_default(),
                operator,
                request_id,
            };
            client.finish_upgrade(request).await.map_err(explain)?;
        }
        let reply = client.get_controls(GetControlsRequest {}).await;
        let controls = reply.map_err(explain)?.into_inner().controls;
        let is_on = controls.is_some_and(|controls| controls.upgrade_finished);
        Ok(Report {
            text: if is_on { ON } else { OFF }.to_owned(),
            json: json!({ "upgrade_finished": is_on }),
        })
    }
}

fn explain(status: Status) -> Status {
    match status.code() {
        Code::Unimplemented => Status::failed_precondition(
            "that address has no upgrade switch: it is an accounts replica of the release before, \
             or not the accounts service's internal listener",
        ),
        _ => status,
    }
}
