//! Latency of leaderboard calls at two sizes, while transfers move players about.

use std::time::{Duration, Instant};

use anyhow::ensure;
use croupier_api::accounts::v1::leaderboard_service_client::LeaderboardServiceClient;
use croupier_api::accounts::v1::{GetMyStandingRequest, ListStandingsRequest};
use croupier_game::PlayerId;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};
use tonic::transport::Channel;
use tonic::{Code, Request};

use crate::service::Service;
use crate::statistics::percentiles;

const SIZES: [u64; 2] = [100_000, 1_000_000];
/// The sizes take turns, so that both meet the same noise.
const ROUNDS: usize = 10;
const CALLS_PER_ROUND: usize = 2000;
const PAGE_SIZE: u64 = 50;
/// A thousand transfers a second.
const BATCH: usize = 20;
const BATCH_INTERVAL: Duration = Duration::from_millis(20);

struct Board {
    players: u64,
    service: Service,
    client: LeaderboardServiceClient<Channel>,
    load_time: Duration,
}

pub async fn run() -> anyhow::Result<Value> {
    let mut boards = Vec::new();
    for players in SIZES {
        boards.push((Board::start(players).await?, Vec::new(), Vec::new()));
    }
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for _ in 0..ROUNDS {
        for (board, pages, arounds) in &mut boards {
            let mut churn_rng = ChaCha8Rng::seed_from_u64(rng.random());
            let calls = async {
                for _ in 0..CALLS_PER_ROUND {
                    pages.push(board.page(&mut rng).await?);
                    arounds.push(board.around(&mut rng).await?);
                }
                anyhow::Ok(())
            };
            tokio::select! {
                outcome = calls => outcome?,
                outcome = board.churn(&mut churn_rng) => outcome?,
            }
        }
    }

    println!("  players   page p50    p99   around p50    p99   (ms)   load (s)");
    let mut figures = Vec::new();
    for (board, pages, arounds) in boards {
        let ([page_p50, page_p99], [around_p50, around_p99]) =
            (percentiles(pages), percentiles(arounds));
        let (players, load) = (board.players, board.load_time.as_secs_f64());
        println!(
            "{players:>9} {page_p50:>10.2} {page_p99:>6.2} {around_p50:>12.2} {around_p99:>6.2} {load:>17.1}"
        );
        figures.push(json!({
            "players": players,
            "page_p50_ms": page_p50,
            "page_p99_ms": page_p99,
            "around_p50_ms": around_p50,
            "around_p99_ms": around_p99,
            "load_seconds": load,
        }));
    }
    Ok(json!({ "sizes": figures }))
}

impl Board {
    async fn start(players: u64) -> anyhow::Result<Self> {
        let service = Service::start(players).await?;
        let mut client =
            LeaderboardServiceClient::connect(format!("http://{}", service.public)).await?;
        while let Err(status) = client.list_standings(ListStandingsRequest::default()).await {
            ensure!(status.code() == Code::Unavailable, status);
        }
        let load_time = service.started.elapsed();
        Ok(Self {
            players,
            service,
            client,
            load_time,
        })
    }

    /// Reads a page at any depth.
    async fn page(&self, rng: &mut ChaCha8Rng) -> anyhow::Result<Duration> {
        let skip = rng.random_range(0..=self.players - PAGE_SIZE);
        let request = ListStandingsRequest {
            page_size: PAGE_SIZE as i32,
            skip: skip as i32,
            ..Default::default()
        };
        let started = Instant::now();
        let page = self.client.clone().list_standings(request).await?;
        let elapsed = started.elapsed();
        let page = page.into_inner();
        ensure!(
            page.total_size as u64 == self.players,
            "players are missing"
        );
        ensure!(
            page.standings.last().map(|last| last.rank as u64) == Some(skip + PAGE_SIZE),
            "the wrong page came"
        );
        Ok(elapsed)
    }

    /// Reads any player's rank and neighbours, with a token that the service has not yet seen.
    async fn around(&self, rng: &mut ChaCha8Rng) -> anyhow::Result<Duration> {
        let player = PlayerId::person(rng.random_range(1..=self.players));
        let mut request = Request::new(GetMyStandingRequest::default());
        request
            .metadata_mut()
            .insert("authorization", self.service.authorization(player)?);

        let started = Instant::now();
        let reply = self.client.clone().get_my_standing(request).await?;
        let elapsed = started.elapsed();
        let found = reply.into_inner().standing.map(|row| row.player_id);
        ensure!(found == Some(player.to_string()), "the wrong player came");
        Ok(elapsed)
    }

    async fn churn(&self, rng: &mut ChaCha8Rng) -> anyhow::Result<()> {
        let mut ticks = tokio::time::interval(BATCH_INTERVAL);
        loop {
            ticks.tick().await;
            self.service.post(BATCH, self.players, rng).await?;
        }
    }
}
