//! The web service as a process of its own.

use std::process::ExitCode;

use clap::Parser;
use croupier_server::{LogArgs, Secret, Server, ServerArgs, termination};
use croupier_web::WebArgs;

/// Croupier's web service: the reference browser client.
#[derive(Parser)]
#[command(name = "croupier-web", version)]
struct Cli {
    #[command(flatten)]
    web: WebArgs,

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
            eprintln!("croupier-web: {error:#}");
            ExitCode::FAILURE
        }
    }
}

async fn run(cli: Cli) -> anyhow::Result<()> {
    cli.log.init()?;
    if !croupier_web::is_built() {
        tracing::warn!("this build has no browser client; build it again with npm on the PATH");
    }
    let mut server = Server::bind(cli.server).await?;
    croupier_web::mount(&mut server, &cli.web);
    let stop = termination();
    tracing::info!(public = %server.public_address(), internal = %server.internal_address(), "listening");
    // Nothing is mounted on the internal listener, so nobody needs its secret.
    Ok(server.run(Secret::generate(), stop).await?)
}
