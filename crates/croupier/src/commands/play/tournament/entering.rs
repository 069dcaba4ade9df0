//! Finds or makes the tournament to play, and pays for the entry.

use anyhow::{Context, ensure};
use clap::value_parser;
use croupier_api::tables::v1 as tables;
use croupier_api::tournaments::v1::*;
use croupier_client::Client;

use crate::commands::play::refused;
use crate::commands::play::screen::print;
use crate::terminal::plain;
use crate::tournament::words::price;
use crate::tournament::{chips, length};

const ENTRANTS: i32 = 18;
const BUY_IN: i64 = 100;
const STACK: i64 = 5_000;
const LEVEL_SECONDS: i64 = 180;

#[derive(clap::Args)]
#[command(next_help_heading = "A tournament")]
#[group(id = "tournament_flags")]
pub struct Args {
    /// Play a tournament: a new one against bots, or the one with this id or with --invite
    #[arg(long, value_name = "ID", num_args = 0..=1, default_missing_value = "")]
    #[arg(conflicts_with_all = ["table", "hands"])]
    pub tournament: Option<String>,

    #[command(flatten)]
    own: Own,
}

/// The rules of a new tournament. The server checks their ranges.
#[derive(Default, PartialEq, clap::Args)]
#[group(id = "own_tournament", requires = "tournament")]
struct Own {
    /// The size of a new one's field, with you: up to 54 [default: 18]
    #[arg(long, value_name = "N", value_parser = value_parser!(i32).range(2..))]
    entrants: Option<i32>,

    /// What each entry adds to its prize pool [default: 100]
    #[arg(long, value_name = "CHIPS", value_parser = chips)]
    buy_in: Option<i64>,

    /// The seats at each of its tables [default: 9]
    #[arg(long, value_name = "N", value_parser = value_parser!(i32).range(2..=9))]
    seats: Option<i32>,

    /// Each entry's tournament chips; the blinds start at 50/100 [default: 5,000]
    #[arg(long, value_name = "CHIPS", value_parser = chips)]
    stack: Option<i64>,

    /// How long each level lasts [default: 3m]
    #[arg(long, value_name = "TIME", value_parser = length)]
    level_duration: Option<prost_types::Duration>,

    /// How long friends have to enter before bots take the other seats [default: no time]
    #[arg(long, value_name = "TIME", value_parser = length)]
    wait: Option<prost_types::Duration>,
}

impl Own {
    /// The tables have the pace and the bots of `table`.
    fn settings(&self, table: &tables::Settings) -> Settings {
        let usual_level = prost_types::Duration {
            seconds: LEVEL_SECONDS,
            nanos: 0,
        };
        Settings {
            buy_in: self.buy_in.unwrap_or(BUY_IN),
            max_entries: self.entrants.unwrap_or(ENTRANTS),
            seat_count: self.seats.unwrap_or_default(),
            starting_stack: self.stack.unwrap_or(STACK),
            level_duration: self.level_duration.or(Some(usual_level)),
            fill_with_bots: true,
            bot_wait: self.wait,
            bot_level: table.bot_level,
            pacing: table.pacing,
            ..Settings::default()
        }
    }
}

/// Whether an invite code is a tournament's.
pub async fn is_invited(client: &Client, invite_code: &str) -> bool {
    let request = GetTournamentRequest {
        invite_code: invite_code.to_owned(),
        ..GetTournamentRequest::default()
    };
    client.tournaments().get_tournament(request).await.is_ok()
}

/// Enters the tournament that was named, or else a new one, or else a sit-and-go of the house's, and
/// gives its id. `own_table` is absent where players may have no bots of their own.
pub async fn enter(
    client: &Client,
    args: &Args,
    invite_code: &str,
    own_table: Option<tables::Settings>,
) -> anyhow::Result<String> {
    let mut request = RegisterRequest {
        tournament_id: args.tournament.clone().unwrap_or_default(),
        invite_code: invite_code.to_owned(),
        ..RegisterRequest::default()
    };
    let has_rules = args.own != Own::default();
    if !request.tournament_id.is_empty() || !invite_code.is_empty() {
        ensure!(
            !has_rules,
            "that tournament has its own rules: --entrants, --buy-in and the like are for a new one"
        );
    } else if let Some(table) = own_table {
        request.tournament_id = create(client, args.own.settings(&table)).await?;
    } else {
        let refusal = "you cannot have a tournament with bots of your own here";
        ensure!(!has_rules, refusal);
        let found = open_sit_and_go(client).await?;
        request.tournament_id =
            found.with_context(|| format!("{refusal}, and no sit-and-go is open"))?;
        print(
            "You cannot have a tournament with bots of your own here, so you enter an open one.",
        )?;
    }
    let entered = client.tournaments().register(request).await;
    let view = entered.map_err(refused).context("cannot enter")?.view;
    let tournament = view.and_then(|view| view.tournament).unwrap_or_default();
    let settings = tournament.settings.unwrap_or_default();
    print(format!(
        "You enter {} for {}.",
        plain(&settings.name),
        price(&settings)
    ))?;
    Ok(tournament.tournament_id)
}

async fn create(client: &Client, settings: Settings) -> anyhow::Result<String> {
    let waits = settings.bot_wait.is_some();
    let request = CreateTournamentRequest {
        settings: Some(settings),
        ..CreateTournamentRequest::default()
    };
    let made = client.tournaments().create_tournament(request).await;
    let view = made
        .map_err(refused)
        .context("cannot make the tournament")?
        .view;
    let tournament = view.and_then(|view| view.tournament).unwrap_or_default();
    if waits {
        let code = plain(&tournament.invite_code);
        print(format!(
            "Friends can enter with: croupier play --invite {code}"
        ))?;
    }
    Ok(tournament.tournament_id)
}

/// The cheapest that takes entries, of those with bots if there are any.
async fn open_sit_and_go(client: &Client) -> anyhow::Result<Option<String>> {
    let request = ListTournamentsRequest {
        page_size: 100,
        ..ListTournamentsRequest::default()
    };
    let lobby = client.tournaments().list_tournaments(request).await;
    let open = lobby.map_err(refused)?.tournaments.into_iter();
    let open = open.filter_map(|view| {
        let tournament = view.tournament?;
        let rules = tournament.settings.filter(|it| it.start_time.is_none())?;
        let order = (!rules.fill_with_bots, rules.buy_in + rules.fee);
        (view.progress?.entry_open).then_some((order, tournament.tournament_id))
    });
    Ok(open.min().map(|(_, id)| id))
}
