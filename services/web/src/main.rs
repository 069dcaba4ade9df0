//! The web service as a process of its own.

use std::process::ExitCode;

use clap::Parser;
use croupier_server::{
    Fallback, InternalChannel, LogArgs, Pem, Process, Secret, Server, ServerArgs, TrustArgs,
    Upstream,
};
use croupier_web::{ConsoleArgs, WebArgs};
use http::Uri;

/// Croupier's web service: the reference browser client, and the operators' console.
#[derive(Parser)]
#[command(name = "croupier-web", version)]
struct Cli {
    #[command(flatten)]
    web: WebArgs,

    #[command(flatten)]
    console: ConsoleArgs,

    #[command(flatten)]
    services: ServiceArgs,

    #[command(flatten)]
    server: ServerArgs,

    #[command(flatten)]
    log: LogArgs,
}

/// Where the console sends operators' calls.
#[derive(clap::Args)]
#[command(next_help_heading = "Console", about = None, long_about = None)]
struct ServiceArgs {
    /// The accounts service's internal listener, such as http://accounts:7778
    #[arg(long, env = "CROUPIER_ACCOUNTS_URL", value_name = "URL")]
    #[arg(value_parser = InternalChannel::parse_url)]
    accounts_url: Option<Uri>,

    /// The tables service's, which also runs tournaments
    #[arg(long, env = "CROUPIER_TABLES_URL", value_name = "URL")]
    #[arg(value_parser = InternalChannel::parse_url)]
    tables_url: Option<Uri>,

    /// The house-games service's
    #[arg(long, env = "CROUPIER_HOUSE_GAMES_URL", value_name = "URL")]
    #[arg(value_parser = InternalChannel::parse_url)]
    house_games_url: Option<Uri>,

    /// The PEM certificates that an https:// URL trusts [default: the system's]
    #[arg(long, env = "CROUPIER_INTERNAL_CA_FILE", value_name = "FILE")]
    // Read only for a console: a web pod may share this setting with pods that have the file.
    internal_ca_file: Option<String>,

    /// For the host of a URL, another name to dial when its addresses are dead
    #[arg(long, env = "CROUPIER_INTERNAL_FALLBACKS", value_name = "HOST=HOST")]
    #[arg(value_delimiter = ',')]
    internal_fallbacks: Vec<Fallback>,
}

impl ServiceArgs {
    /// The calls of a service that has no URL are answered with UNIMPLEMENTED.
    fn upstreams(&self) -> anyhow::Result<Vec<(&'static str, Upstream)>> {
        anyhow::ensure!(
            self.accounts_url.is_some(),
            "--console-listen needs --accounts-url, where operators sign in"
        );
        let authorities = self.internal_ca_file.as_deref().map(Pem::certificates);
        let trust = TrustArgs {
            internal_ca_file: (authorities.transpose())
                .map_err(|cause| anyhow::anyhow!("cannot use --internal-ca-file: {cause}"))?,
            internal_fallbacks: self.internal_fallbacks.clone(),
        };
        let services: [(_, &[&'static str]); 3] = [
            (
                &self.accounts_url,
                &["/croupier.accounts.", "/croupier.events."],
            ),
            (
                &self.tables_url,
                &["/croupier.tables.", "/croupier.tournaments."],
            ),
            (&self.house_games_url, &["/croupier.house."]),
        ];
        let mut upstreams = Vec::new();
        for (url, packages) in services {
            if let Some(url) = url {
                let upstream = Upstream::new(url.clone(), &trust);
                upstreams.extend(packages.iter().map(|&package| (package, upstream.clone())));
            }
        }
        Ok(upstreams)
    }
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
    if cli.console.console_listen.is_some() {
        croupier_web::mount_console(server, &cli.console, cli.services.upstreams()?)?;
    }
    if let Some(address) = server.console_address() {
        tracing::info!(%address, "serving the console");
    }
    // Nothing is mounted on the internal listener, so nobody needs its secret.
    Ok(Secret::generate())
}
