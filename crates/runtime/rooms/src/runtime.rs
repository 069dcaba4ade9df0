//! Applies commands to rooms: optimistically from a cache, then by compare-and-set.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::{SystemTime, UNIX_EPOCH};

use bytes::Bytes;
use croupier_game::{Game, Step, Timestamp};
use prometheus::IntCounter;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha20Rng;
use tokio::time::{Instant, sleep_until};

use crate::batch::{Answers, rest_after};
use crate::feed::{Feeds, Heard};
use crate::host::{Command, Event, Refusal, Reply};
use crate::metrics::METRICS;
use crate::receipt::Receipts;
use crate::record::Record;
use crate::slot::{Cached, Slot, Waited};
use crate::state::{Notes, encode_game};
use crate::store::Commit;
use crate::timers::Timers;
use crate::trace::{Cause, traced};
use crate::{ApplyError, Error, Host, Request, Room, RoomId, Store, Version};

const CACHED_ROOMS: usize = 20_000;
/// Each conflict means that another replica made progress, so this many means real overload.
const MAX_ATTEMPTS: usize = 32;

/// Everything that a replica takes from the world besides its store. A simulation fixes both.
pub struct Environment {
    /// This machine's wall clock. Rooms run on it unless the store [has its own](Store::now).
    pub clock: Arc<dyn Fn() -> Timestamp + Send + Sync>,
    /// Seeds every shuffle and tag.
    pub seed: [u8; 32],
}

impl Environment {
    /// The system's clock, and a seed from the operating system.
    pub fn system() -> Self {
        let clock = || {
            let elapsed = SystemTime::now().duration_since(UNIX_EPOCH);
            Timestamp::default() + elapsed.unwrap_or_default()
        };
        Self {
            clock: Arc::new(clock),
            seed: rand::make_rng::<ChaCha20Rng>().get_seed(),
        }
    }
}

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
    rng: parking_lot::Mutex<ChaCha20Rng>,
    slots: quick_cache::sync::Cache<RoomId, Arc<Slot<H>>>,
    resumed: AtomicU64,
}

/// What came of running a step against one version of a room.
enum Attempt<H: Host, R> {
    /// Nothing to write. The answer stands if that version is still the latest.
    Answer(Result<Applied<R>, ApplyError<Refusal<H>>>),
    Write(Arc<Room<H::Game>>, Box<Pending>, R, Answers<H>),
}

/// A commit, and what to count if it goes through.
struct Pending {
    commit: Commit,
    record: Record,
    tallies: Vec<(&'static IntCounter, u64)>,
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
        let notes = self.notes(Notes::default(), &game, version, self.now());
        let room = Room::seal(version, game, bytes, Receipts::default(), notes)?;
        let commit = self.commit(id, None, &room, Vec::new(), self.now())?;
        let created = self.write(id, commit).await?;
        if created {
            self.store.confirm(id).await?;
        }
        Ok(created)
    }

    /// The room's latest version.
    pub async fn read(&self, id: &RoomId) -> Result<Arc<Room<H::Game>>, Error> {
        let slot = self.slot(id);
        let mut cached = slot.enter().await?;
        self.take_in_news(id, &mut cached);
        match &cached.room {
            Some(room) if self.is_latest(id, room).await? => Ok(Arc::clone(room)),
            _ => Box::pin(self.reload(id, &mut cached)).await,
        }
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
            Waited::Entered(mut cached) => {
                let step = |_, game: &mut H::Game, step: &mut Step<'_, _>| {
                    game.apply(command.clone(), step)
                };
                let done = self.take_turn(id, (&slot, &mut cached), request, step);
                done.await?.0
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
        let mut cached = slot.enter().await?;
        let step = |_, game: &mut H::Game, own: &mut Step<'_, _>| step(game, own);
        (self.take_turn(id, (&slot, &mut cached), request, step)).await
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
        let (_, room) =
            (self.take_turn(id, (&slot, &mut *slot.enter().await?), None, step)).await?;
        self.store.confirm(id).await.map_err(Error::from)?;
        Ok(room)
    }

