//! `croupier admin hands` and `hand`: finished hands, as one player saw them.

use clap::Subcommand;
use croupier_api::cards::v1::Card;
use croupier_api::tables::v1::table_admin_service_client::TableAdminServiceClient;
use croupier_api::tables::v1::*;
use croupier_client::apply_event;
use croupier_server::InternalChannel;
use serde_json::json;
use tonic::Status;

use super::pages::pages;
use super::report::{Report, change, time};
use crate::commands::play::narrate::narrate;
use crate::terminal::{grouped, plain};

/// Seats count from 1, so everyone is told of by name.
const NO_SEAT: i32 = 0;

#[derive(Clone, Subcommand)]
pub enum Action {
    /// List a player's finished poker hands, newest first
    Hands {
        /// An id or a registered name
        player: String,
        /// How many to list
        #[arg(long, value_name = "N", default_value_t = 50)]
        limit: usize,
    },
    /// Show one of those hands, with no card that the player did not see
    Hand {
        /// An id or a registered name
        player: String,
        /// The hand's id, from `hands` or the statement
        hand: String,
    },
}

impl Action {
    pub async fn perform(
        self,
        mut client: TableAdminServiceClient<InternalChannel>,
        operator: String,
    ) -> Result<Vec<Report>, Status> {
        match self {
            Self::Hands { player, limit } => {
                let hands = pages(limit, async |page_size, page_token| {
                    let request = ListPlayerHandsRequest {
                        player: player.clone(),
                        operator: operator.clone(),
                        page_size,
                        page_token,
                    };
                    let page = client.list_player_hands(request).await?.into_inner();
                    Ok((page.hands, page.next_page_token))
                });
                Ok(hands.await?.into_iter().map(listed).collect())
            }
            Self::Hand { player, hand } => {
                let request = GetPlayerHandRequest {
                    player,
                    hand_id: hand,
                    operator,
                };
                let record = client.get_player_hand(request).await?.into_inner().hand;
                Ok(vec![retold(record.unwrap_or_default())])
            }
        }
    }
}

/// Such as `As Td`.
fn cards(cards: &[Card]) -> String {
    let face = |card: &Card| {
        croupier_cards::Card::try_from(*card).map_or("??".to_owned(), |card| card.to_string())
    };
    Vec::from_iter(cards.iter().map(face)).join(" ")
}

fn listed(hand: HandSummary) -> Report {
    let (at, own, board) = (
        time(hand.start_time),
        cards(&hand.cards),
        cards(&hand.board),
    );
    Report {
        text: plain(&format!(
            "{}  {at}  {own:<5}  {board:<14}  {:>10}  {}",
            hand.hand_id,
            change(hand.net),
            hand.table_name
        )),
        json: json!({
            "hand_id": hand.hand_id, "table_id": hand.table_id, "table_name": hand.table_name,
            "number": hand.number, "start_time": at, "cards": own, "board": board,
            "net": hand.net, "rake": hand.rake,
        }),
    }
}

fn retold(record: HandRecord) -> Report {
    let mut report = listed(record.summary.unwrap_or_default());
    for seat in &record.seats {
        let (number, stack) = (seat.seat, grouped(seat.stack));
        let line = format!("{number}  {}  {stack:>9}  {}", seat.player_id, seat.name);
        report.text += &format!("\n  {}", plain(&line));
    }
    let seat = |it: &Seat| json!({"seat": it.seat, "player_id": it.player_id, "name": it.name, "stack": it.stack, "bot": it.bot});
    report.json["seats"] = record.seats.iter().map(seat).collect();
    report.json["phh"] = json!(record.phh);

    let mut table = Table {
        seats: record.seats,
        ..Table::default()
    };
    for event in &record.events {
        if let Some(line) = (event.kind.as_ref()).and_then(|kind| narrate(kind, &table, NO_SEAT)) {
            report.text += &format!("\n{line}");
        }
        apply_event(&mut table, "", event);
    }
    report
}
