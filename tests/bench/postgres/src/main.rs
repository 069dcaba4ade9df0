//! Benchmarks of the services on PostgreSQL, for `tests/run bench ledger|leaderboard|slots`.
//!
//! The services run in this process, on a runtime of their own, and are called over loopback TCP.

mod leaderboard;
mod ledger;
mod pgbench;
mod service;
mod slots;
mod statistics;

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
    /// Spins per second and their latency, beside pgbench
    Slots,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> anyhow::Result<()> {
    let cli = Cli::parse();
    let figures = match cli.benchmark {
        Benchmark::Ledger => ledger::run().await?,
        Benchmark::Slots => slots::run().await?,
        Benchmark::Leaderboard => leaderboard::run().await?,
    };
    if cli.json {
        println!("{figures}");
    }
    Ok(())
}
