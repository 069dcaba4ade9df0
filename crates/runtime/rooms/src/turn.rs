//! Runs a step on a room: optimistically from the cache, then by compare-and-set.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use croupier_game::Step;
use rand::Rng;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::sync::MutexGuard;
use tokio::time::{Instant, sleep_until};

use crate::batch::{Answers, rest_after};
use crate::commit::PendingCommit;
use crate::feed::Heard;
use crate::host::{Event, Refusal};
use crate::slot::{Cached, Slot};
use crate::state::{Notes, encode_game};
use crate::trace::traced;
use crate::{Applied, ApplyError, Error, Host, Request, Room, RoomId, Rooms, Version};

/// Each conflict means that another replica made progress, so this many means real overload.
const MAX_ATTEMPTS: usize = 32;

/// One caller's hold on a room's cached copy. The replica's other callers wait until it is dropped.
pub(crate) struct Turn<'a, H: Host> {
    rooms: &'a Rooms<H>,
    id: &'a RoomId,
    slot: &'a Slot<H>,
    cached: MutexGuard<'a, Cached<H>>,
}

/// What came of running a step against one version of a room.
enum Attempt<H: Host, R> {
    /// Nothing to write. The answer stands if that version is still the latest.
    Answer(Result<Applied<R>, ApplyError<Refusal<H>>>),
    Write(Arc<Room<H::Game>>, Box<PendingCommit>, R, Answers<H>),
}

impl<'a, H: Host> Turn<'a, H> {
    /// The turn of a caller who has entered `slot`, and been given `cached`.
    pub fn new(
        rooms: &'a Rooms<H>,
        id: &'a RoomId,
        slot: &'a Slot<H>,
        cached: MutexGuard<'a, Cached<H>>,
    ) -> Self {
        Self {
            rooms,
            id,
            slot,
            cached,
        }
    }

    /// The room's latest version.
    pub async fn read(&mut self) -> Result<Arc<Room<H::Game>>, Error> {
        self.take_in_news();
        match self.cached.room.clone() {
            Some(room) if self.is_latest(&room).await? => Ok(room),
            _ => Box::pin(self.reload()).await,
        }
    }

