//! `tests/run bench soak`: each process's memory, while every game is played for a long time.

use std::collections::BTreeMap;
use std::time::Duration;

use croupier_api::slots::v1::SpinRequest;
use croupier_client::Client;
use croupier_rig::crowd::{Crowd, open_tables};
use croupier_rig::{Deployment, FeedReader, Gamblers, Redis, Replica, Scratch};
use futures::future::join_all;
use serde_json::json;
use tokio::time::{Instant, sleep, sleep_until};

use crate::{arcade, tournaments};

const POKER_TABLES: usize = 50;
const SLOT_PLAYERS: usize = 4;
const SPINS_IN_A_VISIT: usize = 100;

/// A new guest comes, spins five times a second, and is never seen again.
async fn visit_slots(deployment: &Deployment<'_>, slots: &[Replica], number: usize) {
    let guest = Client::guest(deployment.options(slots, number), "").await;
    let guest = guest.unwrap();
    for _ in 0..SPINS_IN_A_VISIT {
        let request = SpinRequest {
            machine_id: "classic".into(),
            ..SpinRequest::default()
        };
        guest.spin(request).await.unwrap();
        sleep(Duration::from_millis(200)).await;
    }
}

/// Does `work` again and again until `end`, and gives how often.
async fn repeat_until(end: Instant, work: impl AsyncFn()) -> usize {
    let mut count = 0;
    while Instant::now() < end {
        work().await;
        count += 1;
    }
    count
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "takes 20 minutes"]
async fn every_game() {
    let minutes = std::env::var("CROUPIER_TEST_SOAK_MINUTES").map_or(20, |it| it.parse().unwrap());
    let scratch = Scratch::new();
    let redis = Redis::start(&scratch, "", None).await;
    let deployment = Deployment::start_with_feed(&scratch, redis.flags()).await;
    let _feed = FeedReader::start(&deployment);
    let poker = open_tables(&scratch, &deployment, (3, POKER_TABLES), Crowd::SETTINGS).await;
    let house = deployment.add_house_games(2, Gamblers::TABLES_FILE).await;
    let slots = deployment
        .add("slots", 2, deployment.database_flags())
        .await;
    let (arcade, matches) = arcade::add_to(&deployment, &scratch, &redis).await;
    let crowd = Crowd::gather(&deployment, &poker, POKER_TABLES).await;
    let mut gamblers = Gamblers::gather(&deployment, &house).await;

    let services = [
        ("accounts", &deployment.accounts),
        ("arcade", &arcade),
        ("house-games", &house),
        ("slots", &slots),
        ("tables", &poker),
    ];
    let largest_replicas = || {
        let sizes = services.map(|(name, replicas)| {
            let sizes = replicas.iter().map(|it| it.process.resident_kilobytes());
            (name, sizes.max().unwrap())
        });
        let redis = ("redis", redis.process.resident_kilobytes());
        BTreeMap::from_iter(sizes.into_iter().chain([redis]))
    };
    let start = Instant::now();
    let sampling = async {
        let mut samples = Vec::new();
        for minute in 1..=minutes {
            sleep_until(start + Duration::from_mins(minute)).await;
            let (sizes, when) = (largest_replicas(), format!("after {minute} minutes"));
            println!("minute {minute}: {sizes:?} kB resident");
            samples.push(sizes);
            tokio::join!(
                crowd.plays_on(&when),
                gamblers.play_on(&when),
                matches.plays_on(&when)
            );
        }
        samples
    };
    let (end, deployment) = (start + Duration::from_mins(minutes), &deployment);
    let spin = async |number| {
        repeat_until(end, async || visit_slots(deployment, &slots, number).await).await
    };
    let (samples, tournaments, visits) = tokio::join!(
        sampling,
        repeat_until(end, async || tournaments::play_one(deployment, &poker)
            .await),
        join_all((0..SLOT_PLAYERS).map(spin)),
    );

    matches.rest().await;
    gamblers.disperse().await;
    crowd.disperse(deployment, false).await;
    let figures = json!({
        "minutes": minutes,
        "resident_kb_after_a_quarter": samples[(samples.len() - 1) / 4],
        "resident_kb_at_the_end": samples.last(),
        "tournaments": tournaments,
        "spins": visits.iter().sum::<usize>() * SPINS_IN_A_VISIT,
    });
    println!("{figures}");
}
