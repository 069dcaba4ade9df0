//! The evaluator service as a process of its own.

use std::process::ExitCode;

use clap::Parser;
use croupier_evaluator::Settings;
use croupier_server::{InternalChannel, LogArgs, Process, Secret, Server, ServerArgs, TrustArgs};
use tonic::transport::Uri;

/// Croupier's evaluator service: hand ranks, equity and outs.
#[derive(Parser)]
#[command(name = "croupier-evaluator", version)]
struct Cli {
    /// The accounts service's internal listener; without it, limits go by address and not by player
    #[arg(long, env = "CROUPIER_ACCOUNTS_URL", value_name = "URL")]
    #[arg(value_parser = InternalChannel::parse_url, requires = "internal_secret")]
    accounts_url: Option<Uri>,

    /// The credential of every internal listener; without it, this one refuses every call
    #[arg(long, env = "CROUPIER_INTERNAL_SECRET", value_name = "SECRET")]
    #[arg(hide_env_values = true)]
    internal_secret: Option<Secret>,

    #[command(flatten)]
    trust: TrustArgs,

    #[command(flatten)]
    settings: Settings,

    #[command(flatten)]
    server: ServerArgs,

    #[command(flatten)]
    log: LogArgs,
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    Process::new("croupier-evaluator", &cli.server, &cli.log)
        .run(Box::new(|server| Box::pin(start(cli, server))))
}

async fn start(cli: Cli, server: &mut Server) -> anyhow::Result<Secret> {
    let secret = cli.internal_secret.unwrap_or_else(Secret::generate);
    // It serves callers with no token too, so it does not wait for accounts.
    if let Some(url) = cli.accounts_url {
        let accounts = cli.trust.connect(url, &secret);
        server.verifier().follow(accounts, server.lifecycle()).await;
    }
    croupier_evaluator::mount(server, &cli.settings);
    Ok(secret)
}
