//! The slots service as a process of its own.

use std::process::ExitCode;

use clap::Parser;
use croupier_server::sql::Database;
use croupier_server::{AccountsArgs, LogArgs, Need, Process, Secret, Server, ServerArgs};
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

fn main() -> ExitCode {
    let cli = Cli::parse();
    Process::new("croupier-slots", &cli.server, &cli.log)
        .run(Box::new(|server| Box::pin(start(cli, server))))
}

async fn start(cli: Cli, server: &mut Server) -> anyhow::Result<Secret> {
    let db = Database::open_when_up(&cli.database_url).await?;
    server.watch_database(&db, Need::Essential);
    let accounts = cli.accounts.channel();
    croupier_slots::mount(server, &cli.slots, db, accounts.clone()).await?;
    let verifier = server.verifier();
    verifier.follow_when_up(accounts, server.lifecycle()).await;
    Ok(cli.accounts.internal_secret)
}
