//! `tests/run bench fairness`: a bystander's calls, first alone and then beside ten players who ask
//! for all that the default limits allow. Each service is a process of its own.

mod bystander;
mod casino;
mod greedy;
mod memory;
mod player;
mod tally;

use std::path::PathBuf;
use std::time::Duration;

use clap::Parser;
use futures::future::try_join_all;
use serde_json::{Map, Value, json};
use tokio::runtime::Builder;

use bystander::Bystander;
use casino::Casino;
use greedy::Greedy;
use tally::Tally;

const GREEDY_PLAYERS: u8 = 10;

#[derive(Parser)]
struct Cli {
    /// The folder that holds croupier, croupier-accounts and the other services
    #[arg(long, value_name = "DIR")]
    binaries: PathBuf,

    /// How long each of the two phases lasts
    #[arg(long, default_value_t = 15)]
    seconds: u64,

    /// End with the figures as one JSON object
    #[arg(long)]
    json: bool,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> anyhow::Result<()> {
    let cli = Cli::parse();
    let (casino, phase) = (
        Casino::open(&cli.binaries).await,
        Duration::from_secs(cli.seconds),
    );
    let accounts_mb = memory::after_log_ins(casino.accounts()).await?;
    let serve_mb = memory::after_log_ins(&casino.serve().await).await?;
    println!("after forty log-ins: accounts {accounts_mb:.0} MB, croupier serve {serve_mb:.0} MB");

    let mut bystander = Bystander::arrive(&casino.urls).await?;
    let calm = bystander.play(phase).await;

    // The greedy have a thread of their own, so that their client does not delay the bystander's.
    let crowd = Builder::new_multi_thread()
        .worker_threads(1)
        .enable_all()
        .build()?;
    let arriving = (1..=GREEDY_PLAYERS).map(|number| Greedy::arrive(casino.urls.clone(), number));
    let (arrived, load) = (crowd.spawn(try_join_all(arriving)).await, Tally::default());
    let busy = async {
        for greedy in arrived?? {
            crowd.spawn(greedy.flood(load.clone()));
        }
        anyhow::Ok(bystander.play(phase).await)
    };
    let busy = busy.await;
    crowd.shutdown_background();
    let busy = busy?;

    let (calls, worst_ratio) = compare(&calm, &busy);
    let failed = calm.failures() + busy.failures();
    println!("the bystander, calm: {}", calm.outcomes());
    println!("the bystander, busy: {}", busy.outcomes());
    println!("the greedy: {}", load.outcomes());
    if cli.json {
        let figures = json!({
            "failed_calls": failed,
            "worst_p99_ratio": worst_ratio,
            "calls": calls,
            "greedy_calls": load.outcomes(),
            "accounts_mb_after_log_ins": accounts_mb,
            "serve_mb_after_log_ins": serve_mb,
        });
        println!("{figures}");
    }
    anyhow::ensure!(failed == 0, "{failed} of the bystander's calls failed");
    Ok(())
}

/// Prints each call's times in both phases, and gives them with the largest ratio of a p99.
fn compare(calm: &Tally, busy: &Tally) -> (Map<String, Value>, f64) {
    println!("ms               calm p50      p99   busy p50      p99   p99 ratio   calls");
    let (mut calls, mut worst) = (Map::new(), 0_f64);
    for name in calm.names() {
        let (before, during) = (calm.times(name), busy.times(name));
        let ratio = during.p99_ms / before.p99_ms;
        worst = worst.max(ratio);
        println!(
            "{name:<16} {:>8.1} {:>8.1}   {:>8.1} {:>8.1}   {ratio:>9.2}   {} and {}",
            before.p50_ms, before.p99_ms, during.p50_ms, during.p99_ms, before.count, during.count
        );
        let figures = json!({
            "calm_p50_ms": before.p50_ms,
            "calm_p99_ms": before.p99_ms,
            "busy_p50_ms": during.p50_ms,
            "busy_p99_ms": during.p99_ms,
            "p99_ratio": ratio,
            "busy_calls": during.count,
        });
        calls.insert(name.to_owned(), figures);
    }
    (calls, worst)
}
