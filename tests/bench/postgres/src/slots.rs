//! Spins beside pgbench's one-statement transactions, on the same database.

use std::time::{Duration, Instant};

use anyhow::ensure;
use croupier_api::slots::v1::slots_service_client::SlotsServiceClient;
use croupier_api::slots::v1::{GetSeedRequest, SpinRequest};
use croupier_game::PlayerId;
use croupier_server::random;
use futures::future::try_join_all;
use serde_json::{Value, json};
use tonic::Request;
use tonic::metadata::AsciiMetadataValue;
use tonic::transport::Channel;

use crate::pgbench::Pgbench;
use crate::service::Service;
use crate::statistics::{median, percentiles};

const PLAYERS: u64 = 100_000;
/// Those who are at the machines.
const SPINNERS: u64 = 2048;
const CONNECTIONS: usize = 4;
const ROUNDS: usize = 3;
const SPELL: Duration = Duration::from_secs(3);
/// Spins in flight. The last is the one that is compared.
const LOADS: [usize; 4] = [1, 16, 64, 256];

struct Spinner {
    client: SlotsServiceClient<Channel>,
    authorization: AsciiMetadataValue,
    commitment: Vec<u8>,
}

pub async fn run() -> anyhow::Result<Value> {
    let service = Service::start(PLAYERS).await?;
    let spinners = spinners(&service).await?;
    let mut pgbench = Pgbench::prepare(&service).await?;
    let mut ours = LOADS.map(|_| (Vec::new(), Vec::new()));
    for _ in 0..ROUNDS {
        pgbench.round(SPELL).await?;
        for ((rates, times), in_flight) in ours.iter_mut().zip(LOADS) {
            let started = Instant::now();
            let turns = spinners
                .chunks(spinners.len() / in_flight)
                .map(|group| take_turns(group, started + SPELL));
            let new = try_join_all(turns).await?.concat();
            rates.push(new.len() as f64 / started.elapsed().as_secs_f64());
            times.extend(new);
        }
    }
    let paid: i64 = sqlx::query_scalar("SELECT COUNT(*) FROM entries")
        .fetch_one(service.db.pool())
        .await?;
    let spun: usize = ours.iter().map(|(_, times)| times.len()).sum();
    ensure!(paid == spun as i64, "{spun} spins made {paid} entries");

    let pgbench = pgbench.best();
    let (mut loads, mut compared) = (Vec::new(), (0.0, 0.0));
    for ((rates, times), in_flight) in ours.into_iter().zip(LOADS) {
        let (rate, [p50, p99]) = (median(rates), percentiles(times));
        println!(
            "{in_flight:>3} spins in flight           {rate:>6.0} spins/s   p50 {p50:.1} ms   p99 {p99:.1} ms"
        );
        loads.push(
            json!({"in_flight": in_flight, "spins_per_second": rate, "p50_ms": p50, "p99_ms": p99}),
        );
        compared = (rate, p99);
    }
    let ratio = compared.0 / pgbench;
    println!("the last / best pgbench       {ratio:>6.2}");
    Ok(json!({
        "spins_per_second": compared.0,
        "p99_ms": compared.1,
        "pgbench_transactions_per_second": pgbench,
        "ratio": ratio,
        "loads": loads,
    }))
}

async fn spinners(service: &Service) -> anyhow::Result<Vec<Spinner>> {
    let url = format!("http://{}", service.add_slots().await?);
    let clients =
        try_join_all((0..CONNECTIONS).map(|_| SlotsServiceClient::connect(url.clone()))).await?;
    let mut spinners = Vec::new();
    for (number, client) in (1..=SPINNERS).zip(clients.into_iter().cycle()) {
        let authorization =
            service.authorization(PlayerId::person(number * (PLAYERS / SPINNERS)))?;
        let mut spinner = Spinner {
            client,
            authorization,
            commitment: Vec::new(),
        };
        let seed = spinner
            .client
            .clone()
            .get_seed(spinner.request(GetSeedRequest {}))
            .await?
            .into_inner()
            .seed;
        spinner.commitment = seed.unwrap_or_default().commitment;
        spinners.push(spinner);
    }
    Ok(spinners)
}

/// Has each of a group spin after the one before, with a request id and a seed, and gives the times taken.
async fn take_turns(group: &[Spinner], until: Instant) -> anyhow::Result<Vec<Duration>> {
    let mut times = Vec::new();
    for spinner in group.iter().cycle().take_while(|_| Instant::now() < until) {
        let request = spinner.request(SpinRequest {
            machine_id: "classic".into(),
            player_seed: random::bytes::<16>().into(),
            commitment: spinner.commitment.clone(),
            request_id: random::id(),
            ..SpinRequest::default()
        });
        let started = Instant::now();
        let spin = spinner
            .client
            .clone()
            .spin(request)
            .await?
            .into_inner()
            .spin;
        times.push(started.elapsed());
        ensure!(
            spin.is_some_and(|spin| spin.result.is_some()),
            "a spin has no result"
        );
    }
    Ok(times)
}

impl Spinner {
    fn request<T>(&self, message: T) -> Request<T> {
        let mut request = Request::new(message);
        request
            .metadata_mut()
            .insert("authorization", self.authorization.clone());
        request
    }
}
