//! Benchmarks of the accounts service on PostgreSQL, for `tests/run bench ledger|leaderboard`.
//!
//! The service runs in this process, on a runtime of its own, and is called over loopback TCP.

mod leaderboard;
mod ledger;
mod service;

use clap::{Parser, Subcommand};

#[derive(Parser)]
struct Cli {
    /// End with the figures as one JSON object
    #[arg(long, global = true)]
    json: bool,

    #[command(subcommand)]
    benchmark: Benchmark,
}

#[derive(Subcommand)]
enum Benchmark {
    /// Transfers per second, beside pgbench
    Ledger,
    /// Latency of pages and of "around me", at two sizes
    Leaderboard,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> anyhow::Result<()> {
    let cli = Cli::parse();
    let figures = match cli.benchmark {
        Benchmark::Ledger => ledger::run().await?,
        Benchmark::Leaderboard => leaderboard::run().await?,
    };
    if cli.json {
        println!("{figures}");
    }
    Ok(())
}
