//! A replica's calls on its rooms: create, read and apply.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock};

use croupier_game::{Game, Step, Timestamp};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha20Rng;

use crate::commit::PendingCommit;
use crate::feed::Feeds;
use crate::host::{Command, Event, Refusal, Reply};
use crate::metrics::METRICS;
use crate::receipt::Receipts;
use crate::slot::{Slot, Waited};
use crate::state::{Notes, encode_game};
use crate::timers::Timers;
use crate::turn::Turn;
use crate::{ApplyError, Environment, Error, Host, Request, Room, RoomId, Store, Version};

const CACHED_ROOMS: usize = 20_000;

/// An accepted command.
#[derive(Debug)]
pub struct Applied<R> {
    /// The game's answer.
    pub reply: R,
    /// The commit that holds the command's events.
    pub version: Version,
}

/// One replica's way into every room of one game.
pub struct Rooms<H: Host> {
    pub(crate) host: H,
    pub(crate) store: Arc<dyn Store>,
    pub(crate) timers: Arc<Timers>,
    pub(crate) feeds: Feeds,
    /// By shard: the start, or the last time that the shard could not be reached.
    pub(crate) serving_since: Vec<parking_lot::Mutex<Timestamp>>,
    pub(crate) clock: Arc<dyn Fn() -> Timestamp + Send + Sync>,
    pub(crate) slots: quick_cache::sync::Cache<RoomId, Arc<Slot<H>>>,
    pub(crate) resumed: AtomicU64,
    rng: parking_lot::Mutex<ChaCha20Rng>,
}

impl<H: Host> Rooms<H> {
    /// A replica over `store`. Its timers fire only while [`Rooms::run`] is polled.
    pub fn new(host: H, store: Arc<dyn Store>, environment: Environment) -> Arc<Self> {
        LazyLock::force(&METRICS);
        let now = store.now().unwrap_or_else(&*environment.clock);
        let timers = Arc::default();
        Arc::new(Self {
            host,
            feeds: Feeds::new(Arc::clone(&store), Arc::clone(&timers)),
            serving_since: (0..store.shard_count()).map(|_| now.into()).collect(),
            store,
            timers,
            clock: environment.clock,
            rng: ChaCha20Rng::from_seed(environment.seed).into(),
            slots: quick_cache::sync::Cache::new(CACHED_ROOMS),
            resumed: AtomicU64::default(),
        })
    }

    /// The host that this replica was made with.
    pub fn host(&self) -> &H {
        &self.host
    }

    /// The store, for its directory and its topics.
    pub fn store(&self) -> &dyn Store {
        &*self.store
    }

    /// The time that rooms run on: the store's if it has a clock, or else this replica's.
    pub fn now(&self) -> Timestamp {
        self.store.now().unwrap_or_else(&*self.clock)
    }

    /// How many rooms this replica has resumed after the store restarted or failed over.
    pub fn resumed(&self) -> u64 {
        self.resumed.load(Ordering::Relaxed)
    }

    /// Unpredictable bits, for ids and codes.
    pub fn random(&self) -> u64 {
        self.rng.lock().next_u64()
    }

    /// Stores a new room. Gives `false`, and changes nothing, if the id is taken.
    pub async fn create(&self, id: &RoomId, game: H::Game) -> Result<bool, Error> {
        let version = Version::from((1, self.random()));
        let bytes = encode_game::<H>(&game, 0)?;
        let notes = Notes::default().after(&self.host, &game, version, self.now());
        let room = Room::seal(version, game, bytes, Receipts::default(), notes)?;
        let commit = PendingCommit::new(self, id, None, &room, Vec::new(), self.now())?;
        let created = commit.write(self, id).await?;
        if created {
            self.store.confirm(id).await?;
        }
        Ok(created)
    }

    /// The room's latest version.
    pub async fn read(&self, id: &RoomId) -> Result<Arc<Room<H::Game>>, Error> {
        let slot = self.slot(id);
        let mut turn = Turn::new(self, id, &slot, slot.enter().await?);
        turn.read().await
    }

