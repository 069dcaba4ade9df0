//! The arcade service as a process of its own.

use std::process::ExitCode;

use anyhow::Context;
use clap::Parser;
use croupier_arcade::ArcadeArgs;
use croupier_rooms::Environment;
use croupier_rooms::store::{ConnectError, RedisArgs};
use croupier_server::{AccountsArgs, LogArgs, Process, Secret, Server, ServerArgs, wait_for};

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

fn main() -> ExitCode {
    let cli = Cli::parse();
    Process::new("croupier-arcade", &cli.server, &cli.log)
        .run(Box::new(|server| Box::pin(start(cli, server))))
}

async fn start(cli: Cli, server: &mut Server) -> anyhow::Result<Secret> {
    let connect = || cli.redis.connect(croupier_arcade::NAME);
    let store = wait_for("Redis", connect, ConnectError::is_temporary).await?;
    let store = store.context("--redis-url is required")?;
    let (accounts, environment) = (cli.accounts.channel(), Environment::system());
    croupier_arcade::mount_with_accounts(server, &cli.arcade, store, environment, accounts.clone())
        .await?;
    let verifier = server.verifier();
    verifier.follow_when_up(accounts, server.lifecycle()).await;
    Ok(cli.accounts.internal_secret)
}
