//! `croupier play`: Hold'em in the terminal, through the public API alone.

mod cash;
mod input;
pub(super) mod narrate;
mod screen;
mod sitting;
mod tournament;

use std::io::{self, IsTerminal};
use std::time::Duration;

use anyhow::Context;
use croupier_api::accounts::v1::{GetServerInfoRequest, PlayerTableLimits};
use croupier_api::features;
use croupier_api::tables::v1::{
    BotLevel, CreateTableRequest, JoinTableRequest, JoinTableResponse, Pacing, QuickJoinRequest,
    Settings,
};
use croupier_client::Client;
use tonic::Status;

use self::screen::print;
use self::sitting::Driver;
use crate::remote::{self, Trust};
use crate::terminal::{grouped, plain};

#[derive(clap::Args)]
pub struct Args {
    /// The casino's address
    #[arg(
        long,
        env = "CROUPIER_SERVER",
        value_name = "URL",
        default_value = "http://127.0.0.1:7777"
    )]
    server: String,

    #[command(flatten)]
    trust: Trust,

    /// Play by itself, at speed
    #[arg(long, env = "CROUPIER_AUTO")]
    auto: bool,

    /// Leave after this many hands
    #[arg(long, env = "CROUPIER_HANDS", value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    hands: Option<u32>,

    /// What to be called [default: a made-up name]
    #[arg(long, env = "CROUPIER_NAME")]
    name: Option<String>,

    /// How well the bots play
    #[arg(
        long,
        env = "CROUPIER_BOTS",
        value_name = "LEVEL",
        default_value = "regular",
        ignore_case = true
    )]
    #[arg(value_parser = ["beginner", "regular", "expert", "master"])]
    bots: String,

    /// Join this public table, in place of a new one with three bots
    #[arg(long, env = "CROUPIER_TABLE", value_name = "ID")]
    table: Option<String>,

    /// Join a friend's table or tournament, by its invite code or link
    #[arg(
        long,
        env = "CROUPIER_INVITE",
        value_name = "CODE",
        conflicts_with = "table"
    )]
    invite: Option<String>,

    #[command(flatten)]
    tournament: tournament::Args,
}

fn refused(status: Status) -> anyhow::Error {
    remote::explain("tables", &status)
}

fn own_table(driver: Driver, bots: &str, limits: PlayerTableLimits) -> Settings {
    let millis = |millis| Duration::from_millis(millis).try_into().ok();
    let at_least = |least: Option<prost_types::Duration>, millis| {
        let least = least.and_then(|least| Duration::try_from(least).ok());
        let wanted = Duration::from_millis(millis);
        wanted.max(least.unwrap_or_default()).try_into().ok()
    };
    let pacing = match driver {
        Driver::Person => Pacing {
            turn_timeout: millis(120_000),
            ..Pacing::default()
        },
        Driver::Script | Driver::Itself => Pacing {
            turn_timeout: millis(120_000),
            bot_delay: at_least(limits.min_bot_delay, 50),
            run_out_pause: millis(50),
            hand_pause: at_least(limits.min_hand_pause, 400),
            ..Pacing::default()
        },
    };
    let level = BotLevel::from_str_name(&format!("BOT_LEVEL_{}", bots.to_uppercase()));
    Settings {
        bot_count: 3,
        bot_level: level.unwrap_or_default().into(),
        allow_hints: true,
        invite_only: true,
        pacing: Some(pacing),
        ..Settings::default()
    }
}

pub async fn run(args: Args) -> anyhow::Result<()> {
    let driver = match (args.auto, io::stdin().is_terminal()) {
        (true, _) => Driver::Itself,
        (false, true) => Driver::Person,
        (false, false) => Driver::Script,
    };
    let client = args
        .trust
        .enter(&args.server, args.name.as_deref().unwrap_or_default())
        .await?;
    let before = client.balance().await.map_err(refused)?.wallet;
    print(format!(
        "Welcome, {}. You have {} chips, which are worth nothing.",
        plain(&client.player().name),
        grouped(before)
    ))?;

    let invite = args.invite.as_deref().unwrap_or_default();
    let is_tournament = args.tournament.tournament.is_some()
        || (!invite.is_empty() && tournament::is_invited(&client, invite).await);
    let (hands, after) = if is_tournament {
        let own_table = own_table_if_allowed(&client, &args, driver).await?;
        let id = tournament::enter(&client, &args.tournament, invite, own_table).await?;
        let hands = tournament::play(&client, &id, driver).await?;
        (hands, client.balance().await.map_err(refused)?.wallet)
    } else {
        let joined = sit_down(&client, &args, driver).await?;
        let hands = cash::play(&client, joined, driver, args.hands).await?;
        (hands, settled_chips(&client).await?)
    };
    let outcome = match after - before {
        0 => "broke even".to_owned(),
        won @ 1.. => format!("won {}", grouped(won)),
        lost => format!("lost {}", grouped(-lost)),
    };
    let plural = if hands == 1 { "" } else { "s" };
    Ok(print(format!(
        "\nYou played {hands} hand{plural} and {outcome}. You have {} chips.",
        grouped(after)
    ))?)
}

/// The rules for a table with bots of the player's own, unless the casino allows none.
async fn own_table_if_allowed(
    client: &Client,
    args: &Args,
    driver: Driver,
) -> anyhow::Result<Option<Settings>> {
    let info = client.get_server_info(GetServerInfoRequest {}).await;
    let info = info.map_err(|status| remote::explain("accounts", &status))?;
    let is_off = |feature| info.disabled.iter().any(|name| name == feature);
    let is_allowed = !is_off(features::PLAYER_TABLES) && !is_off(features::PLAYER_TABLE_BOTS);
    let limits = info.limits.and_then(|limits| limits.player_tables);
    Ok(is_allowed.then(|| own_table(driver, &args.bots, limits.unwrap_or_default())))
}

/// Joins the table that was named, or else a new one, or else one of the house's.
async fn sit_down(
    client: &Client,
    args: &Args,
    driver: Driver,
) -> anyhow::Result<JoinTableResponse> {
    let mut join = JoinTableRequest {
        table_id: args.table.clone().unwrap_or_default(),
        invite_code: args.invite.clone().unwrap_or_default(),
        ..JoinTableRequest::default()
    };
    if join.table_id.is_empty() && join.invite_code.is_empty() {
        let Some(settings) = own_table_if_allowed(client, args, driver).await? else {
            print("You cannot have a table with bots of your own here, so you join an open one.")?;
            let found = client.quick_join(QuickJoinRequest::default()).await;
            let found = found.map_err(refused).context("cannot sit down")?;
            return Ok(JoinTableResponse {
                table: found.table,
                seat: found.seat,
                cursor: found.cursor,
                sequence: found.sequence,
            });
        };
        let request = CreateTableRequest {
            settings: Some(settings),
            ..CreateTableRequest::default()
        };
        let made = client.create_table(request).await.map_err(refused)?;
        join.invite_code = made.invite_code;
        print(format!(
            "Friends can join with: croupier play --invite {}",
            plain(&join.invite_code)
        ))?;
    }
    let joined = client.join_table(join).await;
    joined.map_err(refused).context("cannot sit down")
}

/// The player's chips, once the cash-out has had a moment to reach the wallet.
async fn settled_chips(client: &Client) -> anyhow::Result<i64> {
    let mut tries = 0..100;
    loop {
        let balance = client.balance().await.map_err(refused)?;
        if balance.at_tables == 0 || tries.next().is_none() {
            return Ok(balance.wallet + balance.at_tables);
        }
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
}
