//! `croupier serve`: every service in one process.

use std::io::{self, Write};
use std::net::{Ipv4Addr, SocketAddr};

use croupier_accounts::Accounts;
use croupier_rooms::Environment;
use croupier_server::{LogArgs, Secret, Server, ServerArgs, termination};
use croupier_tables::{Backends, Tables, TablesArgs};

use crate::storage::{Access, StorageArgs};

#[derive(clap::Args)]
pub struct Args {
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
    evaluator: croupier_evaluator::Settings,
    #[command(flatten)]
    arcade: croupier_arcade::ArcadeArgs,
    #[command(flatten)]
    slots: croupier_slots::SlotsArgs,
    #[command(flatten)]
    log: LogArgs,
}

pub async fn run(args: Args) -> anyhow::Result<()> {
    args.log.init();
    let (storage, files) = (&args.storage, args.storage.files());
    let _lock = storage.claim()?;
    let mut server = Server::bind(args.server).await?;
    let accounts_secret = args
        .accounts_secret
        .map_or_else(|| files.accounts_secret(), Ok)?;
    let internal_secret = args
        .internal_secret
        .map_or_else(|| files.internal_secret(), Ok)?;
    let database = storage.database(Access::Write).await?;

    let accounts = Accounts::mount(
        &mut server,
        database.clone(),
        accounts_secret,
        args.accounts,
    )
    .await?;
    croupier_evaluator::mount(&mut server, &args.evaluator);
    croupier_slots::mount(
        &mut server,
        &args.slots,
        database.clone(),
        accounts.channel(),
    )
    .await?;
    let backends = Backends {
        store: storage.rooms(croupier_tables::NAME, Access::Write).await?,
        database: database.clone(),
        accounts: accounts.channel(),
        environment: Environment::system(),
    };
    Tables::open(&args.tables, backends)
        .await?
        .mount(&mut server);
    let rooms = storage.rooms(croupier_arcade::NAME, Access::Write).await?;
    croupier_arcade::mount(&mut server, &args.arcade, rooms, Environment::system())?;

    files.publish(server.internal_address())?;
    let stop = termination();
    // A closed standard output is no reason to stop serving.
    let _ = welcome(server.public_address(), storage);
    server.run(internal_secret, stop).await?;
    Ok(())
}

fn welcome(mut address: SocketAddr, storage: &StorageArgs) -> anyhow::Result<()> {
    if address.ip().is_unspecified() {
        address.set_ip(Ipv4Addr::LOCALHOST.into());
    }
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
    Ok(writeln!(
        io::stdout(),
        "Croupier is open at http://{address} (gRPC and gRPC-Web), with its data in {data}.

In another terminal:
  Play three bots   {command} play --server http://{address}
  List the API      grpcurl -plaintext {address} list
  Check the books   {command} audit {audit}

The chips are worth nothing. Ctrl-C stops the server; games carry on when it is back."
    )?)
}
