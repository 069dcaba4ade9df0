//! The tables service as a process of its own.

use std::num::NonZeroUsize;
use std::process::ExitCode;

use anyhow::Context;
use clap::Parser;
use croupier_rooms::Environment;
use croupier_rooms::store::RedisArgs;
use croupier_server::sql::Database;
use croupier_server::{AccountsArgs, InternalChannel, LogArgs, Server, ServerArgs, termination};
use croupier_tables::{Backends, Tables, TablesArgs};
use tokio::runtime::Builder;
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

async fn run(cli: Cli) -> anyhow::Result<()> {
    cli.log.init()?;
    let stop = termination();
    let accounts = cli.accounts.channel();
    let backends = Backends {
        store: cli
            .redis
            .connect(croupier_tables::NAME)
            .await?
            .context("--redis-url is required")?,
        database: Database::open(&cli.database_url).await?,
        accounts: accounts.clone(),
        evaluator: (cli.evaluator_url).map(|url| {
            cli.accounts
                .trust
                .connect(url, &cli.accounts.internal_secret)
        }),
        environment: Environment::system(),
    };
    let mut server = Server::bind(cli.server).await?;
    server.verifier().follow(accounts, server.lifecycle()).await;
    Tables::open(&cli.tables, backends)
        .await?
        .mount(&mut server);
    tracing::info!(public = %server.public_address(), internal = %server.internal_address(), "listening");
    Ok(server.run(cli.accounts.internal_secret, stop).await?)
}

fn serve(cli: Cli) -> anyhow::Result<()> {
    // Alone, a thread wakes no other, and runs a commit's viewers before it writes to any socket.
    let mut builder = match cli.threads.get() {
        1 => Builder::new_current_thread(),
        _ => Builder::new_multi_thread(),
    };
    let runtime = builder
        .worker_threads(cli.threads.get())
        .enable_all()
        .build()?;
    runtime.block_on(run(cli))
}

fn main() -> ExitCode {
    match serve(Cli::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("croupier-tables: {error:#}");
            ExitCode::FAILURE
        }
    }
}
