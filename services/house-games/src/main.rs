//! The house-games service as a process of its own.

use std::process::ExitCode;

use anyhow::Context;
use clap::Parser;
use croupier_house_games::{BLACKJACK, Backends, HouseGames, HouseGamesArgs, ROULETTE};
use croupier_rooms::store::{ConnectError, RedisArgs};
use croupier_server::sql::Database;
use croupier_server::{AccountsArgs, LogArgs, Need, Process, Secret, Server, ServerArgs, wait_for};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Croupier's blackjack and roulette. Run any number of replicas over one Redis and one database.
#[derive(Parser)]
#[command(name = "croupier-house-games", version)]
struct Cli {
    /// Where finished rounds are archived, such as postgres://USER:PASSWORD@db/croupier
    #[arg(
        long,
        env = "CROUPIER_DATABASE_URL",
        value_name = "URL",
        hide_env_values = true
    )]
    database_url: String,
    #[command(flatten)]
    redis: RedisArgs,
    #[command(flatten)]
    accounts: AccountsArgs,
    #[command(flatten)]
    games: HouseGamesArgs,
    #[command(flatten)]
    server: ServerArgs,
    #[command(flatten)]
    log: LogArgs,
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    Process::new("croupier-house-games", &cli.server, &cli.log)
        .run(Box::new(|server| Box::pin(start(cli, server))))
}

async fn start(cli: Cli, server: &mut Server) -> anyhow::Result<Secret> {
    let redis = &cli.redis;
    let store = |game: &'static str| async move {
        let store = wait_for("Redis", || redis.connect(game), ConnectError::is_temporary).await?;
        let store = store.context("--redis-url is required")?;
        anyhow::ensure!(
            store.detects_rollbacks(),
            "this Redis has a constant `run_id`, so writes that it loses would go unnoticed, and \
             players could bet on a round whose result they have seen"
        );
        Ok(store)
    };
    // Side by side, so that a mistake in one URL is not hidden while the other store is down.
    let (blackjack, database) = tokio::try_join!(store(BLACKJACK), async {
        anyhow::Ok(Database::open_when_up(&cli.database_url).await?)
    })?;
    server.watch_database(&database, Need::Deferrable);
    let accounts = cli.accounts.channel();
    let backends = Backends {
        blackjack,
        roulette: store(ROULETTE).await?,
        database,
        accounts: accounts.clone(),
    };
    let verifier = server.verifier();
    verifier.follow_when_up(accounts, server.lifecycle()).await;
    HouseGames::mount(server, &cli.games, backends).await?;
    Ok(cli.accounts.internal_secret)
}
