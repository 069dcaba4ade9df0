//! The arcade service as a process of its own.

use anyhow::Context;
use clap::Parser;
use croupier_arcade::ArcadeArgs;
use croupier_rooms::Environment;
use croupier_rooms::store::RedisArgs;
use croupier_server::{AccountsArgs, LogArgs, Server, ServerArgs, termination};

/// Croupier's arcade. Run any number of replicas over one Redis.
#[derive(Parser)]
#[command(name = "croupier-arcade", version)]
struct Cli {
    #[command(flatten)]
    arcade: ArcadeArgs,
    #[command(flatten)]
    redis: RedisArgs,
    #[command(flatten)]
    accounts: AccountsArgs,
    #[command(flatten)]
    server: ServerArgs,
    #[command(flatten)]
    log: LogArgs,
}

#[tokio::main]
async fn main() -> std::process::ExitCode {
    let Err(error) = run(Cli::parse()).await else {
        return std::process::ExitCode::SUCCESS;
    };
    eprintln!("croupier-arcade: {error:#}");
    std::process::ExitCode::FAILURE
}

async fn run(cli: Cli) -> anyhow::Result<()> {
    cli.log.init()?;
    let stop = termination();
    let store = cli.redis.connect(croupier_arcade::NAME).await?;
    let store = store.context("--redis-url is required")?;
    let mut server = Server::bind(cli.server).await?;
    let accounts = cli.accounts.channel();
    croupier_arcade::mount_with_accounts(
        &mut server,
        &cli.arcade,
        store,
        Environment::system(),
        accounts.clone(),
    )
    .await?;
    server.verifier().follow(accounts, server.lifecycle()).await;
    tracing::info!(public = %server.public_address(), internal = %server.internal_address(), "listening");
    Ok(server.run(cli.accounts.internal_secret, stop).await?)
}