    /// Carries out a command. With a `request`, a repeat gets the first answer and does nothing.
    /// Requests that wait for the same room share a commit.
    pub async fn apply(
        &self,
        id: &RoomId,
        request: Option<Request>,
        command: Command<H>,
    ) -> Result<Applied<Reply<H>>, ApplyError<Refusal<H>>> {
        let slot = self.slot(id);
        let waited = match request {
            Some(request) => slot.enter_or_ride(request, &command).await?,
            None => Waited::Entered(slot.enter().await?),
        };
        let applied = match waited {
            Waited::Answered(answer) => answer.map_err(ApplyError::Refused)?,
            Waited::Entered(cached) => {
                let step = |_, game: &mut H::Game, step: &mut Step<'_, _>| {
                    game.apply(command.clone(), step)
                };
                let mut turn = Turn::new(self, id, &slot, cached);
                turn.run(request, step).await?.0
            }
        };
        self.store.confirm(id).await.map_err(Error::from)?;
        Ok(applied)
    }

    /// As [`Self::apply`], with a `rider` first in the same commit. If the rider is refused the
    /// command goes on alone, and if the command is refused neither is done. Also gives the room.
    pub async fn apply_after(
        &self,
        id: &RoomId,
        request: Option<Request>,
        rider: Option<Command<H>>,
        command: Command<H>,
    ) -> Result<(Applied<Reply<H>>, Arc<Room<H::Game>>), ApplyError<Refusal<H>>> {
        let step = |game: &mut H::Game, step: &mut Step<'_, _>| {
            let _or_left_out = rider.clone().map(|rider| game.apply(rider, step));
            game.apply(command.clone(), step)
        };
        let done = self.transact(id, request, step).await?;
        self.store.confirm(id).await.map_err(Error::from)?;
        Ok(done)
    }

    /// Carries out several commands in one commit, and passes over those that are refused.
    pub async fn apply_each(&self, id: &RoomId, commands: Vec<Command<H>>) -> Result<(), Error> {
        let step = |game: &mut H::Game, step: &mut Step<'_, _>| {
            for command in &commands {
                let _ = game.apply(command.clone(), step);
            }
            Ok(())
        };
        match self.transact(id, None, step).await {
            Err(ApplyError::Failed(error)) => Err(error),
            _ => Ok(()),
        }
    }

    /// Runs `step` on the room's latest version, commits whatever it changed, and gives the result.
    pub(crate) async fn transact<R>(
        &self,
        id: &RoomId,
        request: Option<Request>,
        step: impl Fn(&mut H::Game, &mut Step<'_, Event<H>>) -> Result<R, Refusal<H>>,
    ) -> Result<(Applied<R>, Arc<Room<H::Game>>), ApplyError<Refusal<H>>>
    where
        R: serde::Serialize + serde::de::DeserializeOwned,
    {
        let slot = self.slot(id);
        let mut turn = Turn::new(self, id, &slot, slot.enter().await?);
        let step = |_, game: &mut H::Game, own: &mut Step<'_, _>| step(game, own);
        turn.run(request, step).await
    }

    /// Tells a room of the outside work that was done for `worked`, and gives the room as it then is.
    ///
    /// The report is dropped if that work has been finished since, or the store may have lost `worked`:
    /// it could then answer a question that the room has never asked.
    pub(crate) async fn report_work(
        &self,
        id: &RoomId,
        worked: &Room<H::Game>,
        report: Command<H>,
    ) -> Result<Arc<Room<H::Game>>, ApplyError<Refusal<H>>> {
        let step = |notes: Notes, game: &mut H::Game, step: &mut Step<'_, _>| {
            if notes.work_tag == worked.notes.work_tag {
                game.apply(report.clone(), step)?;
            }
            Ok(())
        };
        let slot = self.slot(id);
        let (_, room) = {
            let mut turn = Turn::new(self, id, &slot, slot.enter().await?);
            turn.run(None, step).await?
        };
        self.store.confirm(id).await.map_err(Error::from)?;
        Ok(room)
    }

    fn slot(&self, id: &RoomId) -> Arc<Slot<H>> {
        let Ok(slot) = self.slots.get_or_insert_with(id, || {
            let rng = ChaCha20Rng::from_rng(&mut *self.rng.lock());
            Ok::<_, std::convert::Infallible>(Arc::new(Slot::new(rng)))
        });
        slot
    }
}
