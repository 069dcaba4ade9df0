//! The slots service as a process of its own.

use std::process::ExitCode;

use clap::Parser;
use croupier_server::sql::Database;
use croupier_server::{AccountsArgs, LogArgs, Server, ServerArgs, termination};
use croupier_slots::SlotsArgs;

/// Croupier's slot machines. Run any number of replicas over one database.
#[derive(Parser)]
#[command(name = "croupier-slots", version)]
struct Cli {
    /// Where spins and seeds are kept, such as postgres://USER:PASSWORD@db/croupier
    #[arg(
        long,
        env = "CROUPIER_DATABASE_URL",
        value_name = "URL",
        hide_env_values = true
    )]
    database_url: String,
    #[command(flatten)]
    slots: SlotsArgs,
    #[command(flatten)]
    accounts: AccountsArgs,
    #[command(flatten)]
    server: ServerArgs,
    #[command(flatten)]
    log: LogArgs,
}

#[tokio::main]
async fn main() -> ExitCode {
    if let Err(error) = run(Cli::parse()).await {
        eprintln!("croupier-slots: {error:#}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

async fn run(cli: Cli) -> anyhow::Result<()> {
    cli.log.init()?;
    let stop = termination();
    let (db, accounts) = (
        Database::open(&cli.database_url).await?,
        cli.accounts.channel(),
    );
    let mut server = Server::bind(cli.server).await?;
    croupier_slots::mount(&mut server, &cli.slots, db, accounts.clone()).await?;
    server.verifier().follow(accounts, server.lifecycle()).await;
    tracing::info!(public = %server.public_address(), internal = %server.internal_address(), "listening");
    Ok(server.run(cli.accounts.internal_secret, stop).await?)
}
