//! `croupier admin flows`.

use croupier_api::accounts::v1::moderation_service_client::ModerationServiceClient;
use croupier_api::accounts::v1::{ChipFlow, FindChipFlowsRequest};
use croupier_server::InternalChannel;
use serde_json::json;
use tonic::Status;

use super::report::{Report, time};
use crate::terminal::{grouped, plain};

#[derive(Clone, clap::Args)]
pub struct Args {
    /// How many days to cover, with today; at most 30
    #[arg(long, value_name = "N", default_value_t = 7)]
    #[arg(value_parser = clap::value_parser!(i32).range(1..))]
    days: i32,
}

impl Args {
    pub async fn perform(self, channel: InternalChannel) -> Result<Vec<Report>, Status> {
        let mut client = ModerationServiceClient::new(channel);
        let request = FindChipFlowsRequest { days: self.days };
        let found = client.find_chip_flows(request).await?.into_inner();
        Ok(found.flows.into_iter().map(report).collect())
    }
}

fn report(flow: ChipFlow) -> Report {
    let (loser, winner) = (
        flow.loser.unwrap_or_default(),
        flow.winner.unwrap_or_default(),
    );
    let line = format!(
        "{} ({}) lost {} to {} ({}) in {} hands, and won back {}. The largest hand is {}.",
        loser.name,
        loser.player_id,
        grouped(flow.chips),
        winner.name,
        winner.player_id,
        flow.hands,
        grouped(flow.chips_back),
        flow.largest_hand_id,
    );
    Report {
        text: plain(&line),
        json: json!({
            "loser_id": loser.player_id, "loser_name": loser.name,
            "winner_id": winner.player_id, "winner_name": winner.name,
            "chips": flow.chips, "hands": flow.hands,
            "chips_back": flow.chips_back, "hands_back": flow.hands_back,
            "largest_hand_id": flow.largest_hand_id, "last_hand_time": time(flow.last_hand_time),
        }),
    }
}
