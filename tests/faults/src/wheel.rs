//! Figures for `tests/run bench roulette`.
//!
//! `CROUPIER_BENCH_SECONDS` spreads each round's bets over more than one second.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};
use std::time::Duration;

use croupier_api::error::{reason, retry_delay};
use croupier_api::house::v1::{JoinTableRequest, WatchTableRequest};
use croupier_api::roulette::v1::roulette_service_client::RouletteServiceClient;
use croupier_api::roulette::v1::{Bet, PlaceBetsRequest, Round};
use croupier_client::house::HouseWatcher;
use croupier_client::{Authorized, Bearer, Client};
use croupier_rig::{Deployment, PATIENCE, Redis, Replica, Scratch, until};
use futures::future::join_all;
use futures::{StreamExt, stream};
use rand::{random, random_range};
use serde_json::{Value, json};
use tokio::time::{Instant, sleep_until, timeout};
use tokio_util::task::AbortOnDropHandle;
use tonic::transport::Endpoint;
use tonic::{Code, Request};

const PLAYERS: usize = 200;
const ROUNDS: usize = 10;
const TABLE: &str = "roulette-crowded";
const TABLES_FILE: &str = "[roulette.crowded]\nbetting_window = '2m'\nround_pause = '1s'";

/// A stream's message, less its events: real players do not decode theirs on the server's machine.
#[derive(prost::Message)]
struct Place {
    #[prost(int64, tag = "15")]
    sequence: i64,
}

/// Someone with a connection of their own, and a stream open on it.
struct Player {
    connection: Authorized,
    /// How far the stream has come.
    sequence: Arc<AtomicI64>,
    _reading: AbortOnDropHandle<()>,
}

impl Player {
    async fn sit_down(guest: Client, replica: &Replica) -> Self {
        let join = JoinTableRequest {
            table_id: TABLE.into(),
            buy_in: 500,
            ..Default::default()
        };
        let house = guest.house_at(&[&replica.url]).unwrap();
        let watch = WatchTableRequest {
            table_id: TABLE.into(),
            cursor: house.join_table(join).await.unwrap().cursor,
            ..Default::default()
        };
        let channel = Endpoint::from_shared(replica.url.clone()).unwrap();
        let token = Bearer(guest.session().access_token);
        let connection = Authorized::new(channel.connect_lazy(), token);

        let mut grpc = tonic::client::Grpc::new(connection.clone());
        grpc.ready().await.unwrap();
        let path = "/croupier.house.v1.HouseTableService/WatchTable".parse();
        let codec = tonic_prost::ProstCodec::<_, Place>::default();
        let opened = grpc.server_streaming(Request::new(watch), path.unwrap(), codec);
        let mut messages = opened.await.unwrap().into_inner();
        let sequence = Arc::<AtomicI64>::default();
        let reached = Arc::clone(&sequence);
        let reading = tokio::spawn(async move {
            while let Some(place) = messages.message().await.unwrap() {
                reached.fetch_max(place.sequence, Ordering::Relaxed);
            }
        });
        Self {
            connection,
            sequence,
            _reading: AbortOnDropHandle::new(reading),
        }
    }

    /// Bets on three spots at `at`. Gives the time from then until the bet was in, and each refusal.
    fn bet(&self, round: &Round, at: Instant) -> AbortOnDropHandle<(Duration, Vec<String>)> {
        let bet = |spot_id| Bet {
            spot_id,
            amount: 2,
            net: 0,
        };
        let number = random_range(0..=36).to_string();
        let request = PlaceBetsRequest {
            table_id: TABLE.into(),
            round_id: round.round_id.clone(),
            bets: [number, "red".into(), "dozen-2".into()].map(bet).into(),
            entropy: random::<[u8; 32]>().into(),
            finish: true,
            request_id: format!("{:032x}", random::<u128>()),
        };
        let mut roulette = RouletteServiceClient::new(self.connection.clone());
        AbortOnDropHandle::new(tokio::spawn(async move {
            sleep_until(at).await;
            let mut refusals = Vec::new();
            while let Err(status) = roulette.place_bets(request.clone()).await {
                let is_temporary =
                    status.code() == Code::Unavailable || retry_delay(&status).is_some();
                assert!(is_temporary && at.elapsed() < PATIENCE, "{status}");
                refusals.push(reason(&status).unwrap_or(status.message().into()));
            }
            (at.elapsed(), refusals)
        }))
    }
}

