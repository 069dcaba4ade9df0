//! `croupier admin`: what operators do, through a running server's internal listener or its console.

mod credential;
mod desk;
mod event_report;
mod events;
mod fields;
mod flows;
mod hands;
mod house;
mod keys;
mod maintenance;
mod moderation;
mod overview;
mod pages;
mod report;
mod support;
mod tables;
mod tournaments;
mod upgrade;

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, anyhow, bail};
use clap::{Subcommand, value_parser};
use croupier_accounts::DataDir;
use croupier_server::{InternalChannel, TrustArgs, random};
use tonic::transport::Uri;
use tonic::{Code, Status};

use self::credential::Credential;
use self::desk::Desk;
use self::house::House;
use crate::terminal::plain;

const RETRIES: usize = 4;
const RETRY_DELAY: Duration = Duration::from_millis(250);

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,

    /// The directory of a running `croupier serve`
    #[arg(
        long,
        global = true,
        env = "CROUPIER_DATA_DIR",
        value_name = "DIR",
        default_value = "croupier-data"
    )]
    data_dir: PathBuf,

    /// The console's address, which serves every command in place of the next three
    #[arg(long, global = true, env = "CROUPIER_CONSOLE_URL", value_name = "URL")]
    #[arg(value_parser = InternalChannel::parse_url)]
    console_url: Option<Uri>,

    /// The accounts service's internal listener [default: noted in --data-dir]
    #[arg(long, global = true, env = "CROUPIER_ACCOUNTS_URL", value_name = "URL")]
    #[arg(value_parser = InternalChannel::parse_url)]
    accounts_url: Option<Uri>,

    /// The tables service's, for `tables`, `tournaments`, `maintenance`, `hands` and `hand` [default: noted in --data-dir]
    #[arg(long, global = true, env = "CROUPIER_TABLES_URL", value_name = "URL")]
    #[arg(value_parser = InternalChannel::parse_url)]
    tables_url: Option<Uri>,

    /// The house-games service's, for `rounds`, `tables` and `maintenance` [default: as --tables-url]
    #[arg(long, global = true, value_name = "URL")]
    #[arg(env = "CROUPIER_HOUSE_GAMES_URL", value_parser = InternalChannel::parse_url)]
    house_games_url: Option<Uri>,

    #[command(flatten)]
    trust: TrustArgs,

    #[command(flatten)]
    credential: Credential,

    /// Who you are, for the log [default: your user name]
    #[arg(long, global = true, env = "CROUPIER_OPERATOR", value_name = "NAME")]
    operator: Option<String>,

    /// Makes the command safe to run again: a repeat changes nothing
    #[arg(long, global = true, value_name = "ID")]
    request_id: Option<String>,

    /// Print JSON
    #[arg(long, global = true, env = "CROUPIER_JSON")]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Once(Action),
    /// Print the event feed, oldest first
    Events(events::Args),
}

/// A command that has one answer, and is retried whole.
#[derive(Clone, Subcommand)]
enum Action {
    /// Show the players online, the chips in circulation, stuck stakes, tournaments and the house's take
    Overview(overview::Args),
    /// Show a player's account, chips, profile and mute
    Find {
        /// An id or a registered name
        player: String,
    },
    #[command(flatten)]
    Support(support::Action),
    #[command(flatten)]
    Hands(hands::Action),
    /// List a player's finished rounds of blackjack and roulette, newest first
    Rounds(house::Rounds),
    /// Give a player chips from the house
    Grant(Adjustment),
    /// Take chips from a player's wallet
    Take(Adjustment),
    /// Make a code with which a player sets a new password, once
    ResetPassword(Target),
    /// Shut a player out, end their streams and cash out their seats; needs --reason
    Ban(Target),
    /// Lift a ban
    Unban(Target),
    /// Replace the fields of a player's profile that only the studio can set
    SetFields(fields::Args),
    /// Create, list and revoke the keys of a studio's servers and staff
    #[command(subcommand)]
    Keys(keys::Action),
    /// Replace the key that signs access tokens
    RotateKey {
        /// Refuse every token signed so far, as after a leak; clients refresh their sessions
        #[arg(long)]
        withdraw_old_keys: bool,
        /// Why, for the log
        #[arg(long)]
        reason: Option<String>,
    },
    /// List, inspect and close tables, and remove players from them
    Tables(tables::Args),
    /// List, show, schedule, pause, resume and cancel tournaments
    #[command(subcommand)]
    Tournaments(tournaments::Action),
    /// Stop and start play in every game
    #[command(subcommand)]
    Maintenance(maintenance::Switch),
    /// Show or turn on the switch that ends a rolling upgrade
    #[command(subcommand)]
    Upgrade(upgrade::Action),
    #[command(flatten)]
    Moderation(moderation::Action),
    /// List pairs of players between whom chips keep flowing one way at poker
    Flows(flows::Args),
    /// List what operators have done, in every service, newest first
    Log {
        /// Only what was done to this player
        player: Option<String>,
        /// How many actions to list
        #[arg(long, value_name = "N", default_value_t = 50)]
        limit: usize,
    },
}

