//! `croupier admin search` and `statement`.

use clap::Subcommand;
use croupier_api::accounts::v1::support_service_client::SupportServiceClient;
use croupier_api::accounts::v1::*;
use croupier_server::InternalChannel;
use serde_json::json;
use tonic::Status;

use super::pages::pages;
use super::report::{self, Report, change, time, word};
use crate::terminal::{grouped, plain};

#[derive(Clone, Subcommand)]
pub enum Action {
    /// Find players, with guests and the banned
    Search {
        /// Part of a name, a whole player id, or the `sub` of an outside identity
        query: String,
        /// How many to list
        #[arg(long, value_name = "N", default_value_t = 20)]
        limit: usize,
    },
    /// List each movement of a player's chips, newest first
    Statement {
        /// An id or a registered name
        player: String,
        /// How many entries to list
        #[arg(long, value_name = "N", default_value_t = 50)]
        limit: usize,
    },
}

impl Action {
    pub async fn perform(
        self,
        channel: InternalChannel,
        operator: String,
    ) -> Result<Vec<Report>, Status> {
        let mut client = SupportServiceClient::new(channel);
        match self {
            Self::Search { query, limit } => {
                let players = pages(limit, async |page_size, page_token| {
                    let request = SearchPlayersRequest {
                        query: query.clone(),
                        operator: operator.clone(),
                        page_size,
                        page_token,
                    };
                    let page = client.search_players(request).await?.into_inner();
                    Ok((page.players, page.next_page_token))
                });
                let players = players.await?.into_iter();
                Ok(players.map(Some).map(report::player).collect())
            }
            Self::Statement { player, limit } => {
                let entries = pages(limit, async |page_size, page_token| {
                    let request = ListPlayerEntriesRequest {
                        player: player.clone(),
                        operator: operator.clone(),
                        page_size,
                        page_token,
                    };
                    let page = client.list_player_entries(request).await?.into_inner();
                    Ok((page.entries, page.next_page_token))
                });
                Ok(entries.await?.into_iter().map(entry).collect())
            }
        }
    }
}

fn entry(entry: StatementEntry) -> Report {
    let kind = word(entry.kind().as_str_name(), "ENTRY_KIND_");
    let (at, balance) = (time(entry.create_time), entry.balance.unwrap_or_default());
    let mut about = vec![&*entry.game, &entry.table_id, &entry.reference];
    about.retain(|text| !text.is_empty());
    let part = |label, chips| match chips {
        0 => String::new(),
        _ => format!("{label} {}", change(chips)),
    };
    let line = format!(
        "{:>6}  {at}  {kind:<14}  {:<17}  {:<17}  worth {:<11}  {}",
        entry.number,
        part("wallet", entry.wallet_change),
        part("tables", entry.at_tables_change),
        grouped(balance.net_worth),
        about.join("  "),
    );
    Report {
        text: plain(line.trim_end()),
        json: json!({
            "number": entry.number, "create_time": at, "kind": kind,
            "wallet_change": entry.wallet_change, "at_tables_change": entry.at_tables_change,
            "wallet": balance.wallet, "at_tables": balance.at_tables, "net_worth": balance.net_worth,
            "game": entry.game, "table_id": entry.table_id, "reference": entry.reference,
        }),
    }
}
