//! `croupier play`: Hold'em in the terminal, through the public API alone.

mod input;
mod narrate;
mod screen;
mod sitting;

use std::io::{self, IsTerminal};
use std::time::Duration;

use anyhow::Context;
use croupier_api::tables::v1::{BotLevel, CreateTableRequest, JoinTableRequest, Pacing, Settings};
use croupier_client::Client;
use tonic::Status;

use self::screen::print;
use self::sitting::{Driver, Sitting};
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

    /// How well the three bots play
    #[arg(
        long,
        env = "CROUPIER_BOTS",
        value_name = "LEVEL",
        default_value = "regular",
        ignore_case = true
    )]
    #[arg(value_parser = ["beginner", "regular", "expert"])]
    bots: String,

    /// Join this public table, in place of a new one with three bots
    #[arg(long, env = "CROUPIER_TABLE", value_name = "ID")]
    table: Option<String>,

    /// Join a friend's table, by its invite code or link
    #[arg(
        long,
        env = "CROUPIER_INVITE",
        value_name = "CODE",
        conflicts_with = "table"
    )]
    invite: Option<String>,
}

fn refused(status: Status) -> anyhow::Error {
    remote::explain("tables", &status)
}

fn own_table(driver: Driver, bots: &str) -> Settings {
    let millis = |millis| Duration::from_millis(millis).try_into().ok();
    let pacing = match driver {
        Driver::Person => Pacing {
            turn_timeout: millis(120_000),
            ..Pacing::default()
        },
        Driver::Script | Driver::Itself => Pacing {
            turn_timeout: millis(120_000),
            bot_delay: millis(50),
            run_out_pause: millis(50),
            hand_pause: millis(400),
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

    let mut join = JoinTableRequest {
        table_id: args.table.unwrap_or_default(),
        invite_code: args.invite.unwrap_or_default(),
        ..JoinTableRequest::default()
    };
    if join.table_id.is_empty() && join.invite_code.is_empty() {
        let request = CreateTableRequest {
            settings: Some(own_table(driver, &args.bots)),
            ..CreateTableRequest::default()
        };
        join.invite_code = client
            .create_table(request)
            .await
            .map_err(refused)?
            .invite_code;
        print(format!(
            "Friends can join with: croupier play --invite {}",
            plain(&join.invite_code)
        ))?;
    }
    let joined = client
        .join_table(join)
        .await
        .map_err(refused)
        .context("cannot sit down")?;
    let hands = Sitting::new(&client, joined, driver, args.hands)
        .play()
        .await?;

    let after = settled_chips(&client).await?;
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
