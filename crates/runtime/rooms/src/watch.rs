//! One viewer's gapless walk through a room's commits.

use std::collections::VecDeque;
use std::sync::Arc;

use futures::stream::{self, Stream};
use tokio::sync::broadcast::{self, error::RecvError};

use crate::feed::Signal;
use crate::{Error, Host, Room, RoomId, Rooms, Update, Version};

/// What a viewer is shown next.
pub enum Seen<G> {
    /// Replaces everything seen before. Show the viewer only the game's view for them.
    Snapshot(Arc<Room<G>>),
    /// The commit that directly follows the last thing seen.
    Update(Arc<Update>),
    /// Sent once, when the opening snapshot or replay is done and the rest is live.
    CaughtUp(Version),
    /// The room does not exist. The stream stays open, in case it is restored.
    Gone,
}

struct Watch<H: Host> {
    rooms: Arc<Rooms<H>>,
    id: RoomId,
    signals: broadcast::Receiver<Signal>,
    /// The version of the last item queued.
    at: Option<Version>,
    queue: VecDeque<Seen<H::Game>>,
}

impl<H: Host> Rooms<H> {
    /// Follows a room from just after `cursor`, or from a snapshot if that cannot be done.
    ///
    /// A viewer that stops reading holds no growing queue and delays nobody. When it reads again
    /// it is caught up from the log, or given a new snapshot.
    pub async fn watch(
        self: &Arc<Self>,
        id: &RoomId,
        cursor: Option<Version>,
    ) -> Result<impl Stream<Item = Seen<H::Game>> + Send + use<H>, Error> {
        let mut watch = Watch {
            rooms: Arc::clone(self),
            id: id.clone(),
            signals: self.feeds.join(id),
            at: cursor,
            queue: VecDeque::new(),
        };
        watch.catch_up().await?;
        match watch.at {
            Some(version) => watch.queue.push_back(Seen::CaughtUp(version)),
            None => watch.queue = [Seen::Gone].into(),
        }
        Ok(stream::unfold(watch, async |mut watch| {
            Some((watch.next().await?, watch))
        }))
    }
}

impl<H: Host> Watch<H> {
    async fn next(&mut self) -> Option<Seen<H::Game>> {
        loop {
            if let Some(seen) = self.queue.pop_front() {
                return Some(seen);
            }
            // Only catching up uses the queue, and a replay can make it long.
            self.queue.shrink_to_fit();
            match self.signals.recv().await {
                Ok(Signal::Commit(update))
                    if self.at.is_some_and(|at| update.record.follows(at)) =>
                {
                    self.at = Some(update.version());
                    return Some(Seen::Update(update));
                }
                Ok(Signal::Commit(update)) if self.at == Some(update.version()) => continue,
                Ok(Signal::Head(head)) if head == self.at => continue,
                Ok(Signal::Reset) => self.at = None,
                Ok(_) => {}
                Err(RecvError::Lagged(_)) => self.signals = self.signals.resubscribe(),
                Err(RecvError::Closed) => return None,
            }
            // If the store is down, the feed's next signal brings us back here.
            let _ = self.catch_up().await;
        }
    }

    async fn catch_up(&mut self) -> Result<(), Error> {
        // In a task of its own: a reader that stalls must not be left holding the room's lock.
        let (rooms, id, at) = (Arc::clone(&self.rooms), self.id.clone(), self.at);
        let task = tokio::spawn(async move { rooms.missed(&id, at).await });
        for seen in task.await.map_err(|_| Error::Busy)?? {
            self.at = match &seen {
                Seen::Snapshot(room) => Some(room.version),
                Seen::Update(update) => Some(update.version()),
                Seen::CaughtUp(_) | Seen::Gone => None,
            };
            self.queue.push_back(seen);
        }
        Ok(())
    }
}

impl<H: Host> Rooms<H> {
    /// Gives a new snapshot to each of the room's viewers on this replica.
    pub fn resynchronise(&self, id: &RoomId) {
        self.feeds.reset(id);
    }

    /// What takes a viewer from `at` to the present.
    async fn missed(&self, id: &RoomId, at: Option<Version>) -> Result<Vec<Seen<H::Game>>, Error> {
        if let Some(at) = at {
            let log = self.store.log(id, at.sequence).await?;
            let mut updates = log.iter().map(|bytes| Update::decode(bytes));
            if updates
                .next()
                .flatten()
                .is_some_and(|first| first.version() == at)
                && let Some(rest) = updates.map(|update| update.map(Seen::Update)).collect()
            {
                return Ok(rest);
            }
        }
        match self.read(id).await {
            Ok(room) => Ok(vec![Seen::Snapshot(room)]),
            Err(Error::NotFound) => Ok(at.map(|_| Seen::Gone).into_iter().collect()),
            Err(error) => Err(error),
        }
    }
}
