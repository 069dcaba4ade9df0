//! Batched transfers beside pgbench's one-statement transactions, on the same database.

use std::time::{Duration, Instant};

use futures::future::try_join_all;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use crate::pgbench::Pgbench;
use crate::service::Service;
use crate::statistics::median;

const PLAYERS: u64 = 100_000;
const ROUNDS: usize = 3;
const SPELL: Duration = Duration::from_secs(3);
/// Transfers to a call, and callers. The last is the one that is compared.
const LOADS: [(usize, u64); 3] = [(1, 16), (1000, 2), (100, 4)];

pub async fn run() -> anyhow::Result<Value> {
    let service = Service::start(PLAYERS).await?;
    let mut pgbench = Pgbench::prepare(&service).await?;
    let mut ours = LOADS.map(|_| Vec::new());
    for _ in 0..ROUNDS {
        pgbench.round(SPELL).await?;
        for (rates, (batch, callers)) in ours.iter_mut().zip(LOADS) {
            rates.push(transfers(&service, batch, callers).await?);
        }
    }

    let (pgbench, ours) = (pgbench.best(), ours.map(median));
    for (rate, (batch, callers)) in ours.iter().zip(LOADS) {
        println!("batches of {batch:>4}, {callers:>2} callers   {rate:>6.0} transfers/s");
    }
    let [single, large, batched] = ours;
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
