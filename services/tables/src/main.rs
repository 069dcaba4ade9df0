//! The tables service as a process of its own.

use std::num::NonZeroUsize;
use std::process::ExitCode;

use anyhow::Context;
use clap::Parser;
use croupier_rooms::Environment;
use croupier_rooms::store::{ConnectError, RedisArgs};
use croupier_server::sql::Database;
use croupier_server::{
    AccountsArgs, InternalChannel, LogArgs, Need, Process, Secret, Server, ServerArgs, wait_for,
};
use croupier_tables::{Backends, Tables, TablesArgs};
use tonic::transport::Uri;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Croupier's poker tables. Run any number of replicas over one Redis and one database.
#[derive(Parser)]
#[command(name = "croupier-tables", version)]
struct Cli {
    /// Where finished hands are archived, such as postgres://USER:PASSWORD@db/croupier
    #[arg(
        long,
        env = "CROUPIER_DATABASE_URL",
        value_name = "URL",
        hide_env_values = true
    )]
    database_url: String,
    /// The evaluator service's internal listener; without it, hints have no equity
    #[arg(long, env = "CROUPIER_EVALUATOR_URL", value_name = "URL")]
    #[arg(value_parser = InternalChannel::parse_url)]
    evaluator_url: Option<Uri>,
    /// Threads that serve. One costs least for each action, so add replicas first
    #[arg(long, env = "CROUPIER_THREADS", value_name = "N", default_value = "1")]
    threads: NonZeroUsize,
    #[command(flatten)]
    redis: RedisArgs,
    #[command(flatten)]
    accounts: AccountsArgs,
    #[command(flatten)]
    tables: TablesArgs,
    #[command(flatten)]
    server: ServerArgs,
    #[command(flatten)]
    log: LogArgs,
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    Process::new("croupier-tables", &cli.server, &cli.log)
        .with_threads(cli.threads)
        .run(Box::new(|server| Box::pin(start(cli, server))))
}

async fn start(cli: Cli, server: &mut Server) -> anyhow::Result<Secret> {
    // Side by side, so that a mistake in one URL is not hidden while the other store is down.
    let (store, database) = tokio::try_join!(
        async {
            let connect = || cli.redis.connect(croupier_tables::NAME);
            let store = wait_for("Redis", connect, ConnectError::is_temporary).await?;
            store.context("--redis-url is required")
        },
        async { anyhow::Ok(Database::open_when_up(&cli.database_url).await?) },
    )?;
    server.watch_database(&database, Need::Deferrable);
    let (accounts, secret) = (cli.accounts.channel(), cli.accounts.internal_secret);
    let backends = Backends {
        store,
        database,
        accounts: accounts.clone(),
        evaluator: (cli.evaluator_url).map(|url| cli.accounts.trust.connect(url, &secret)),
        environment: Environment::system(),
    };
    let tables = Tables::open(&cli.tables, backends).await?;
    let verifier = server.verifier();
    verifier.follow_when_up(accounts, server.lifecycle()).await;
    tables.mount(server);
    Ok(secret)
}
