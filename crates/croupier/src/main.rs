//! The `croupier` command: every service in one process, and the tools.

mod commands;
mod hand_file;

use std::process::ExitCode;

use clap::Parser;

/// A play-money casino backend.
#[derive(Parser)]
#[command(name = "croupier", version)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    match Cli::parse().command.run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("croupier: {error:#}");
            ExitCode::FAILURE
        }
    }
}
