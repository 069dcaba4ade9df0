//! The web service as a process of its own.

use std::process::ExitCode;

use clap::Parser;
use croupier_server::{LogArgs, Process, Secret, Server, ServerArgs};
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

fn main() -> ExitCode {
    let cli = Cli::parse();
    Process::new("croupier-web", &cli.server, &cli.log)
        .run(Box::new(|server| Box::pin(start(cli, server))))
}

async fn start(cli: Cli, server: &mut Server) -> anyhow::Result<Secret> {
    if !croupier_web::is_built() {
        tracing::warn!("this build has no browser client; build it again with npm on the PATH");
    }
    croupier_web::mount(server, &cli.web);
    // Nothing is mounted on the internal listener, so nobody needs its secret.
    Ok(Secret::generate())
}
