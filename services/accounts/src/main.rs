//! The accounts service as a process of its own.

use std::process::ExitCode;

use clap::Parser;
use croupier_accounts::{Accounts, Settings};
use croupier_server::sql::Database;
use croupier_server::{LogArgs, Need, Process, Secret, Server, ServerArgs};

/// Croupier's accounts service: identity, the ledger and the leaderboard.
#[derive(Parser)]
#[command(name = "croupier-accounts", version)]
struct Cli {
    /// Where accounts and the ledger are kept, such as postgres://user@host/croupier
    #[arg(
        long,
        env = "CROUPIER_DATABASE_URL",
        value_name = "URL",
        hide_env_values = true
    )]
    database_url: String,

    /// What signing keys and refresh tokens are derived from; at least 32 characters
    #[arg(
        long,
        env = "CROUPIER_ACCOUNTS_SECRET",
        value_name = "SECRET",
        hide_env_values = true
    )]
    accounts_secret: Secret,

    /// The credential of every internal listener; at least 32 characters
    #[arg(
        long,
        env = "CROUPIER_INTERNAL_SECRET",
        value_name = "SECRET",
        hide_env_values = true
    )]
    internal_secret: Secret,

    #[command(flatten)]
    settings: Settings,

    #[command(flatten)]
    server: ServerArgs,

    #[command(flatten)]
    log: LogArgs,
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    Process::new("croupier-accounts", &cli.server, &cli.log)
        .run(Box::new(|server| Box::pin(start(cli, server))))
}

async fn start(cli: Cli, server: &mut Server) -> anyhow::Result<Secret> {
    anyhow::ensure!(
        !cli.accounts_secret.matches(cli.internal_secret.expose()),
        "--accounts-secret must differ from --internal-secret, which other services hold"
    );
    let db = Database::open_when_up(&cli.database_url).await?;
    server.watch_database(&db, Need::Essential);
    Accounts::mount(server, db, cli.accounts_secret, cli.settings).await?;
    Ok(cli.internal_secret)
}
