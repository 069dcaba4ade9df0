//! What one game's replicas share, and the faults that strike from outside.

use std::collections::{BTreeMap, VecDeque};
use std::ops::{Deref, Range};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use croupier_api::accounts::v1::Stake;
use croupier_game::{PlayerId, Timestamp};
use croupier_rooms::store::{Checkpoint, MemoryStore};
use croupier_rooms::{Environment, RoomId};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha20Rng;
use tokio::time::{Instant, sleep};

use crate::history::{Heads, History};
use crate::ledger::Ledger;
use crate::tournaments::Database;

const MAX_SKEW_MS: u64 = 1_500;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    Storm,
    Calm,
    /// Everyone leaves.
    Closing,
}

#[derive(Clone)]
pub struct World(Arc<Shared>);

pub struct Shared {
    /// The rooms' store. See [`shard_of`].
    pub shards: [MemoryStore; 2],
    /// Half the runs lose no write, and are held to stricter checks.
    pub loses_writes: bool,
    started_at: Instant,
    phase: Mutex<Phase>,
    rng: Mutex<ChaCha20Rng>,
    /// Other games may have it too.
    ledger: Arc<Mutex<Ledger>>,
    history: Mutex<History>,
    /// When the upgrade switch is turned on. In a third of the runs that is during the storm.
    upgrade_after: Duration,
    pins: Mutex<BTreeMap<(PlayerId, String), RoomId>>,
    invitation: Mutex<Option<String>>,
    /// For each shard, the latest first.
    checkpoints: Mutex<[VecDeque<(Checkpoint, Heads)>; 2]>,
    conditions: Mutex<Conditions>,
    /// Holds the tournament.
    pub database: Database,
}

/// What is out of service just now.
#[derive(Default)]
pub struct Conditions {
    pub is_store_down: bool,
    /// The ledger and the archive are in it too.
    pub is_database_down: bool,
    pub is_in_maintenance: bool,
    /// The features that the operator has switched off.
    pub disabled: Vec<String>,
}

/// A tournament's odd tables are on the second shard, and every other room is on the first.
pub fn shard_of(room: &str) -> usize {
    let number = room.rsplit_once("-t").and_then(|it| it.1.parse().ok());
    number.unwrap_or(0) % 2
}

impl Deref for World {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.0
    }
}

/// A failed check is reported by its own panic, not by those that poisoning would add.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl World {
    pub fn new(seed: u64, history: History) -> Self {
        let upgrade_after = Duration::from_secs(if seed.is_multiple_of(3) { 5 } else { 0 });
        Self::with(seed, history, Arc::default(), upgrade_after)
    }

    /// The world of another game in the same casino. Its store and its replicas fail on their own.
    pub fn beside(&self, history: History) -> Self {
        let (seed, ledger) = (self.roll(0..u64::MAX), Arc::clone(&self.ledger));
        Self::with(seed, history, ledger, self.upgrade_after)
    }

    fn with(
        seed: u64,
        history: History,
        ledger: Arc<Mutex<Ledger>>,
        upgrade_after: Duration,
    ) -> Self {
        Self(Arc::new(Shared {
            shards: Default::default(),
            loses_writes: seed % 2 == 1,
            started_at: Instant::now(),
            phase: Mutex::new(Phase::Storm),
            rng: Mutex::new(ChaCha20Rng::seed_from_u64(seed)),
            ledger,
            history: Mutex::new(history),
            upgrade_after,
            pins: Mutex::default(),
            invitation: Mutex::default(),
            checkpoints: Mutex::default(),
            conditions: Mutex::default(),
            database: Database::default(),
        }))
    }

    pub fn store_of(&self, room: &RoomId) -> &MemoryStore {
        &self.shards[shard_of(room.as_str())]
    }

    pub fn conditions(&self) -> MutexGuard<'_, Conditions> {
        lock(&self.conditions)
    }

    pub fn ledger(&self) -> MutexGuard<'_, Ledger> {
        lock(&self.ledger)
    }

    /// The open stakes at this game's tables: one player's, or with an empty id everyone's.
    pub fn own_stakes(&self, player: &str) -> Vec<Stake> {
        let mut stakes = self.ledger().stakes(player).stakes;
        stakes.retain(|stake| self.history().own_table(&stake.table_id).is_some());
        stakes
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

    /// A new replica's skewed clock, and its seed.
    pub fn environment(&self) -> Environment {
        let (started_at, skew) = (self.started_at, self.roll(0..MAX_SKEW_MS));
        let clock = move || Timestamp::from_millis(1_000_000 + skew) + started_at.elapsed();
        Environment {
            clock: Arc::new(clock),
            seed: lock(&self.rng).random(),
        }
    }

    pub fn is_upgrade_finished(&self) -> bool {
        self.started_at.elapsed() >= self.upgrade_after
    }

    /// Stands in for the SQL table of quick joins.
    pub fn pins(&self) -> MutexGuard<'_, BTreeMap<(PlayerId, String), RoomId>> {
        lock(&self.pins)
    }

    /// Passes an invite code to whoever wants it.
    pub fn invite(&self, code: &str) {
        *lock(&self.invitation) = Some(code.to_owned());
    }

    pub fn invitation(&self) -> Option<String> {
        lock(&self.invitation).clone()
    }

    /// Waits a little, and then does one harmful thing, or notes a state to go back to.
    pub async fn disturb(&self, kill_a_replica: impl FnOnce()) {
        self.pause(0..400).await;
        self.note_state(0);
        match self.roll(0..60) {
            0..4 => kill_a_replica(),
            4..8 => self.shards[0].drop_subscriptions(),
            8..12 if self.loses_writes => self.roll_back(0),
            12 if self.loses_writes => self.wipe(0),
            _ => {}
        }
    }

    pub fn note_state(&self, shard: usize) {
        let now = (self.shards[shard].checkpoint(), self.history().heads());
        lock(&self.checkpoints)[shard].push_front(now);
    }

    /// Takes a shard back to one of the last states noted, of which there must be one.
    pub fn roll_back(&self, shard: usize) {
        let checkpoints = &mut lock(&self.checkpoints)[shard];
        let lag = self.roll(0..checkpoints.len().min(8) as u64);
        checkpoints.drain(..lag as usize);
        self.restore(shard, checkpoints[0].clone());
    }

    pub fn wipe(&self, shard: usize) {
        lock(&self.checkpoints)[shard].clear();
        self.restore(shard, Default::default());
    }

    fn restore(&self, shard: usize, (checkpoint, heads): (Checkpoint, Heads)) {
        self.shards[shard].roll_back(checkpoint);
        self.history().roll_back(shard, heads, &self.ledger());
    }
}
