//! The `croupier` command: every service in one process, and the tools.

// `println!` and `eprintln!` panic on a closed pipe.
#![deny(clippy::print_stdout, clippy::print_stderr)]

mod commands;
mod hand_file;
mod plot;
mod remote;
mod round_file;
mod sandbox;
mod storage;
mod terminal;
mod tournament;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::Parser;

/// A play-money casino backend. With no command, it serves.
#[derive(Parser)]
#[command(name = "croupier", version)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

/// The arguments, with `serve` put in if they name no command.
fn arguments() -> Vec<OsString> {
    let mut arguments: Vec<_> = std::env::args_os().collect();
    let is_serve_flag =
        |text: &str| text.starts_with("--") && !["--help", "--version"].contains(&text);
    if arguments
        .get(1)
        .is_none_or(|first| first.to_str().is_some_and(is_serve_flag))
    {
        arguments.insert(arguments.len().min(1), "serve".into());
    }
    arguments
}

fn main() -> ExitCode {
    match Cli::parse_from(arguments()).command.run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            terminal::complain(format_args!("{error:#}"));
            ExitCode::FAILURE
        }
    }
}
