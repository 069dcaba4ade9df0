//! `croupier admin tables` and `croupier admin maintenance`.

use std::fmt::Write;
use std::time::Duration;

use clap::Subcommand;
use croupier_api::tables::v1::table_admin_service_client::TableAdminServiceClient;
use croupier_api::tables::v1::*;
use croupier_server::{InternalChannel, clock};
use serde_json::{Value, json};
use tonic::Status;

use super::report::{Report, time, word};
use crate::terminal::{grouped, plain};

type Client = TableAdminServiceClient<InternalChannel>;

const WAIT_INTERVAL: Duration = Duration::from_millis(500);

#[derive(Clone, Subcommand)]
pub enum Action {
    /// List every table, with the private ones
    List,
    /// Show a table's seats, hand and books; never hidden cards
    Inspect {
        /// The table's id
        table: String,
    },
    /// Fold a player's hand and cash them out
    RemovePlayer {
        /// The table's id
        table: String,
        /// The player's id, as `inspect` shows it
        player: String,
        /// Why, for the log
        #[arg(long)]
        reason: Option<String>,
    },
    /// Finish the hand, return every stake and remove the table
    Close {
        /// The table's id
        table: String,
        /// Why, for the log
        #[arg(long)]
        reason: Option<String>,
    },
}

#[derive(Clone, Subcommand)]
pub enum Switch {
    /// Finish the hands and bouts in progress, start no more, and refuse spins
    On {
        /// What players are told
        #[arg(long)]
        message: Option<String>,
        /// How long players should expect it to last, such as 15m; it never ends by itself
        #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
        expected: Option<Duration>,
        /// Return only once every hand is over and in the ledger
        #[arg(long)]
        wait: bool,
    },
    /// Let play go on
    Off,
    /// Show the switch, and how many tables are still busy
    Status,
}

impl Action {
    pub async fn perform(
        self,
        mut client: Client,
        operator: String,
        request_id: String,
    ) -> Result<Vec<Report>, Status> {
        let report = match self {
            Self::List => return list(client).await,
            Self::Inspect { table } => {
                let request = InspectTableRequest { table_id: table };
                inspected(client.inspect_table(request).await?.into_inner())
            }
            Self::RemovePlayer {
                table,
                player,
                reason,
            } => {
                let report = Report {
                    text: plain(&format!("{player} is being cashed out of {table}")),
                    json: json!({ "table_id": table, "player_id": player }),
                };
                let request = RemovePlayerRequest {
                    table_id: table,
                    player_id: player,
                    reason: reason.unwrap_or_default(),
                    operator,
                    request_id,
                };
                client.remove_player(request).await.map(|_| report)?
            }
            Self::Close { table, reason } => {
                let report = Report {
                    text: plain(&format!("{table} closes once its hand is over")),
                    json: json!({ "table_id": table }),
                };
                let request = CloseTableRequest {
                    table_id: table,
                    reason: reason.unwrap_or_default(),
                    operator,
                    request_id,
                };
                client.close_table(request).await.map(|_| report)?
            }
        };
        Ok(vec![report])
    }
}

impl Switch {
    pub async fn perform(self, mut client: Client, operator: String) -> Result<Report, Status> {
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
        loop {
            let status = client
                .get_maintenance(GetMaintenanceRequest {})
                .await?
                .into_inner();
            if !waits || status.busy_tables == 0 {
                return Ok(switched(status));
            }
            tokio::time::sleep(WAIT_INTERVAL).await;
        }
    }
}

async fn list(mut client: Client) -> Result<Vec<Report>, Status> {
    let (mut reports, mut request) = (Vec::new(), ListAllTablesRequest::default());
    loop {
        let page = client.list_all_tables(request.clone()).await?.into_inner();
        reports.extend(page.tables.into_iter().map(listed));
        if page.next_page_token.is_empty() {
            return Ok(reports);
        }
        request.page_token = page.next_page_token;
    }
}

fn listed(table: TableSummary) -> Report {
    let TableSummary {
        table_id,
        house,
        people,
        bots,
        ..
    } = table;
    let Settings {
        name, invite_only, ..
    } = table.settings.unwrap_or_default();
    let kind = match (house, invite_only) {
        (true, _) => "house",
        (_, true) => "private",
        _ => "public",
    };
    Report {
        text: plain(&format!(
            "{table_id:16}  {kind:7}  people: {people}  bots: {bots}  {name}"
        )),
        json: json!({ "table_id": table_id, "name": name, "kind": kind, "people": people, "bots": bots }),
    }
}

fn inspected(found: InspectTableResponse) -> Report {
    let InspectTableResponse {
        closing,
        recovering,
        outbox_length,
        epoch,
        ..
    } = found;
    let table = found.table.unwrap_or_default();
    let name = table.settings.unwrap_or_default().name;
    let state = match (recovering, closing, &table.maintenance) {
        (true, ..) => "recovering",
        (_, true, _) => "closing",
        (.., Some(_)) => "maintenance",
        _ => "open",
    };
    let mut text = plain(&format!(
        "{} ({name}): {state}, epoch {epoch}, {outbox_length} waiting for the ledger",
        table.table_id
    ));
    let hand = table.hand.map(|hand| {
        let street = word(hand.street().as_str_name(), "STREET_");
        let (id, pot, to_act) = (
            hand.hand_id,
            hand.total_pot,
            hand.turn.map(|turn| turn.seat),
        );
        let turn = to_act
            .map(|seat| format!(", seat {seat} to act"))
            .unwrap_or_default();
        let _ = write!(
            text,
            "\nHand {}: {street}, pot {}{turn}",
            plain(&id),
            grouped(pot)
        );
        json!({ "hand_id": id, "street": street, "total_pot": pot, "seat_to_act": to_act })
    });
    let seats = table.seats.into_iter().map(|seat| {
        let status = word(seat.status().as_str_name(), "SEAT_STATUS_");
        let Seat {
            seat,
            player_id,
            name,
            stack,
            bot,
            disconnected,
            ..
        } = seat;
        let mark = match (bot, disconnected) {
            (true, _) => " (bot)",
            (_, true) => " (disconnected)",
            _ => "",
        };
        let line = format!(
            "{seat}  {player_id}  {:>9}  {status:11}  {name}{mark}",
            grouped(stack)
        );
        let _ = write!(text, "\n  {}", plain(&line));
        json!({
            "seat": seat, "player_id": player_id, "name": name, "stack": stack,
            "status": status, "bot": bot, "disconnected": disconnected,
        })
    });
    let json = json!({
        "table_id": table.table_id, "name": name, "state": state, "epoch": epoch,
        "outbox_length": outbox_length, "hand": hand, "seats": seats.collect::<Value>(),
    });
    Report { text, json }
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