/// The next round that is wanted, and the sequence number of the message that showed it.
async fn round_that(spectator: &mut HouseWatcher, is_wanted: fn(&Round) -> bool) -> (Round, i64) {
    loop {
        let message = timeout(PATIENCE, spectator.next()).await.unwrap().unwrap();
        if let Some(round) = spectator.roulette().filter(|round| is_wanted(round)) {
            return (round.clone(), message.sequence);
        }
    }
}

/// Plays at a new wheel, with the players spread over the first `used` of three replicas.
async fn play(used: usize, spread: Duration) -> Value {
    let scratch = Scratch::new();
    let redis = Redis::start(&scratch, "", None).await;
    let deployment = Deployment::start(&scratch, redis.flags()).await;
    let replicas = deployment.add_house_games(3, TABLES_FILE).await;
    let guest = async || {
        let options = deployment.options(&replicas, 0);
        Client::guest(options, "").await.unwrap()
    };
    let (first, replicas) = (&guest().await, &replicas);
    let arrive = |number: usize| async move {
        let guest = first.another_guest("").await.unwrap();
        Player::sit_down(guest, &replicas[number % used]).await
    };
    let arriving = stream::iter(0..PLAYERS).map(arrive).buffer_unordered(6);
    let players: Vec<_> = arriving.collect().await;

    let counters = || {
        let total = |name| replicas.iter().map(|it| it.metric(name)).sum::<f64>();
        [
            total("croupier_room_commits_total"),
            total("croupier_room_conflicts_total"),
            redis.info("total_net_input_bytes").parse().unwrap(),
        ]
    };
    let (mut spectator, before) = (first.house().watch_table(TABLE), counters());
    let (mut times, mut refusals) = (Vec::new(), BTreeMap::<String, usize>::new());
    for _ in 0..ROUNDS {
        let (round, _) = round_that(&mut spectator, |round| round.result.is_none()).await;
        let start = Instant::now();
        let bet = |player: &Player| player.bet(&round, start + spread.mul_f64(random()));
        let (bets, (ended, sequence)) = tokio::join!(
            join_all(players.iter().map(bet)),
            round_that(&mut spectator, |round| round.result.is_some())
        );
        let is_whole = |bets: &[Bet]| bets.iter().map(|bet| bet.amount).eq([2; 3]);
        let whole = ended.bettors.iter().filter(|it| is_whole(&it.bets));
        let entropy = &ended.proof.as_ref().unwrap().entropy;
        assert_eq!((whole.count(), entropy.len()), (PLAYERS, PLAYERS));
        for (time, reasons) in bets.into_iter().map(Result::unwrap) {
            times.push(time);
            for reason in reasons {
                *refusals.entry(reason).or_default() += 1;
            }
        }
        let has_seen = |player: &Player| player.sequence.load(Ordering::Relaxed) >= sequence;
        let all_have_seen = async || players.iter().all(has_seen);
        until("every stream has shown the result", all_have_seen).await;
    }

    let after = counters();
    let [commits, conflicts, bytes] = std::array::from_fn(|index| after[index] - before[index]);
    times.sort();
    let millis = |percent: usize| times[(times.len() - 1) * percent / 100].as_millis();
    json!({
        "bets": times.len(),
        "refusals": refusals,
        "p50_ms": millis(50),
        "p99_ms": millis(99),
        "slowest_ms": millis(100),
        "commits": commits,
        "conflicts": conflicts,
        "kb_to_redis_per_attempt": (bytes / (commits + conflicts) / 1e3).round(),
    })
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "a benchmark"]
async fn crowded() {
    let seconds = std::env::var("CROUPIER_BENCH_SECONDS").map_or(1, |text| text.parse().unwrap());
    let spread = Duration::from_secs(seconds);
    let figures = json!({
        "players": PLAYERS,
        "seconds": seconds,
        "unrouted": play(3, spread).await,
        "routed": play(1, spread).await,
    });
    println!("\n{figures}");
}
