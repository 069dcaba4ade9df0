//! A seeded, deterministic simulation of the real handlers, runtime and money flow.
//!
//! Three replicas with skewed clocks run on paused time, over stand-ins for Redis and the ledger.
//! Calls between them are delayed, lost, repeated and cut off by crashes, and the store is rolled
//! back and wiped. `CROUPIER_SIM_SEED=N` replays one run; `CROUPIER_SIM_SEEDS=N` sets how many.

mod client;
mod history;
mod ledger;
mod ledger_contract;
mod line;
mod world;

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use tokio::task::JoinSet;
use tokio::time::{Instant, sleep};

use self::world::{Phase, World};

const SEEDS: u64 = 2_000;
const PEOPLE: u64 = 4;
const STORM: Duration = Duration::from_secs(8);
/// How long anything may take once the faults have stopped.
const PATIENCE: Duration = Duration::from_secs(60);

async fn eventually(what: &str, mut problems: impl AsyncFnMut() -> Vec<String>) {
    let deadline = Instant::now() + PATIENCE;
    loop {
        let problems = problems().await;
        if problems.is_empty() {
            return;
        }
        assert!(Instant::now() < deadline, "{what}: {problems:?}");
        sleep(Duration::from_millis(500)).await;
    }
}

async fn scenario(world: &World) {
    let mut people = JoinSet::new();
    for number in 0..PEOPLE {
        people.spawn(client::play(world.clone(), number));
    }
    let run = async {
        let calm_at = Instant::now() + STORM;
        while Instant::now() < calm_at {
            world.disturb().await;
        }

        world.enter(Phase::Calm);
        let before = world.history().hands_ended();
        eventually("a table is stuck", async || {
            let history = world.history();
            let stuck = |table: &&str| history.hands_ended().get(*table) <= before.get(*table);
            world::TABLES
                .into_iter()
                .filter(stuck)
                .map(str::to_owned)
                .collect()
        })
        .await;
        eventually("rooms and ledger differ", async || {
            world.differences().await
        })
        .await;

        world.enter(Phase::Closing);
        eventually("stakes are stranded", async || world.ledger().open_stakes()).await;
    };
    tokio::select! {
        biased;
        Some(ended) = people.join_next() => panic!("a client stopped: {ended:?}"),
        () = run => {}
    }
    world.history().check(&world.ledger());
}

/// Runs one seed, and gives a digest of all that happened.
fn run(seed: u64) -> history::Summary {
    let mut builder = tokio::runtime::Builder::new_current_thread();
    let runtime = builder.enable_time().start_paused(true).build();
    runtime.expect("a runtime").block_on(async {
        let world = World::new(seed);
        scenario(&world).await;
        world.history().summary()
    })
}

fn setting(name: &str) -> Option<u64> {
    Some(std::env::var(name).ok()?.parse().expect("a number"))
}

#[test]
#[ignore = "takes minutes"]
fn every_seed_keeps_the_promises() {
    let seeds = match setting("CROUPIER_SIM_SEED") {
        Some(seed) => seed..seed + 1,
        None => 0..setting("CROUPIER_SIM_SEEDS").unwrap_or(SEEDS),
    };
    let (next, total) = (AtomicU64::new(seeds.start), std::sync::Mutex::new([0; 3]));
    let work = || {
        loop {
            let seed = next.fetch_add(1, Ordering::Relaxed);
            if seed >= seeds.end {
                return;
            }
            let Ok(summary) = std::panic::catch_unwind(|| run(seed)) else {
                next.store(seeds.end, Ordering::Relaxed);
                panic!("replay this failure with CROUPIER_SIM_SEED={seed}");
            };
            let total = &mut *total.lock().expect("no panic under the lock");
            let counts = [summary.commits, summary.hands, summary.rollbacks];
            *total = std::array::from_fn(|index| total[index] + counts[index]);
        }
    };
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    std::thread::scope(|scope| (0..cores).for_each(|_| drop(scope.spawn(work))));
    let [commits, hands, rollbacks] = total.into_inner().unwrap();
    println!("seeds {seeds:?}: {commits} commits, {hands} hands, {rollbacks} rollbacks");
}

#[test]
fn a_seed_replays_exactly() {
    for seed in 0..6 {
        assert_eq!(run(seed), run(seed));
    }
    assert_ne!(run(0), run(1));
}
