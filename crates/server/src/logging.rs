//! Logs, on standard error.

use std::io::{self, IsTerminal};

use clap::{Args, ValueEnum};
use tracing_subscriber::EnvFilter;

/// What to log, and how.
#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Logging", about = None, long_about = None)]
pub struct LogArgs {
    /// A level, or directives such as warn,croupier_server=debug
    #[arg(
        long,
        env = "CROUPIER_LOG",
        value_name = "FILTER",
        default_value = "info,sqlx=warn"
    )]
    #[arg(value_parser = filter)]
    log: String,

    /// How each line is written
    #[arg(
        long,
        env = "CROUPIER_LOG_FORMAT",
        value_name = "FORMAT",
        default_value = "text"
    )]
    #[arg(ignore_case = true)]
    log_format: Format,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Format {
    Text,
    Json,
}

impl LogArgs {
    /// Starts logging, unless this process already has.
    pub fn init(&self) {
        let logs = tracing_subscriber::fmt()
            .with_env_filter(EnvFilter::new(&self.log))
            .with_writer(io::stderr);
        let _already_started = match self.log_format {
            Format::Text => logs.with_ansi(io::stderr().is_terminal()).try_init(),
            Format::Json => logs.json().try_init(),
        };
    }
}

fn filter(text: &str) -> Result<String, tracing_subscriber::filter::ParseError> {
    EnvFilter::try_new(text.trim()).map(|_| text.trim().to_owned())
}
