//! Batched transfers beside pgbench's one-statement transactions, on the same database.

use std::io::Write;
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use futures::future::try_join_all;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};
use tokio::process::Command;

use crate::service::Service;

const PLAYERS: u64 = 100_000;
const ROUNDS: usize = 3;
const SPELL: Duration = Duration::from_secs(3);
/// pgbench is given its best of these.
const PGBENCH_CLIENTS: [u32; 3] = [4, 16, 48];
/// Transfers to a call, and callers. The last is the one that is compared.
const LOADS: [(usize, u64); 3] = [(1, 16), (1000, 2), (100, 4)];

/// The least that a transaction can do to a balance: no id, no journal and no other side.
const PGBENCH_SCRIPT: &str = "\\set id random(1, :players)
\\set amount random(-5000, 5000)
UPDATE balances SET chips = chips + :amount WHERE id = :id;
";

pub async fn run() -> anyhow::Result<Value> {
    let service = Service::start(PLAYERS).await?;
    for statement in [
        "CREATE TABLE balances AS SELECT id, wallet AS chips FROM players",
        "ALTER TABLE balances ADD PRIMARY KEY (id)",
        "VACUUM ANALYZE balances",
    ] {
        sqlx::raw_sql(statement).execute(service.db.pool()).await?;
    }

    let mut theirs = PGBENCH_CLIENTS.map(|_| Vec::new());
    let mut ours = LOADS.map(|_| Vec::new());
    for _ in 0..ROUNDS {
        for (rates, clients) in theirs.iter_mut().zip(PGBENCH_CLIENTS) {
            rates.push(pgbench(service.store.url(), clients).await?);
        }
        for (rates, (batch, callers)) in ours.iter_mut().zip(LOADS) {
            rates.push(transfers(&service, batch, callers).await?);
        }
    }

    let (theirs, ours) = (theirs.map(median), ours.map(median));
    for (rate, clients) in theirs.iter().zip(PGBENCH_CLIENTS) {
        println!("pgbench, {clients:>2} clients           {rate:>6.0} transactions/s");
    }
    for (rate, (batch, callers)) in ours.iter().zip(LOADS) {
        println!("batches of {batch:>4}, {callers:>2} callers   {rate:>6.0} transfers/s");
    }
    let [single, large, batched] = ours;
    let pgbench = theirs.into_iter().fold(0.0, f64::max);
    let ratio = batched / pgbench;
    println!("batches of 100 / best pgbench {ratio:>6.2}");
    Ok(json!({
        "transfers_per_second": batched,
        "large_batch_transfers_per_second": large,
        "single_transfers_per_second": single,
        "pgbench_transactions_per_second": pgbench,
        "ratio": ratio,
    }))
}

async fn transfers(service: &Service, batch: usize, callers: u64) -> anyhow::Result<f64> {
    let started = Instant::now();
    let caller = async |_| {
        let mut rng = ChaCha8Rng::from_seed(croupier_server::random::bytes());
        let mut posted = 0;
        while started.elapsed() < SPELL {
            service.post(batch, PLAYERS, &mut rng).await?;
            posted += batch;
        }
        anyhow::Ok(posted)
    };
    let posted: usize = try_join_all((0..callers).map(caller)).await?.iter().sum();
    Ok(posted as f64 / started.elapsed().as_secs_f64())
}

async fn pgbench(url: &str, clients: u32) -> anyhow::Result<f64> {
    let mut script = tempfile::NamedTempFile::new()?;
    script.write_all(PGBENCH_SCRIPT.as_bytes())?;
    let output = Command::new("pgbench")
        .args(["--no-vacuum", "--protocol=prepared", "--jobs=2"])
        .arg(format!("--client={clients}"))
        .arg(format!("--time={}", SPELL.as_secs()))
        .arg(format!("--define=players={PLAYERS}"))
        .arg("--file")
        .arg(script.path())
        .arg(url)
        .output()
        .await
        .context("cannot run pgbench")?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "pgbench failed: {complaint}");
    String::from_utf8(output.stdout)?
        .lines()
        .find_map(|line| line.strip_prefix("tps = ")?.split(' ').next()?.parse().ok())
        .context("pgbench printed no rate")
}

fn median(mut rates: Vec<f64>) -> f64 {
    rates.sort_by(f64::total_cmp);
    rates[rates.len() / 2]
}
