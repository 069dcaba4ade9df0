//! `croupier admin maintenance`.

use std::fmt::Write;
use std::time::Duration;

use clap::Subcommand;
use croupier_api::tables::v1::*;
use croupier_server::clock;
use serde_json::json;
use tonic::Status;

use super::house::{House, warn_of_gap};
use super::report::{Report, time};
use super::tables::Client;
use crate::terminal::plain;

const WAIT_INTERVAL: Duration = Duration::from_millis(500);

#[derive(Clone, Subcommand)]
pub enum Switch {
    /// Finish the hands, rounds and bouts in progress, start no more, and refuse spins
    On {
        /// What players are told
        #[arg(long)]
        message: Option<String>,
        /// How long players should expect it to last, such as 15m; it never ends by itself
        #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
        expected: Option<Duration>,
        /// Return only once every hand and round is over and in the ledger
        #[arg(long)]
        wait: bool,
    },
    /// Let play go on
    Off,
    /// Show the switch, and how many tables are still busy
    Status,
}

impl Switch {
    pub async fn perform(
        self,
        mut client: Client,
        house: &House,
        operator: String,
    ) -> Result<Report, Status> {
        let waits = matches!(self, Self::On { wait: true, .. });
        let change = match self {
            Self::On {
                message, expected, ..
            } => Some(Some(Maintenance {
                message: message.unwrap_or_default(),
                end_time: expected.map(|length| clock::to_proto(clock::now() + length)),
            })),
            Self::Off => Some(None),
            Self::Status => None,
        };
        if let Some(maintenance) = change {
            client
                .set_maintenance(SetMaintenanceRequest {
                    maintenance,
                    operator,
                })
                .await?;
        }
        let mut counts_house = None;
        loop {
            let status = client.get_maintenance(GetMaintenanceRequest {}).await?;
            let mut status = status.into_inner();
            if status.maintenance.is_some() && counts_house.is_none() {
                counts_house = Some(house.is_there().await);
            }
            if counts_house == Some(true) {
                match house.busy_tables().await {
                    Ok(busy) => status.busy_tables += busy,
                    Err(failure) if waits => return Err(failure),
                    // The switch is set, and can be shown, while that service is down.
                    Err(failure) => warn_of_gap(failure.message()),
                }
            }
            if !waits || status.busy_tables == 0 {
                return Ok(switched(status));
            }
            tokio::time::sleep(WAIT_INTERVAL).await;
        }
    }
}

fn switched(status: GetMaintenanceResponse) -> Report {
    let busy = status.busy_tables;
    let Some(Maintenance { message, end_time }) = status.maintenance else {
        return Report {
            text: "Maintenance is off.".to_owned(),
            json: json!({ "maintenance": false }),
        };
    };
    let mut text = match busy {
        0 => "Maintenance is on, and every table is still.".to_owned(),
        _ => format!("Maintenance is on. Tables still busy: {busy}."),
    };
    if !message.is_empty() {
        let _ = write!(text, "\nPlayers are told: {}", plain(&message));
    }
    let end_time = end_time.map(|end| time(Some(end)));
    let json = json!({ "maintenance": true, "message": message, "end_time": end_time, "busy_tables": busy });
    Report { text, json }
}
