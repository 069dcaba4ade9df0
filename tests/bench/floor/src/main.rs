//! The least that an action could cost on Croupier's transport: one call, one commit to Redis and a
//! message to each of six streams, with no game, token or ledger.

mod load;
mod server;

use std::num::NonZeroUsize;
use std::process::ExitCode;

use anyhow::Context;
use clap::Parser;
use croupier_rooms::store::RedisArgs;
use croupier_server::{LogArgs, Process, Secret, ServerArgs};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[derive(Parser)]
enum Cli {
    Serve(Box<Serve>),
    Load(load::Args),
}

#[derive(clap::Args)]
struct Serve {
    #[command(flatten)]
    redis: RedisArgs,
    #[command(flatten)]
    server: ServerArgs,
    #[command(flatten)]
    log: LogArgs,
}

fn main() -> anyhow::Result<ExitCode> {
    let args = match Cli::parse() {
        Cli::Load(args) => return load::run(args).map(|()| ExitCode::SUCCESS),
        Cli::Serve(args) => args,
    };
    let process = Process::new("floor", &args.server, &args.log).with_threads(NonZeroUsize::MIN);
    Ok(process.run(Box::new(|server| {
        Box::pin(async move {
            let store = args.redis.connect("floor").await?;
            server.mount_open(server::Floor::new(
                store.context("--redis-url is required")?,
            ));
            Ok(Secret::generate())
        })
    })))
}
