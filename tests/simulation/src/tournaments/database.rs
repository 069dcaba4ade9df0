//! Stands in for the SQL tables of tournaments. It holds one tournament.

use std::future::pending;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use croupier_game::{PlayerId, Timestamp};
use croupier_holdem::table::HandRecord;
use croupier_rooms::RoomId;
use croupier_tables::tournaments::{
    Found, Head, List, Lock, Lookup, Payment, Position, Storage, Update,
};
use tokio::sync::OwnedMutexGuard;
use tonic::Status;

use super::Tally;
use super::rows::Rows;
use crate::line::Line;
use crate::timeline::Moment;
use crate::world::lock;

/// How many calls in a thousand fail each way, during the storm.
const RISK: u64 = 15;
/// How many moves in a thousand kill the replica that commits them, before it can tell anyone.
const CRASHES_IN_MID_MOVE: u64 = 250;

#[derive(Default)]
pub struct Database {
    rows: Mutex<Option<Rows>>,
    row_lock: Arc<tokio::sync::Mutex<()>>,
    restarts: AtomicU64,
    tally: Mutex<Tally>,
}

impl Database {
    fn look<T>(&self, look: impl FnOnce(&Rows) -> Option<T>) -> Option<T> {
        lock(&self.rows).as_ref().and_then(look)
    }

    fn find(&self, is_wanted: impl FnOnce(&Rows) -> bool) -> Option<RoomId> {
        self.look(|rows| is_wanted(rows).then(|| rows.head.id.clone()))
    }

    fn read(&self, id: &RoomId, known: Option<u64>) -> Option<Found> {
        self.look(|rows| (rows.head.id == *id).then(|| rows.since(known)))
    }

    pub fn is_over(&self) -> bool {
        self.find(|rows| rows.head.is_over()).is_some()
    }

    /// No transaction that has begun can commit.
    pub fn end_transactions(&self) {
        self.restarts.fetch_add(1, Relaxed);
    }

    pub fn count(&self, what: &'static str, times: usize) {
        *lock(&self.tally).entry(what).or_default() += times;
    }

    pub fn tally(&self) -> Tally {
        lock(&self.tally).clone()
    }
}

struct Transaction {
    line: Line,
    /// The database's restarts when it began.
    restarts: u64,
    _row: OwnedMutexGuard<()>,
}

impl Line {
    /// Does work that holds the row's lock. A crash drops it, and so lets go of the lock.
    async fn while_alive<T>(&self, work: impl Future<Output = T>) -> T {
        match self.dead.run_until_cancelled(work).await {
            Some(done) => done,
            None => pending().await,
        }
    }

    /// One way of a round trip within a transaction, where nothing arrives late or twice.
    async fn reach_database(&self) -> Result<(), Status> {
        self.travel().await;
        let is_down = self.world.conditions().is_database_down;
        match is_down || self.world.strikes(RISK) {
            true => Err(Status::unavailable("the connection was lost")),
            false => Ok(()),
        }
    }
}

#[tonic::async_trait]
impl Lock for Transaction {
    async fn commit(
        self: Box<Self>,
        head: &Head,
        update: &Update,
        hands: &[(RoomId, HandRecord)],
        _next_of_a_series: Option<Head>,
    ) -> Result<(), Status> {
        let line = self.line.clone();
        let (world, database) = (&line.world, &line.world.database);
        line.while_alive(async {
            let transaction = self;
            line.reach_database().await?;
            if database.restarts.load(Relaxed) != transaction.restarts {
                return Err(Status::unavailable("the database has restarted"));
            }
            let has_moves = (lock(&database.rows).as_mut())
                .is_some_and(|rows| rows.commit(world, head, update));
            for (_, hand) in hands {
                let hand = hand.id().to_string();
                world.history().note(Moment::Archived { hand });
            }
            drop(transaction);
            if has_moves && world.strikes(CRASHES_IN_MID_MOVE) {
                database.count("crashes in mid-move", 1);
                line.dead.cancel();
            }
            let answer = line.reach_database().await;
            answer.inspect_err(|_| database.count("commits whose answer was lost", 1))
        })
        .await
    }
}

#[tonic::async_trait]
impl Storage for Line {
    async fn create(&self, head: &Head, origin: Option<&str>) -> Result<bool, Status> {
        let (head, origin) = (head.clone(), origin.map(str::to_owned));
        self.sql(RISK, move |world| {
            let rows = &mut *lock(&world.database.rows);
            let is_new = rows.is_none();
            let rows = rows.get_or_insert_with(|| Rows::new(head.clone(), origin.clone()));
            let is_same = rows.origin == origin;
            (world.history()).require(is_same, || "a second tournament was made".into());
            is_new
        })
        .await
    }

    async fn find(&self, lookup: Lookup<'_>) -> Result<Option<RoomId>, Status> {
        let Lookup::Origin(origin) = lookup else {
            return Err(Status::internal("the tournament has no invite code"));
        };
        let origin = Some(origin.to_owned());
        (self.sql(RISK, move |world| {
            world.database.find(|it| it.origin == origin)
        }))
        .await
    }

    async fn read(&self, id: &RoomId, known: Option<u64>) -> Result<Option<Found>, Status> {
        let id = id.clone();
        (self.sql(RISK, move |world| world.database.read(&id, known))).await
    }

    async fn lock(
        &self,
        id: &RoomId,
        known: Option<u64>,
    ) -> Result<Option<(Found, Box<dyn Lock>)>, Status> {
        let database = &self.world.database;
        self.while_alive(async {
            self.reach_database().await?;
            let transaction = Box::new(Transaction {
                line: self.clone(),
                restarts: database.restarts.load(Relaxed),
                _row: Arc::clone(&database.row_lock).lock_owned().await,
            });
            let found = database.read(id, known);
            self.reach_database().await?;
            Ok(found.map(|found| (found, transaction as Box<dyn Lock>)))
        })
        .await
    }

    async fn list(
        &self,
        list: List,
        _: Option<Position>,
        _: usize,
    ) -> Result<Vec<(Position, Head)>, Status> {
        match list {
            List::OpenInSeries => Ok(Vec::new()),
            _ => Err(Status::internal("nobody here lists tournaments")),
        }
    }

    async fn due(&self, time: Option<Timestamp>) -> Result<Vec<RoomId>, Status> {
        let is_due = move |rows: &Rows| match time {
            Some(time) => rows.head.wake_at().is_some_and(|at| at <= time),
            None => !rows.head.is_over(),
        };
        (self.sql(RISK, move |world| {
            Vec::from_iter(world.database.find(is_due))
        }))
        .await
    }

    async fn open_for(&self, _: PlayerId) -> Result<Vec<RoomId>, Status> {
        Err(Status::internal(
            "nobody here is renamed, or asks for notices",
        ))
    }

    async fn payments_of(
        &self,
        _: PlayerId,
        _: &[RoomId],
    ) -> Result<Vec<(RoomId, Payment)>, Status> {
        Err(Status::internal("nobody here lists tournaments"))
    }

    async fn rename(&self, _: PlayerId, _: &str) -> Result<(), Status> {
        Err(Status::internal("nobody here is renamed"))
    }

    async fn prune(&self, _: Timestamp) -> Result<(), Status> {
        Err(Status::internal("there is no series"))
    }
}
