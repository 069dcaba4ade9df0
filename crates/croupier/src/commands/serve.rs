//! `croupier serve`: every service in one process.

use std::io::{self, Write};
use std::net::{Ipv4Addr, SocketAddr};

use anyhow::Context;
use croupier_accounts::Accounts;
use croupier_api::accounts::v1::FinishUpgradeRequest;
use croupier_api::accounts::v1::control_service_client::ControlServiceClient;
use croupier_house_games::{BLACKJACK, HouseGames, HouseGamesArgs, ROULETTE, load_house_tables};
use croupier_rooms::Environment;
use croupier_server::rate::Rate;
use croupier_server::{LogArgs, Need, Secret, Server, ServerArgs, Start, termination};
use croupier_tables::{Backends, Tables, TablesArgs};

use crate::sandbox::Sandbox;
use crate::storage::{Access, StorageArgs};

/// The scopes that open every screen of the console.
const CONSOLE_SCOPES: &str = "admin,grants,moderation,support,tables";

#[derive(clap::Args)]
pub struct Args {
    /// Let anyone rig games and cause failures, for testing a front end
    #[arg(long, env = "CROUPIER_SANDBOX")]
    sandbox: bool,

    #[command(flatten)]
    server: ServerArgs,

    /// What signing keys and refresh tokens are derived from [default: kept in --data-dir]
    #[arg(
        long,
        env = "CROUPIER_ACCOUNTS_SECRET",
        value_name = "SECRET",
        hide_env_values = true
    )]
    accounts_secret: Option<Secret>,

    /// The credential of the internal listener [default: kept in --data-dir]
    #[arg(
        long,
        env = "CROUPIER_INTERNAL_SECRET",
        value_name = "SECRET",
        hide_env_values = true
    )]
    internal_secret: Option<Secret>,

    #[command(flatten)]
    storage: StorageArgs,
    #[command(flatten)]
    accounts: croupier_accounts::Settings,
    #[command(flatten)]
    tables: TablesArgs,
    #[command(flatten)]
    house_games: HouseGamesArgs,
    #[command(flatten)]
    evaluator: croupier_evaluator::Settings,
    #[command(flatten)]
    arcade: croupier_arcade::ArcadeArgs,
    #[command(flatten)]
    slots: croupier_slots::SlotsArgs,
    #[command(flatten)]
    web: croupier_web::WebArgs,
    #[command(flatten)]
    console: croupier_web::ConsoleArgs,
    #[command(flatten)]
    log: LogArgs,
}

pub async fn run(mut args: Args) -> anyhow::Result<()> {
    args.log.init()?;
    args.storage.check_kind(args.sandbox)?;
    anyhow::ensure!(
        args.storage.is_embedded()?
            || (args.accounts_secret.is_some() && args.internal_secret.is_some()),
        "servers that share a database need the same --accounts-secret and --internal-secret"
    );
    args.tables.is_only_replica = args.storage.is_embedded()?;
    args.house_games.is_only_replica = args.tables.is_only_replica;
    // A free port, so that it never stands in the way of another server.
    (args.console.console_listen).get_or_insert((Ipv4Addr::LOCALHOST, 0).into());
    if args.sandbox {
        args.accounts = args.accounts.unlimited();
        (args.server.call_rate, args.tables.new_table_rate) = (Rate::OFF, Rate::OFF);
        (args.tables.table_hint_rate, args.arcade.exhibition_rate) = (Rate::OFF, Rate::OFF);
        (args.arcade.new_match_rate, args.arcade.arcade_hint_rate) = (Rate::OFF, Rate::OFF);
        args.tables.waiting_list_rate = Rate::OFF;
        args.tables.new_tournament_rate = Rate::OFF;
        args.tables.tournament_entry_rate = Rate::OFF;
        args.house_games.house_hint_rate = Rate::OFF;
    }
    let (storage, is_sandbox) = (args.storage.clone(), args.sandbox);
    let _lock = storage.claim()?;
    let mut stop = Box::pin(termination());
    let mut server = Server::bind(args.server.clone()).await?;
    let mount_all: Start = Box::new(|server| Box::pin(start(args, server)));
    let Some(internal_secret) = server.start(mount_all, &mut stop).await? else {
        return Ok(());
    };
    storage.files().publish(server.internal_address())?;
    // A closed standard output is no reason to stop serving.
    let _ = welcome(&server, &storage);
    if is_sandbox {
        let _ = writeln!(
            io::stdout(),
            "\nThis is a SANDBOX: anyone who can reach it can rig its games."
        );
    }
    server.run(internal_secret, stop).await?;
    Ok(())
}