#[derive(Clone, clap::Args)]
struct Target {
    /// An id or a registered name
    player: String,
    /// Why, for the log
    #[arg(long)]
    reason: Option<String>,
}

#[derive(Clone, clap::Args)]
struct Adjustment {
    /// An id or a registered name
    player: String,
    /// How many
    #[arg(allow_negative_numbers = true, value_parser = value_parser!(i64).range(1..))]
    chips: i64,
    /// Why; the player sees it on their statement
    #[arg(long)]
    reason: String,
}

pub async fn run(args: Args) -> anyhow::Result<()> {
    let action = match &args.command {
        Command::Once(action) => action,
        Command::Events(wanted) => return events::print(wanted, &args).await,
    };
    let operator = args.operator.clone().or_else(|| std::env::var("USER").ok());
    let channel = args.connect()?;
    let desk = Desk {
        house: args.house(&channel)?,
        tables: args.beside(&channel, &args.tables_url)?,
        channel,
        operator: operator.unwrap_or_default(),
        request_id: args.request_id.clone().unwrap_or_else(random::id),
    };
    let unavailable = |status: &Status| status.code() == Code::Unavailable;
    let mut outcome = desk.clone().perform(action.clone()).await;
    for _ in 0..RETRIES {
        if outcome.as_ref().is_err_and(unavailable) {
            tokio::time::sleep(RETRY_DELAY).await;
            outcome = desk.clone().perform(action.clone()).await;
        }
    }
    let reports = match outcome {
        Ok(reports) => reports,
        Err(status) if unavailable(&status) => bail!(
            "{} To repeat this safely, add --request-id {}",
            args.explain(&status),
            plain(&desk.request_id)
        ),
        Err(status) => return Err(args.explain(&status)),
    };
    if reports.is_empty() && !args.json {
        writeln!(io::stdout(), "There are no {}.", action.listed())?;
    }
    (reports.iter()).try_for_each(|report| Ok(report.print(args.json)?))
}

impl Action {
    /// What the action lists.
    fn listed(&self) -> &'static str {
        match self {
            Self::Tables(_) => "tables",
            Self::Tournaments(_) => "such tournaments",
            Self::Keys(_) => "keys",
            Self::Flows(_) => "pairs of players between whom chips flow one way",
            Self::Hands(_) => "finished hands of that player",
            Self::Rounds(_) => "finished rounds of that player",
            Self::Support(support::Action::Search { .. }) => "such players",
            Self::Support(_) => "entries in the statement",
            Self::Moderation(moderation::Action::Reports { resolved: true, .. }) => {
                "closed reports"
            }
            Self::Moderation(_) => "open reports",
            _ => "actions in the log",
        }
    }
}

impl Args {
    /// The service that carries out the command, and its URL if one was given.
    fn service(&self) -> (&'static str, Option<Uri>) {
        let house_url = self.house_games_url.clone().or(self.tables_url.clone());
        match &self.command {
            Command::Once(Action::Rounds(_)) => ("house-games", house_url),
            Command::Once(Action::Tables(tables)) if !tables.may_be_poker() => {
                ("house-games", house_url)
            }
            Command::Once(
                Action::Tables(_)
                | Action::Tournaments(_)
                | Action::Maintenance(_)
                | Action::Hands(_),
            ) => ("tables", self.tables_url.clone()),
            _ => ("accounts", self.accounts_url.clone()),
        }
    }

    fn connect(&self) -> anyhow::Result<InternalChannel> {
        let files = DataDir::new(&self.data_dir);
        let (service, url) = self.service();
        let url = self.console_url.clone().or(url);
        let url = url.map_or_else(|| files.internal_url(), Ok);
        let url = url.with_context(|| {
            format!("give the --data-dir of a running server, --console-url, or --{service}-url")
        })?;
        Ok(self.trust.connect(url, &self.credential.read(&files)?))
    }

    /// The way to a second service: its own `url`, unless there is none or the console serves all.
    fn beside(
        &self,
        first: &InternalChannel,
        url: &Option<Uri>,
    ) -> anyhow::Result<InternalChannel> {
        let Some(url) = url.clone().filter(|_| self.console_url.is_none()) else {
            return Ok(first.clone());
        };
        let secret = self.credential.read(&DataDir::new(&self.data_dir))?;
        Ok(self.trust.connect(url, &secret))
    }

    fn house(&self, first: &InternalChannel) -> anyhow::Result<House> {
        let has_own_url = self.house_games_url.is_some() && self.console_url.is_none();
        Ok(House::new(
            self.beside(first, &self.house_games_url)?,
            has_own_url,
        ))
    }

    /// Why a call failed.
    fn explain(&self, status: &Status) -> anyhow::Error {
        match status.code() {
            Code::Unavailable => anyhow!("{}\nIs the server running?", plain(status.message())),
            Code::Unauthenticated => anyhow!(self.credential.refusal()),
            Code::Unimplemented if self.console_url.is_some() => anyhow!(
                "that address is not the console's, or the console does not reach a {} service of this release",
                self.service().0
            ),
            Code::Unimplemented => anyhow!(
                "that address is not the {} service's internal listener, or it runs an earlier release",
                self.service().0
            ),
            _ => anyhow!(plain(status.message())),
        }
    }
}
