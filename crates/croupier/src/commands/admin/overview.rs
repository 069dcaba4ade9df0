//! `croupier admin overview`.

use std::io::{self, Write};

use croupier_accounts::split_table_id;
use croupier_api::accounts::v1::overview_service_client::OverviewServiceClient;
use croupier_api::accounts::v1::{DailyTake, GetOverviewRequest, StuckStake};
use croupier_server::InternalChannel;
use serde_json::json;
use tonic::Status;

use super::report::{Report, time};
use super::tournaments;
use crate::terminal::{grouped, plain};

#[derive(Clone, clap::Args)]
pub struct Args {
    /// How many days of the house's take to show, with today; at most 90
    #[arg(long, value_name = "N", default_value_t = 7)]
    #[arg(value_parser = clap::value_parser!(i32).range(1..))]
    days: i32,
}

impl Args {
    pub async fn perform(
        self,
        accounts: InternalChannel,
        tables: InternalChannel,
    ) -> Result<Report, Status> {
        let mut client = OverviewServiceClient::new(accounts);
        let request = GetOverviewRequest { days: self.days };
        let overview = client.get_overview(request).await?.into_inner();
        let mut json = json!({"compute_time": time(overview.compute_time)});
        let mut lines = Vec::new();
        for (label, key, count) in [
            ("Players online", "players_online", overview.players_online),
            ("Accounts", "players", overview.players),
            (
                "Chips in wallets",
                "chips_in_wallets",
                overview.chips_in_wallets,
            ),
            (
                "Chips at tables",
                "chips_at_tables",
                overview.chips_at_tables,
            ),
            ("Chips owed", "chips_owed", overview.chips_owed),
            (
                "Stuck stakes",
                "stuck_stake_count",
                overview.stuck_stake_count.into(),
            ),
        ] {
            lines.push(format!("{label:<18}{:>16}", grouped(count)));
            json[key] = json!(count);
        }
        let stuck: Vec<_> = overview.stuck_stakes.into_iter().map(stuck).collect();
        lines.extend(stuck.iter().map(|it| it.text.clone()));
        json["stuck_stakes"] = stuck.into_iter().map(|it| it.json).collect();

        match tournaments::overview(tables).await {
            Ok(Report { text, json: part }) => {
                lines.extend([String::new(), text]);
                json["tournaments"] = part;
            }
            Err(cause) => drop(writeln!(io::stderr(), "Tournaments are left out: {cause}")),
        }

        let takes: Vec<_> = overview.takes.into_iter().map(take).collect();
        if !takes.is_empty() {
            let heading = row(
                "Day (UTC)",
                "Game",
                ["House's take", "Staked", "Rounds", "Players"],
            );
            lines.extend([String::new(), heading]);
        }
        lines.extend(takes.iter().map(|it| it.text.clone()));
        json["takes"] = takes.into_iter().map(|it| it.json).collect();
        let text = lines.join("\n");
        Ok(Report { text, json })
    }
}

fn row(day: &str, game: &str, [take, staked, rounds, players]: [&str; 4]) -> String {
    plain(&format!(
        "{day:<12}{game:<12}{take:>14}{staked:>16}{rounds:>12}{players:>10}"
    ))
}

fn take(it: DailyTake) -> Report {
    let start = time(it.start_time);
    let day = start.split('T').next().unwrap_or_default();
    let figures = [it.take, it.staked, it.rounds, it.players].map(grouped);
    Report {
        text: row(day, &it.game, figures.each_ref().map(String::as_str)),
        json: json!({
            "start_time": start, "game": it.game, "take": it.take, "staked": it.staked,
            "rounds": it.rounds, "players": it.players,
        }),
    }
}

fn stuck(it: StuckStake) -> Report {
    let (stake, since) = (it.stake.unwrap_or_default(), time(it.last_use_time));
    let (game, table_id) = split_table_id(&stake.table_id);
    let closed = if it.owner_closed {
        ", whose account is closed,"
    } else {
        ""
    };
    let (player, chips) = (&stake.player_id, grouped(stake.balance));
    Report {
        text: plain(&format!(
            "  {player}{closed} has {chips} at table {table_id}, last used {since}"
        )),
        json: json!({
            "player_id": player, "game": game, "table_id": table_id, "balance": stake.balance,
            "last_use_time": since, "owner_closed": it.owner_closed,
        }),
    }
}