async fn start(args: Args, server: &mut Server) -> anyhow::Result<Secret> {
    // Blackjack's edges take a while, and are remembered. Mounting reports any mistake in the file.
    let house_file = args.house_games.house_tables_file.clone();
    tokio::task::spawn_blocking(move || load_house_tables(house_file.as_deref()));
    let (storage, files) = (&args.storage, args.storage.files());
    let trouble = args.sandbox.then(|| server.become_sandbox());
    let accounts_secret = args
        .accounts_secret
        .map_or_else(|| files.accounts_secret(), Ok)?;
    let internal_secret = args
        .internal_secret
        .map_or_else(|| files.internal_secret(), Ok)?;
    // Side by side, so that a mistake in one URL is not hidden while the other store is down.
    let (database, store) = tokio::try_join!(
        storage.database(Access::Write),
        storage.rooms(croupier_tables::NAME, Access::Write),
    )?;
    server.watch_database(&database, Need::Essential);

    let accounts =
        Accounts::mount(server, database.clone(), accounts_secret, args.accounts).await?;
    if storage.is_embedded()? {
        finish_upgrade(&accounts).await?;
    }
    let evaluator = croupier_evaluator::mount(server, &args.evaluator);
    let spins =
        croupier_slots::mount(server, &args.slots, database.clone(), accounts.channel()).await?;
    let backends = Backends {
        store,
        database: database.clone(),
        accounts: accounts.channel(),
        evaluator: Some(evaluator),
        environment: Environment::system(),
    };
    let tables = Tables::open(&args.tables, backends).await?;
    tables.mount(server);
    let rooms = storage.rooms(croupier_arcade::NAME, Access::Write).await?;
    croupier_arcade::mount_with_accounts(
        server,
        &args.arcade,
        rooms,
        Environment::system(),
        accounts.channel(),
    )
    .await?;
    let backends = croupier_house_games::Backends {
        blackjack: storage.rooms(BLACKJACK, Access::Write).await?,
        roulette: storage.rooms(ROULETTE, Access::Write).await?,
        database,
        accounts: accounts.channel(),
    };
    let house_games = HouseGames::mount(server, &args.house_games, backends).await?;

    if let Some(trouble) = trouble {
        Sandbox {
            accounts,
            tables,
            house_games,
            spins,
            trouble,
        }
        .mount(server);
    }
    croupier_web::mount(server, &args.web);
    croupier_web::mount_console(server, &args.console, Vec::new())?;
    Ok(internal_secret)
}

/// A locked data directory has no replica of the release before. A shared database may have, so
/// there the switch is left to the operator.
async fn finish_upgrade(accounts: &Accounts) -> Result<(), tonic::Status> {
    let request = FinishUpgradeRequest {
        operator: "croupier serve".to_owned(),
        ..FinishUpgradeRequest::default()
    };
    let mut controls = ControlServiceClient::new(accounts.channel());
    controls.finish_upgrade(request).await.map(drop)
}

/// How this machine reaches a listener.
fn local(mut address: SocketAddr) -> SocketAddr {
    if address.ip().is_unspecified() {
        address.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    address
}

fn welcome(server: &Server, storage: &StorageArgs) -> anyhow::Result<()> {
    let address = local(server.public_address());
    let console = local(server.console_address().context("no console is mounted")?);
    let command = if std::env::var_os("CARGO").is_some() {
        "cargo run --release --"
    } else {
        "croupier"
    };
    let directory = storage.data_dir.display();
    let (data, audit) = if storage.is_embedded()? {
        (directory.to_string(), format!("--data-dir {directory}"))
    } else {
        (
            "PostgreSQL and Redis".to_owned(),
            "--database-url URL --redis-url URL".to_owned(),
        )
    };
    let admin = match storage.is_embedded()? {
        true => format!("--data-dir {directory}"),
        false => format!("--console-url http://{console} --internal-secret SECRET"),
    };
    Ok(writeln!(
        io::stdout(),
        "Croupier is open at http://{address} (gRPC and gRPC-Web), with its data in {data}.

Open that address in a browser to play. In another terminal:
  Play three bots   {command} play --server http://{address}
  List the API      grpcurl -plaintext {address} list
  Check the books   {command} audit {audit}

Console for operators: http://{console}
  Make a key for it {command} admin keys create NAME --scopes {CONSOLE_SCOPES} {admin}

The chips are worth nothing. Ctrl-C stops the server; games carry on when it is back."
    )?)
}