    /// As [`Self::transact`], for a caller who has entered the room's slot.
    async fn take_turn<R>(
        &self,
        id: &RoomId,
        (slot, cached): (&Slot<H>, &mut Cached<H>),
        request: Option<Request>,
        step: impl Fn(Notes, &mut H::Game, &mut Step<'_, Event<H>>) -> Result<R, Refusal<H>>,
    ) -> Result<(Applied<R>, Arc<Room<H::Game>>), ApplyError<Refusal<H>>>
    where
        R: serde::Serialize + serde::de::DeserializeOwned,
    {
        if let Some(end) = (cached.resting_until).filter(|end| *end > Instant::now())
            && request.is_some()
        {
            Box::pin(sleep_until(end)).await;
        }
        self.take_in_news(id, cached);
        for _ in 0..MAX_ATTEMPTS {
            let (room, fresh) = match &cached.room {
                Some(room) => (Arc::clone(room), false),
                None => (Box::pin(self.reload(id, cached)).await?, true),
            };
            slot.gather(cached);
            let started = Instant::now();
            match self.attempt(id, &room, request, &step, cached)? {
                Attempt::Answer(answer) => {
                    if fresh || self.is_latest(id, &room).await? {
                        return answer.map(|applied| (applied, room));
                    }
                }
                Attempt::Write(next, commit, reply, answers) => {
                    if self.write(id, *commit).await? {
                        self.host.committed(id, &room.game, &next.game);
                        cached.room = Some(Arc::clone(&next));
                        cached.batch.answer(answers);
                        cached.resting_until = rest_after(next.stored.len(), started);
                        let version = next.version;
                        return Ok((Applied { reply, version }, next));
                    }
                }
            }
            // The commit that came first has often been heard by now, which saves loading it.
            self.take_in_news(id, cached);
            cached.room.take_if(|held| held.version == room.version);
        }
        Err(Error::Busy.into())
    }

    fn attempt<R>(
        &self,
        id: &RoomId,
        room: &Room<H::Game>,
        request: Option<Request>,
        run: impl Fn(Notes, &mut H::Game, &mut Step<'_, Event<H>>) -> Result<R, Refusal<H>>,
        Cached { rng, batch, .. }: &mut Cached<H>,
    ) -> Result<Attempt<H, R>, Error>
    where
        R: serde::Serialize + serde::de::DeserializeOwned,
    {
        match request.map(|request| room.receipts.find(request)) {
            Some(Ok(Some((version, reply)))) => {
                let reply = rmp_serde::from_slice(reply).map_err(|_| Error::Damaged)?;
                return Ok(Attempt::Answer(Ok(Applied { reply, version })));
            }
            Some(Err(reused)) => return Ok(Attempt::Answer(Err(reused.into()))),
            Some(Ok(None)) | None => {}
        }

        let version = Version::from((room.version.sequence + 1, rng.next_u64()));
        let mut game = room.game.clone();
        self.host.prepare(&mut game);
        let mut step = Step::new(self.now(), rng);
        step.serving_since = *self.serving_since[self.store.shard_of(id) as usize].lock();
        let reply = match run(room.notes, &mut game, &mut step) {
            Ok(reply) => reply,
            Err(refusal) => return Ok(Attempt::Answer(Err(ApplyError::Refused(refusal)))),
        };
        let mut receipts = room.receipts.clone();
        if let Some(request) = request {
            receipts.record(request, step.now, version, &reply)?;
        }
        let answers = batch.apply((&mut game, &mut receipts), &mut step, version)?;
        let has_receipt = request.is_some() || answers.iter().flatten().any(Result::is_ok);
        let bytes = encode_game::<H>(&game, room.stored.len() + room.stored.len() / 8)?;
        if step.events.is_empty() && !has_receipt && bytes == room.encoded_game() {
            let version = room.version;
            return Ok(Attempt::Answer(Ok(Applied { reply, version })));
        }

        let notes = self.notes(room.notes, &game, version, step.now);
        let next = Room::seal(version, game, bytes, receipts, notes)?;
        let commit = self.commit(
            id,
            Some((room.version, &room.stored)),
            &next,
            step.events,
            step.now,
        )?;
        Ok(Attempt::Write(next.into(), commit.into(), reply, answers))
    }

    fn notes(&self, before: Notes, game: &H::Game, version: Version, now: Timestamp) -> Notes {
        match self.host.work_due(game) {
            // Work that is still waiting keeps its cause, whatever else happens in the room.
            Some(_) if before.work_since.is_some() => before,
            work => Notes {
                cause: Cause::current(),
                work_since: work.map(|_| now),
                work_tag: work.map_or(0, |_| version.tag),
            },
        }
    }

    fn commit(
        &self,
        id: &RoomId,
        before: Option<(Version, &Bytes)>,
        room: &Room<H::Game>,
        events: Vec<(croupier_game::Audience, Event<H>)>,
        at: Timestamp,
    ) -> Result<Pending, Error> {
        let (expected, previous) = before.unzip();
        let tallies = events
            .iter()
            .filter_map(|(_, event)| self.host.tally(event));
        let tallies = tallies.collect();
        let encode = |(audience, event)| (audience, self.host.encode(event));
        let record = Record {
            version: room.version,
            parent: expected.map_or(0, |version| version.tag),
            at,
            events: events.into_iter().map(encode).collect(),
        };
        let over = self.host.is_over(&room.game).then_some(at);
        let due = [room.game.next_wake(), self.work_planned(room), over];
        let commit = Commit {
            expected,
            version: room.version,
            state: room.stored.clone(),
            previous: previous.cloned(),
            record: record.encode()?,
            wake_at: due.into_iter().flatten().min(),
            listing: self.host.listing(id, &room.game),
            resumes: false,
        };
        Ok(Pending {
            commit,
            record,
            tallies,
        })
    }

    /// Gives `false` on a conflict.
    async fn write(
        &self,
        id: &RoomId,
        Pending {
            commit,
            record,
            tallies,
        }: Pending,
    ) -> Result<bool, Error> {
        let telling = (commit.expected).and_then(|parent| self.feeds.promise(id, parent));
        let writing = self.store.commit_and_share(id, &commit, telling.is_some());
        let written = traced("store commit", writing).await?;
        if let Some(telling) = telling {
            telling.finish(written.then_some(record));
        }
        if written {
            if let Some(feed) = self.feeds.get(id) {
                feed.note(commit.version, &commit.state);
            }
            self.timers.set(id, commit.wake_at);
            METRICS.commits.inc();
            for (counter, amount) in tallies {
                counter.inc_by(amount);
            }
        } else {
            METRICS.conflicts.inc();
        }
        Ok(written)
    }

    /// Brings the cache up to what other replicas have published, which saves losing a commit.
    fn take_in_news(&self, id: &RoomId, cached: &mut Cached<H>) {
        let version = cached.room.as_ref().map(|room| room.version);
        match self.feeds.get(id).map(|feed| feed.since(version)) {
            None | Some(Heard::NothingNewer) => {}
            Some(Heard::Moved) => cached.room = None,
            Some(Heard::State(version, state)) => {
                let room = Room::decode(H::FORMAT, version, &state).ok();
                cached.room = room.map(|room| room.upgraded::<H>().into());
            }
        }
    }

    async fn is_latest(&self, id: &RoomId, room: &Room<H::Game>) -> Result<bool, Error> {
        Ok(traced("store head", self.store.head(id)).await? == Some(room.version))
    }

    async fn reload(
        &self,
        id: &RoomId,
        cached: &mut Cached<H>,
    ) -> Result<Arc<Room<H::Game>>, Error> {
        cached.room = None;
        for _ in 0..MAX_ATTEMPTS {
            let Some(stored) = traced("store load", self.store.load(id)).await? else {
                // Otherwise a stream of made-up ids would push real rooms out of the cache.
                self.slots.remove(id);
                return Err(Error::NotFound);
            };
            let found = Room::decode(H::FORMAT, stored.version, &stored.state)?;
            let mut room = Some(found.upgraded::<H>());
            if let Some(interrupted) = room.take_if(|_| stored.interrupted) {
                room = Box::pin(self.resume(id, interrupted, &mut cached.rng)).await?;
            }
            if let Some(room) = room {
                if let Some(feed) = self.feeds.get(id) {
                    feed.note(room.version, &room.stored);
                }
                return Ok(Arc::clone(cached.room.insert(room.into())));
            }
        }
        Err(Error::Busy)
    }

    /// Tells the game of an interruption. Gives `None` if another replica was first.
    async fn resume(
        &self,
        id: &RoomId,
        mut room: Room<H::Game>,
        rng: &mut ChaCha20Rng,
    ) -> Result<Option<Room<H::Game>>, Error> {
        let version = Version::from((room.version.sequence + 1, rng.next_u64()));
        let (events, now) = {
            let mut step = Step::new(self.now(), rng);
            self.host.interrupt(&mut room.game, &mut step);
            (step.events, step.now)
        };
        let bytes = encode_game::<H>(&room.game, 0)?;
        room.notes.work_tag = version.tag;
        let notes = self.notes(room.notes, &room.game, version, now);
        let next = Room::seal(version, room.game, bytes, room.receipts, notes)?;
        let mut pending =
            self.commit(id, Some((room.version, &room.stored)), &next, events, now)?;
        pending.commit.resumes = true;
        self.resumed.fetch_add(1, Ordering::Relaxed);
        Ok(self.write(id, pending).await?.then_some(next))
    }

    fn slot(&self, id: &RoomId) -> Arc<Slot<H>> {
        let Ok(slot) = self.slots.get_or_insert_with(id, || {
            let rng = ChaCha20Rng::from_rng(&mut *self.rng.lock());
            Ok::<_, std::convert::Infallible>(Arc::new(Slot::new(rng)))
        });
        slot
    }
}
