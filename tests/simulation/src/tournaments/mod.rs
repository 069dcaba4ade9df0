//! One tournament to a seed, played to its end under faults.
//!
//! | Module | Job |
//! |---|---|
//! | `casino` | A replica's handlers, and play at a table |
//! | `entrant`, `operator` | Who makes the calls |
//! | `database`, `rows` | The stand-in for SQL, and the checks at each of its commits |
//! | `faults` | What strikes from outside |
//! | `results` | The checks at the end, with those of hands in `crate::timeline` |

mod casino;
mod database;
mod entrant;
mod faults;
mod operator;
mod results;
mod rows;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures::future::{join, join_all};
use tokio::time::{Instant, sleep};

use self::casino::Casino;
pub use self::database::Database;
use self::entrant::Entrant;
use crate::fleet::Fleet;
use crate::game::Simulated;
use crate::games::SEEDS;
use crate::history::Summary;
use crate::run::{self, SEEDS_FOR_EVERY_CALL};
use crate::timeline::Timeline;
use crate::world::{Phase, World, lock};

type Person = crate::person::Person<Casino>;
/// How often each thing of note happened.
type Tally = BTreeMap<&'static str, usize>;

/// The faults go on this long after the end, while prizes are paid.
const AFTERMATH: Duration = Duration::from_secs(2);
const LONGEST_STORM: Duration = Duration::from_secs(60);
/// The default run has this many tournaments.
const SEEDS_FOR_COMMON: u64 = 20;
/// Each must happen in some run of a sweep that long.
const COMMON: [&str; 7] = [
    "void hands",
    "moves",
    "crashes in mid-move",
    "shards rolled back",
    "wipes",
    "database restarts",
    "finished",
];
/// Likewise, in a longer sweep.
const RARE: [&str; 13] = [
    "commits whose answer was lost",
    "tables closed in play",
    "tables rebuilt",
    "bubbles",
    "breaks",
    "late entries",
    "re-entries",
    "withdrawals",
    "pauses by an operator",
    "pauses for maintenance",
    "pauses for an outage",
    "long silences",
    "cancelled",
];

async fn scenario(world: &World) {
    let fleet = Arc::new(Fleet::<Casino>::new(world.clone()));
    let person = |number| Person::new(world.clone(), Arc::clone(&fleet), number);
    let operator = person(Casino::PEOPLE);
    let id = operator::schedule(&operator).await;
    let entrants = (0..Casino::PEOPLE).map(|number| Entrant::new(person(number), &id));
    let entrants: Vec<_> = entrants.collect();
    let storm = async {
        let mut calm_at = Instant::now() + LONGEST_STORM;
        while Instant::now() < calm_at {
            faults::strike(world, &fleet).await;
            if world.database.is_over() {
                calm_at = calm_at.min(Instant::now() + AFTERMATH);
            }
        }
        world.enter(Phase::Calm);
    };
    let run = async {
        join(storm, operator::meddle(&operator, &id)).await;
        // Blinds that double make short work of any field.
        let deadline = Instant::now() + Duration::from_secs(180);
        while !world.database.is_over() {
            if Instant::now() > deadline {
                let found = results::inspect(&operator, id.clone()).await;
                panic!("it never ends: {found:?} {:?}", world.history().violations);
            }
            sleep(Duration::from_millis(500)).await;
        }
        results::check(&operator, &id, &entrants).await;
    };
    tokio::select! {
        biased;
        _ = join_all(entrants.iter().map(Entrant::play)) => panic!("the clients stopped"),
        () = run => {}
    }
}

fn one(seed: u64) -> (Summary, Tally) {
    run::on_paused_time(async {
        let mut history = run::history::<Casino>();
        history.timeline = Some(Timeline::default());
        let world = World::new(seed, history);
        scenario(&world).await;
        let summary = world.history().summary(&world.ledger());
        (summary, world.database.tally())
    })
}

#[test]
#[ignore = "takes a minute"]
fn every_seed_of_a_tournament_keeps_the_promises() {
    let (seeds, total) = (run::seeds(SEEDS, 10), Mutex::new(Tally::new()));
    run::each(seeds.clone(), |seed| {
        let (summary, tally) = one(seed);
        let calls = summary.calls.into_iter().map(|name| (name, 1));
        for (name, count) in tally.into_iter().chain(calls) {
            *lock(&total).entry(name).or_default() += count;
        }
    });
    let total = lock(&total);
    println!("tournaments of seeds {seeds:?}: {total:?}");
    let (count, mut missed) = (seeds.end - seeds.start, Vec::new());
    if count >= SEEDS_FOR_COMMON {
        missed.extend(COMMON.map(String::from));
    }
    if count >= SEEDS_FOR_EVERY_CALL {
        missed.extend(RARE.map(String::from));
        missed.extend(Casino::mutations());
    }
    missed.retain(|name| total.get(name.as_str()).is_none_or(|count| *count == 0));
    assert_eq!(missed, [""; 0], "these never happened");
}

#[test]
fn a_seed_of_a_tournament_replays_exactly() {
    let first = one(1);
    assert_eq!(first, one(1));
    assert_ne!(first, one(0));
}
