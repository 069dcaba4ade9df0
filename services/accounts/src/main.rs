//! The accounts service as a process of its own.

use std::process::ExitCode;

use clap::Parser;
use croupier_accounts::{Accounts, Settings};
use croupier_server::sql::Database;
use croupier_server::{LogArgs, Secret, Server, ServerArgs, termination};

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

#[tokio::main]
async fn main() -> ExitCode {
    match run(Cli::parse()).await {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("croupier-accounts: {error:#}");
            ExitCode::FAILURE
        }
    }
}

async fn run(cli: Cli) -> anyhow::Result<()> {
    cli.log.init()?;
    anyhow::ensure!(
        !cli.accounts_secret.matches(cli.internal_secret.expose()),
        "--accounts-secret must differ from --internal-secret, which other services hold"
    );
    let mut server = Server::bind(cli.server).await?;
    let db = Database::open(&cli.database_url).await?;
    Accounts::mount(&mut server, db, cli.accounts_secret, cli.settings).await?;
    let stop = termination();
    tracing::info!(public = %server.public_address(), internal = %server.internal_address(), "listening");
    Ok(server.run(cli.internal_secret, stop).await?)
}
