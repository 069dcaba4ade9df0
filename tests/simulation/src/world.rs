//! The replicas, what they share, and the faults that strike from outside.

use std::collections::VecDeque;
use std::ops::{Deref, Range};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use croupier_api::accounts::v1::ledger_service_server::LedgerServiceServer;
use croupier_api::accounts::v1::moderation_service_server::ModerationServiceServer;
use croupier_game::Timestamp;
use croupier_holdem::table::{Draft, PacingDraft};
use croupier_rooms::store::{Checkpoint, MemoryStore};
use croupier_rooms::{Environment, Store};
use croupier_server::{Defaults, InternalChannel};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha20Rng;
use tokio::time::{Instant, sleep};
use tokio_util::sync::CancellationToken;
use tonic::service::Routes;

use super::history::{Heads, History};
use super::ledger::Ledger;
use super::line::Line;
use crate::archive::Archive;
use crate::{HouseTables, Tables, TablesArgs, audit};

pub const TABLES: [&str; 2] = ["heads-up", "with-a-bot"];
const REPLICAS: usize = 3;
const MAX_SKEW_MS: u64 = 1_500;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    Storm,
    Calm,
    /// Everyone leaves.
    Closing,
}

#[derive(Clone)]
pub struct Replica {
    pub tables: Tables,
    pub dead: CancellationToken,
}

#[derive(Clone)]
pub struct World(Arc<Shared>);

pub struct Shared {
    pub store: MemoryStore,
    /// Half the runs lose no write, and are held to stricter checks.
    loses_writes: bool,
    started_at: Instant,
    phase: Mutex<Phase>,
    rng: Mutex<ChaCha20Rng>,
    ledger: Mutex<Ledger>,
    history: Mutex<History>,
    replicas: Mutex<[Option<Replica>; REPLICAS]>,
    checkpoints: Mutex<VecDeque<(Checkpoint, Heads)>>,
}

impl Deref for World {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.0
    }
}

/// A failed check is reported by its own panic, not by those that poisoning would add.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn house_tables() -> HouseTables {
    let millis = |count| Some(Duration::from_millis(count));
    let table = |(id, bot_count): (&str, i64)| {
        let draft = Draft {
            seat_count: Some(2 + bot_count),
            bot_count,
            min_buy_in: Some(20),
            max_buy_in: Some(200),
            pacing: PacingDraft {
                turn_timeout: millis(4_000),
                time_bank: millis(0),
                bot_delay: millis(200),
                run_out_pause: millis(100),
                hand_pause: millis(300),
                max_absence: None,
            },
            ..Draft::default()
        };
        (id.parse().expect("an id"), draft.check().expect("settings"))
    };
    HouseTables(TABLES.into_iter().zip(0..).map(table).collect())
}

impl World {
    pub fn new(seed: u64) -> Self {
        Self(Arc::new(Shared {
            store: MemoryStore::default(),
            loses_writes: seed % 2 == 1,
            started_at: Instant::now(),
            phase: Mutex::new(Phase::Storm),
            rng: Mutex::new(ChaCha20Rng::seed_from_u64(seed)),
            ledger: Mutex::default(),
            history: Mutex::default(),
            replicas: Mutex::default(),
            checkpoints: Mutex::default(),
        }))
    }

    pub fn ledger(&self) -> MutexGuard<'_, Ledger> {
        lock(&self.ledger)
    }

    pub fn history(&self) -> MutexGuard<'_, History> {
        lock(&self.history)
    }

    pub fn phase(&self) -> Phase {
        *lock(&self.phase)
    }

    pub fn enter(&self, phase: Phase) {
        *lock(&self.phase) = phase;
    }

    pub fn roll(&self, range: Range<u64>) -> u64 {
        lock(&self.rng).random_range(range)
    }

    /// True this many times in a thousand, but only during the storm.
    pub fn strikes(&self, per_mille: u64) -> bool {
        self.phase() == Phase::Storm && self.roll(0..1000) < per_mille
    }

    pub async fn pause(&self, millis: Range<u64>) {
        sleep(Duration::from_millis(self.roll(millis))).await;
    }

    /// Any replica, as a load balancer would pick it. One that has crashed is started afresh.
    pub fn replica(&self) -> Replica {
        let slot = &mut lock(&self.replicas)[self.roll(0..REPLICAS as u64) as usize];
        slot.take_if(|replica| replica.dead.is_cancelled());
        slot.get_or_insert_with(|| self.start_replica()).clone()
    }

    fn start_replica(&self) -> Replica {
        let (started_at, skew) = (self.started_at, self.roll(0..MAX_SKEW_MS));
        let clock = move || Timestamp::from_millis(1_000_000 + skew) + started_at.elapsed();
        let environment = Environment {
            clock: Arc::new(clock),
            seed: lock(&self.rng).random(),
        };
        let line = Line::new(self.clone());
        let ledger = Routes::new(LedgerServiceServer::new(line.clone()))
            .add_service(ModerationServiceServer::new(line.clone()));
        let tables = Tables::assemble(
            &TablesArgs::defaults(),
            house_tables(),
            Archive::discarding(),
            Arc::new(line.clone()),
            InternalChannel::in_process(ledger),
            environment,
        );
        let (rooms, upkeep) = (Arc::clone(&tables.rooms).run(), tables.clone().keep_up());
        let work = futures::future::join(rooms, upkeep);
        tokio::spawn(line.dead.clone().run_until_cancelled_owned(work));
        Replica {
            tables,
            dead: line.dead,
        }
    }

    /// Waits a little, and then does one harmful thing, or notes a state to go back to.
    pub async fn disturb(&self) {
        self.pause(0..400).await;
        let now = (self.store.checkpoint(), self.history().heads());
        let mut checkpoints = lock(&self.checkpoints);
        checkpoints.push_front(now);
        let (checkpoint, heads) = match self.roll(0..60) {
            0..4 => return self.replica().dead.cancel(),
            4..8 => return self.store.drop_subscriptions(),
            8..12 if self.loses_writes => {
                let lag = self.roll(0..checkpoints.len().min(8) as u64);
                checkpoints.drain(..lag as usize);
                checkpoints[0].clone()
            }
            12 if self.loses_writes => {
                checkpoints.clear();
                Default::default()
            }
            _ => return,
        };
        self.store.roll_back(checkpoint);
        self.history().roll_back(heads, &self.ledger());
    }

    /// What `croupier audit` would find.
    pub async fn differences(&self) -> Vec<String> {
        let mut found = Vec::new();
        for table in TABLES {
            let (store, books): (&dyn Store, _) = (&self.store, self.ledger().books(table));
            found.extend(audit::compare(store, table, &books).await.expect("a room"));
        }
        found
    }
}
