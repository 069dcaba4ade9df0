//! Reads tournaments and runs their steps. Whatever waits for one tournament shares a transaction.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use bytes::Bytes;
use croupier_rooms::RoomId;
use croupier_rooms::store::Topic;
use croupier_server::error;
use croupier_tournament::Stage;
use futures::future::{BoxFuture, join, join_all, maybe_done};
use parking_lot::Mutex;
use tokio::sync::{oneshot, watch};
use tokio::time::{Instant, timeout};
use tonic::Status;
use tracing::{Instrument, warn};

use super::board::Board;
use super::error::{archive_failed, not_found};
use super::live::Live;
use super::step::{News, Step};
use super::tables::Dispatch;
use super::{Found, Head, Tournaments};

/// A copy that nothing has used for this long is dropped.
const KEPT_FOR: Duration = Duration::from_secs(60);
/// How long answers wait for tables to seat those who are arriving there.
const SEATING_PATIENCE: Duration = Duration::from_secs(1);
const CONCURRENT_MESSAGES: usize = 32;

/// Is told whether its step was stored.
type Reply = Box<dyn FnOnce(Result<(), Status>) + Send>;
/// Does its part of a step, or is told why there is none.
type Job = Box<dyn FnOnce(Result<&mut Step<'_>, Status>) -> Option<Reply> + Send>;

/// All that a replica keeps for one tournament.
#[derive(Default)]
pub(super) struct Handle {
    copy: tokio::sync::Mutex<Copy>,
    /// Counts the times that the copy has begun to be brought up to date.
    reads: AtomicU64,
    jobs: Mutex<Vec<Job>>,
    /// Held while payments that were left unfinished are taken up.
    pub paying: tokio::sync::Mutex<()>,
    /// Present while it has streams.
    pub boards: Mutex<Option<watch::Sender<Arc<Board>>>>,
}

#[derive(Default)]
struct Copy {
    live: Option<Live>,
    /// The read that it is as new as.
    read: u64,
    used_at: Option<Instant>,
}

/// A step that has been stored.
struct Committed {
    head: Head,
    news: News,
    orders: Vec<Dispatch>,
    has_changed: bool,
}

impl Copy {
    fn version(&self) -> Option<u64> {
        self.live.as_ref().map(|live| live.head.status.version)
    }
}

impl Tournaments {
    pub(super) fn handle(&self, id: &RoomId) -> Arc<Handle> {
        Arc::clone(self.handles.lock().entry(id.clone()).or_default())
    }

    pub(super) fn drop_unused_copies(&self) {
        self.handles.lock().retain(|_, handle| {
            let is_recent = |copy: &Copy| copy.used_at.is_some_and(|at| at.elapsed() < KEPT_FOR);
            Arc::strong_count(handle) > 1 || handle.copy.try_lock().is_ok_and(|it| is_recent(&it))
        });
    }

    /// Takes the copy out, brought up to date. It is dropped unless it is put back.
    fn take_latest(&self, copy: &mut Copy, found: Found) -> Result<Live, Status> {
        let live = match (found, copy.live.take()) {
            (Found::Same, Some(live)) => Ok(live),
            (Found::Changed(update), Some(live)) => live.catch_up(update),
            (Found::Whole(head, update), _) => {
                Live::new(*head, Arc::clone(&self.cast)).catch_up(update)
            }
            (_, None) => return Err(error::internal("a tournament's copy is gone")),
        };
        copy.used_at = Some(Instant::now());
        live.map_err(error::internal)
    }

    /// Looks at a tournament as it is now. Callers who wait for each other share a query.
    pub(super) async fn read<T>(
        &self,
        id: &RoomId,
        look: impl FnOnce(&mut Live) -> T,
    ) -> Result<T, Status> {
        let handle = self.handle(id);
        let asked_after = handle.reads.load(Relaxed);
        let mut copy = handle.copy.lock().await;
        if copy.read <= asked_after || copy.live.is_none() {
            let read = handle.reads.fetch_add(1, Relaxed) + 1;
            let found = self.storage.read(id, copy.version()).await?;
            let live = self.take_latest(&mut copy, found.ok_or_else(not_found)?)?;
            (copy.live, copy.read) = (Some(live), read);
        }
        copy.live.as_mut().map(look).ok_or_else(not_found)
    }

    /// Changes a tournament, and gives the result once that is stored. After an error it may have
    /// been stored all the same, so `change` must be safe to repeat.
    pub(super) async fn step<T: Send + 'static>(
        &self,
        id: &RoomId,
        change: impl FnOnce(&mut Step<'_>) -> T + Send + 'static,
    ) -> Result<T, Status> {
        let (answer, answered) = oneshot::channel();
        let job: Job = Box::new(move |step| {
            let send = |result| drop(answer.send(result));
            match step.map(change) {
                Ok(result) => Some(Box::new(|stored| send(stored.map(|()| result)))),
                Err(failure) => {
                    send(Err(failure));
                    None
                }
            }
        });
        let handle = self.handle(id);
        let is_first = {
            let mut jobs = handle.jobs.lock();
            jobs.push(job);
            jobs.len() == 1
        };
        if is_first {
            // In a task, so that a caller who gives up strands neither the others nor the news.
            tokio::spawn(self.clone().run(id.clone(), handle).in_current_span());
        }
        answered.await.map_err(|_| error::shutting_down())?
    }

    fn run(self, id: RoomId, handle: Arc<Handle>) -> BoxFuture<'static, ()> {
        Box::pin(async move {
            let mut replies = Vec::new();
            match self.commit(&id, &handle, &mut replies).await {
                Ok(committed) => self.tell(committed, replies).await,
                Err(failure) => (replies.into_iter()).for_each(|it| it(Err(failure.clone()))),
            }
        })
    }

    async fn commit(
        &self,
        id: &RoomId,
        handle: &Handle,
        replies: &mut Vec<Reply>,
    ) -> Result<Committed, Status> {
        let mut copy = handle.copy.lock().await;
        let read = handle.reads.fetch_add(1, Relaxed) + 1;
        let locked = self.storage.lock(id, copy.version()).await;
        let locked = locked.and_then(|locked| locked.ok_or_else(not_found));
        let begun =
            locked.and_then(|(found, lock)| Ok((self.take_latest(&mut copy, found)?, lock)));
        let jobs = std::mem::take(&mut *handle.jobs.lock());
        let (mut live, lock) = match begun {
            Ok(begun) => begun,
            Err(failure) => {
                replies.extend(jobs.into_iter().filter_map(|job| job(Err(failure.clone()))));
                return Err(failure);
            }
        };

        let (version, was_open) = (live.head.status.version, live.head.open_series().is_some());
        let (update, mut news) = {
            let mut step = Step::new(&mut live, self.now(), self.host.rooms.new_rng());
            replies.extend(jobs.into_iter().filter_map(|job| job(Ok(&mut step))));
            step.fill_if_due();
            step.finish()
        };
        let has_changed = update.status.version != version;
        let has_closed = was_open && live.head.stage() != Stage::Registering;
        if has_changed {
            let next = (has_closed && !news.ends_series).then(|| self.successor(&live.head));
            let hands = std::mem::take(&mut news.hands);
            (lock.commit(&live.head, &update, &hands, next.flatten())).await?;
        }
        if has_closed {
            self.series_due.notify_one();
        }
        let orders = news.tables.iter();
        let orders = orders.filter_map(|(table, is_joined)| live.dispatch(*table, *is_joined));
        let committed = Committed {
            head: live.head.clone(),
            orders: orders.collect(),
            news,
            has_changed,
        };
        (copy.live, copy.read) = (Some(live), read);
        Ok(committed)
    }

    /// Tables that gain a player hear first, so that whoever is told of a move finds their seat.
    async fn tell(&self, committed: Committed, replies: Vec<Reply>) {
        let (head, news) = (&committed.head, &committed.news);
        let (joined, others) = committed.orders.into_iter().partition(|it| it.is_joined);
        let mut seating = Box::pin(maybe_done(self.send_orders(head, joined)));
        // These came with reports that changed nothing, as when a player has shown their cards since.
        let hands: Vec<_> = news.hands.iter().map(|(id, hand)| (id, hand)).collect();
        let archiving = self.host.rooms.archive(&hands);
        let (archived, _or_later) = join(archiving, timeout(SEATING_PATIENCE, &mut seating)).await;
        let archived = archived.map_err(archive_failed);
        replies.into_iter().for_each(|it| it(archived.clone()));
        seating.await;

        let tournament = (committed.has_changed).then(|| Topic::Room(head.id.clone()));
        let players = news.players.iter().copied().map(Topic::Player);
        let topics: Vec<_> = tournament.into_iter().chain(players).collect();
        let store = self.host.rooms.runtime().store();
        let publishing = async {
            for topics in topics.chunks(CONCURRENT_MESSAGES) {
                let messages: Vec<_> = (topics.iter())
                    .map(|topic| store.publish(topic, Bytes::new()))
                    .collect();
                let _streams_also_poll = join_all(messages).await;
            }
        };
        let paying = async {
            if let Err(status) = self.pay(head, news.owed.clone()).await {
                warn!(tournament = %head.id, cause = status.message(), "payments will be tried again");
            }
        };
        tokio::join!(self.send_orders(head, others), publishing, paying);
    }
}
