//! `croupier admin reports`, `resolve`, `mute`, `rename` and `chat`.

use std::time::Duration;

use clap::Subcommand;
use clap::builder::BoolishValueParser;
use croupier_api::accounts::v1::moderation_service_client::ModerationServiceClient;
use croupier_api::accounts::v1::*;
use croupier_server::InternalChannel;
use serde_json::json;
use tonic::Status;

use super::Target;
use super::report::{self, Report};
use crate::terminal::plain;

#[derive(Clone, Subcommand)]
pub enum Action {
    /// List players' open abuse reports, oldest first
    Reports {
        /// List the closed ones instead
        #[arg(long)]
        resolved: bool,
        /// How many to list, up to 1000
        #[arg(long, value_name = "N", default_value_t = 50, value_parser = clap::value_parser!(i32).range(1..=1000))]
        limit: i32,
    },
    /// Close an abuse report
    Resolve {
        /// Its id
        report: String,
        /// Why, for the log
        #[arg(long)]
        reason: Option<String>,
    },
    /// Refuse a player's chat for a time
    Mute {
        #[command(flatten)]
        target: Target,
        /// Such as 2h or 7days; 0s lifts a mute
        #[arg(value_parser = humantime::parse_duration)]
        time: Duration,
    },
    /// Replace a player's name, and clear their profile
    Rename {
        #[command(flatten)]
        target: Target,
        /// The new name [default: a made-up one]
        name: Option<String>,
    },
    /// Switch everyone's chat on or off
    Chat {
        /// on or off
        #[arg(action = clap::ArgAction::Set, value_parser = BoolishValueParser::new(), hide_possible_values = true)]
        state: bool,
        /// Why, for the log
        #[arg(long)]
        reason: Option<String>,
    },
}

fn abuse(abuse: AbuseReport) -> Report {
    let kind = report::word(abuse.kind().as_str_name(), "ABUSE_KIND_");
    let AbuseReport {
        report_id,
        reporter_id,
        player_id,
        comment,
        quote,
        ..
    } = abuse;
    let (at, resolved) = (
        report::time(abuse.create_time),
        abuse.resolve_time.is_some(),
    );
    Report {
        text: plain(&format!(
            "{report_id}  {at}  {reporter_id} reports {player_id} ({kind}): {comment} “{quote}”"
        )),
        json: json!({
            "report_id": report_id, "reporter_id": reporter_id, "player_id": player_id, "kind": kind,
            "comment": comment, "quote": quote, "create_time": at, "resolved": resolved,
        }),
    }
}

pub async fn perform(
    channel: InternalChannel,
    action: Action,
    operator: String,
    request_id: String,
) -> Result<Vec<Report>, Status> {
    let mut client = ModerationServiceClient::new(channel);
    Ok(vec![match action {
        Action::Reports { resolved, limit } => {
            let request = ListAbuseReportsRequest {
                resolved,
                page_size: limit,
                page_token: String::new(),
            };
            return Ok(client
                .list_abuse_reports(request)
                .await?
                .into_inner()
                .reports
                .into_iter()
                .map(abuse)
                .collect());
        }
        Action::Resolve { report, reason } => {
            let request = ResolveAbuseReportRequest {
                report_id: report,
                reason: reason.unwrap_or_default(),
                operator,
                request_id,
            };
            abuse(
                client
                    .resolve_abuse_report(request)
                    .await?
                    .into_inner()
                    .report
                    .unwrap_or_default(),
            )
        }
        Action::Mute {
            target: Target { player, reason },
            time,
        } => {
            let request = MutePlayerRequest {
                player,
                duration: time.try_into().ok(),
                reason: reason.unwrap_or_default(),
                operator,
                request_id,
            };
            let muted = client.mute_player(request).await?.into_inner();
            let (mut report, until) = (
                report::player(muted.player),
                report::time(muted.expire_time),
            );
            report.text += &format!("\nThey may chat from {until}.");
            report.json["expire_time"] = json!(until);
            report
        }
        Action::Rename {
            target: Target { player, reason },
            name,
        } => {
            let request = RenamePlayerRequest {
                player,
                name: name.unwrap_or_default(),
                reason: reason.unwrap_or_default(),
                operator,
                request_id,
            };
            report::player(client.rename_player(request).await?.into_inner().player)
        }
        Action::Chat {
            state: enabled,
            reason,
        } => {
            client
                .set_chat_enabled(SetChatEnabledRequest {
                    enabled,
                    reason: reason.unwrap_or_default(),
                    operator,
                    request_id,
                })
                .await?;
            Report {
                text: format!("Chat is {}.", if enabled { "on" } else { "off" }),
                json: json!({ "chat_enabled": enabled }),
            }
        }
    }])
}
