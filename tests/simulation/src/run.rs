//! One run, from the storm to the last cash-out, and sweeps over many.

use std::collections::BTreeSet;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::task::JoinSet;
use tokio::time::{Instant, sleep};

use crate::fleet::Fleet;
use crate::game::Simulated;
use crate::history::{History, Summary};
use crate::person;
use crate::world::{Phase, World, lock};

/// A sweep shorter than this need not have had every call succeed.
pub const SEEDS_FOR_EVERY_CALL: u64 = 100;
const STORM: Duration = Duration::from_secs(8);
/// How long anything may take once the faults have stopped.
const PATIENCE: Duration = Duration::from_secs(60);

pub async fn eventually(what: &str, mut problems: impl AsyncFnMut() -> Vec<String>) {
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

async fn scenario<S: Simulated>(world: &World) {
    let fleet = Arc::new(Fleet::<S>::new(world.clone()));
    let mut people = JoinSet::new();
    for number in 0..S::PEOPLE {
        people.spawn(person::play(world.clone(), Arc::clone(&fleet), number));
    }
    let run = async {
        let calm_at = Instant::now() + STORM;
        while Instant::now() < calm_at {
            world.disturb(|| fleet.replica().dead.cancel()).await;
        }

        world.enter(Phase::Calm);
        let before = world.history().hands_ended();
        eventually("a table is stuck", async || {
            let history = world.history();
            let stuck = |table: &String| history.hands_ended().get(table) <= before.get(table);
            let tables = S::house_tables().0.into_keys().map(|id| id.to_string());
            tables.filter(stuck).collect()
        })
        .await;
        eventually("rooms and ledger differ", async || {
            fleet.differences().await
        })
        .await;

        world.enter(Phase::Closing);
        eventually("stakes are stranded", async || {
            let stakes = world.own_stakes("").into_iter();
            stakes.map(|stake| stake.stake_id).collect()
        })
        .await;
    };
    tokio::select! {
        biased;
        Some(ended) = people.join_next() => panic!("a client stopped: {ended:?}"),
        () = run => {}
    }
}

pub fn history<S: Simulated>() -> History {
    History::of::<S::Game>(S::milestone)
}

pub fn on_paused_time<T>(run: impl Future<Output = T>) -> T {
    let mut builder = tokio::runtime::Builder::new_current_thread();
    let runtime = builder.enable_time().start_paused(true).build();
    runtime.expect("a runtime").block_on(run)
}

/// Runs one seed, and gives a digest of all that happened.
pub fn one<S: Simulated>(seed: u64) -> Summary {
    on_paused_time(async {
        let world = World::new(seed, history::<S>());
        scenario::<S>(&world).await;
        world.history().check(&world.ledger());
        world.history().summary(&world.ledger())
    })
}

/// Runs one seed of three games, which the same people play on one ledger.
pub fn side_by_side<A: Simulated, B: Simulated, C: Simulated>(seed: u64) {
    on_paused_time(async {
        let a = World::new(seed, history::<A>());
        let (b, c) = (a.beside(history::<B>()), a.beside(history::<C>()));
        tokio::join!(scenario::<A>(&a), scenario::<B>(&b), scenario::<C>(&c));
        for world in [a, b, c] {
            world.history().check(&world.ledger());
        }
    });
}

fn setting(name: &str) -> Option<u64> {
    Some(std::env::var(name).ok()?.parse().expect("a number"))
}

/// The seeds that the environment asks for, or else the first `usual` ones. Only one in every
/// `divisor` of that many is given.
pub fn seeds(usual: u64, divisor: u64) -> Range<u64> {
    let first = setting("CROUPIER_SIM_FRESH").map_or(0, |_| rand::random::<u32>().into());
    let count = setting("CROUPIER_SIM_SEEDS").unwrap_or(usual);
    match setting("CROUPIER_SIM_SEED") {
        Some(seed) => seed..seed + 1,
        None => first..first + count.div_ceil(divisor),
    }
}

/// Runs each seed, on all cores, until one fails.
pub fn each(seeds: Range<u64>, run: impl Fn(u64) + Sync) {
    let next = AtomicU64::new(seeds.start);
    let work = || {
        loop {
            let seed = next.fetch_add(1, Ordering::Relaxed);
            if seed >= seeds.end {
                return;
            }
            if catch_unwind(AssertUnwindSafe(|| run(seed))).is_err() {
                next.store(seeds.end, Ordering::Relaxed);
                panic!("replay this failure with CROUPIER_SIM_SEED={seed}");
            }
        }
    };
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    std::thread::scope(|scope| (0..cores).for_each(|_| drop(scope.spawn(work))));
}

/// Runs each seed of one game, and checks that between them they have tried everything.
pub fn sweep<S: Simulated>(seeds: Range<u64>) {
    let total = Mutex::new(([0; 4], BTreeSet::new()));
    each(seeds.clone(), |seed| {
        let summary = one::<S>(seed);
        let (total, calls) = &mut *lock(&total);
        let counts = [
            summary.commits,
            summary.hands,
            summary.rollbacks,
            summary.rake,
        ];
        *total = std::array::from_fn(|index| total[index] + counts[index]);
        calls.extend(summary.calls);
    });
    let ([commits, hands, rollbacks, rake], calls) = lock(&total).clone();
    println!(
        "seeds {seeds:?}: {commits} commits, {hands} rounds, {rollbacks} rollbacks, {rake} chips raked"
    );
    if seeds.end - seeds.start >= SEEDS_FOR_EVERY_CALL {
        let mut missed = S::mutations();
        missed.retain(|name| !calls.contains(name.as_str()));
        assert_eq!(missed, [""; 0], "these calls never succeeded");
        assert_eq!(rake > 0, S::IS_RAKED, "{rake} chips were raked");
    }
}