    /// Runs `step` on the room's latest version, commits whatever it changed, and gives the result.
    pub async fn run<R: Serialize + DeserializeOwned>(
        &mut self,
        request: Option<Request>,
        step: impl Fn(Notes, &mut H::Game, &mut Step<'_, Event<H>>) -> Result<R, Refusal<H>>,
    ) -> Result<(Applied<R>, Arc<Room<H::Game>>), ApplyError<Refusal<H>>> {
        if let Some(end) = (self.cached.resting_until).filter(|end| *end > Instant::now())
            && request.is_some()
        {
            Box::pin(sleep_until(end)).await;
        }
        self.take_in_news();
        for _ in 0..MAX_ATTEMPTS {
            let (room, fresh) = match &self.cached.room {
                Some(room) => (Arc::clone(room), false),
                None => (Box::pin(self.reload()).await?, true),
            };
            self.slot.gather(&mut self.cached);
            let started = Instant::now();
            match self.attempt(&room, request, &step)? {
                Attempt::Answer(answer) => {
                    if fresh || self.is_latest(&room).await? {
                        return answer.map(|applied| (applied, room));
                    }
                }
                Attempt::Write(next, commit, reply, answers) => {
                    if commit.write(self.rooms, self.id).await? {
                        self.rooms.host.committed(self.id, &room.game, &next.game);
                        self.cached.room = Some(Arc::clone(&next));
                        self.cached.batch.answer(answers);
                        self.cached.resting_until = rest_after(next.stored.len(), started);
                        let version = next.version;
                        return Ok((Applied { reply, version }, next));
                    }
                }
            }
            // The commit that came first has often been heard by now, which saves loading it.
            self.take_in_news();
            (self.cached.room).take_if(|held| held.version == room.version);
        }
        Err(Error::Busy.into())
    }

    fn attempt<R: Serialize + DeserializeOwned>(
        &mut self,
        room: &Room<H::Game>,
        request: Option<Request>,
        run: impl Fn(Notes, &mut H::Game, &mut Step<'_, Event<H>>) -> Result<R, Refusal<H>>,
    ) -> Result<Attempt<H, R>, Error> {
        match request.map(|request| room.receipts.find(request)) {
            Some(Ok(Some((version, reply)))) => {
                let reply = rmp_serde::from_slice(reply).map_err(|_| Error::Damaged)?;
                return Ok(Attempt::Answer(Ok(Applied { reply, version })));
            }
            Some(Err(reused)) => return Ok(Attempt::Answer(Err(reused.into()))),
            Some(Ok(None)) | None => {}
        }

        let (rooms, id) = (self.rooms, self.id);
        let Cached { rng, batch, .. } = &mut *self.cached;
        let version = Version::from((room.version.sequence + 1, rng.next_u64()));
        let mut game = room.game.clone();
        rooms.host.prepare(&mut game);
        let mut step = Step::new(rooms.now(), rng);
        step.serving_since = *rooms.serving_since[rooms.store.shard_of(id) as usize].lock();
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

        let notes = room.notes.after(&rooms.host, &game, version, step.now);
        let next = Room::seal(version, game, bytes, receipts, notes)?;
        let commit = PendingCommit::new(rooms, id, Some(room), &next, step.events, step.now)?;
        Ok(Attempt::Write(next.into(), commit.into(), reply, answers))
    }

    /// Brings the cache up to what other replicas have published, which saves losing a commit.
    fn take_in_news(&mut self) {
        let version = self.cached.room.as_ref().map(|room| room.version);
        let feed = self.rooms.feeds.get(self.id);
        match feed.map(|feed| feed.since(version)) {
            None | Some(Heard::NothingNewer) => {}
            Some(Heard::Moved) => self.cached.room = None,
            Some(Heard::State(version, state)) => {
                let room = Room::decode(H::FORMAT, version, &state).ok();
                self.cached.room = room.map(|room| room.upgraded::<H>().into());
            }
        }
    }

    async fn is_latest(&self, room: &Room<H::Game>) -> Result<bool, Error> {
        Ok(traced("store head", self.rooms.store.head(self.id)).await? == Some(room.version))
    }

    async fn reload(&mut self) -> Result<Arc<Room<H::Game>>, Error> {
        let (rooms, id) = (self.rooms, self.id);
        self.cached.room = None;
        for _ in 0..MAX_ATTEMPTS {
            let Some(stored) = traced("store load", rooms.store.load(id)).await? else {
                // Otherwise a stream of made-up ids would push real rooms out of the cache.
                rooms.slots.remove(id);
                return Err(Error::NotFound);
            };
            let found = Room::decode(H::FORMAT, stored.version, &stored.state)?;
            let mut room = Some(found.upgraded::<H>());
            if let Some(interrupted) = room.take_if(|_| stored.interrupted) {
                room = Box::pin(self.resume(interrupted)).await?;
            }
            if let Some(room) = room {
                if let Some(feed) = rooms.feeds.get(id) {
                    feed.note(room.version, &room.stored);
                }
                return Ok(Arc::clone(self.cached.room.insert(room.into())));
            }
        }
        Err(Error::Busy)
    }

    /// Tells the game of an interruption. Gives `None` if another replica was first.
    async fn resume(&mut self, mut room: Room<H::Game>) -> Result<Option<Room<H::Game>>, Error> {
        let (rooms, id, rng) = (self.rooms, self.id, &mut self.cached.rng);
        let version = Version::from((room.version.sequence + 1, rng.next_u64()));
        let mut game = room.game.clone();
        let (events, now) = {
            let mut step = Step::new(rooms.now(), rng);
            rooms.host.interrupt(&mut game, &mut step);
            (step.events, step.now)
        };
        let bytes = encode_game::<H>(&game, 0)?;
        room.notes.work_tag = version.tag;
        let notes = room.notes.after(&rooms.host, &game, version, now);
        let next = Room::seal(version, game, bytes, room.receipts.clone(), notes)?;
        let commit = PendingCommit::new(rooms, id, Some(&room), &next, events, now)?;
        rooms.resumed.fetch_add(1, Ordering::Relaxed);
        Ok(commit.resuming().write(rooms, id).await?.then_some(next))
    }
}
