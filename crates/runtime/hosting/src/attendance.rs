//! Keeps each room told of the streams that this replica has open on it.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, OnceLock};

use croupier_game::PlayerId;
use croupier_rooms::{RoomId, Rooms};
use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio::time::{Instant, timeout_at};
use tokio_util::sync::CancellationToken;

use crate::stream::Streamed;

/// A viewer, and which of their streams.
type Viewing = (PlayerId, u32);
/// With whether it is open.
type Change = (Viewing, bool);

/// The open streams of one replica. All of a room's leases are renewed in one commit.
#[derive(Clone, Default)]
pub struct Attendance {
    rooms: Arc<Mutex<HashMap<RoomId, Arc<Inbox>>>>,
    draining: Arc<OnceLock<CancellationToken>>,
}

/// The changes that a room has not been told of yet. A channel would take a kilobyte while empty.
#[derive(Default)]
struct Inbox {
    changes: Mutex<Vec<Change>>,
    filled: Notify,
}

/// Counts as an open stream until it is dropped.
pub(crate) struct Attending(Arc<Inbox>, Viewing);

impl Inbox {
    fn push(&self, change: Change) {
        self.changes.lock().push(change);
        self.filled.notify_one();
    }

    /// Waits for a change until `deadline`, and takes all that there are.
    async fn take(&self, deadline: Instant) -> Vec<Change> {
        while self.is_empty() && timeout_at(deadline, self.filled.notified()).await.is_ok() {}
        std::mem::take(&mut self.changes.lock())
    }

    fn is_empty(&self) -> bool {
        self.changes.lock().is_empty()
    }
}

impl Attendance {
    /// A stream that ends after `draining` is cancelled was not closed by its viewer, so its rooms
    /// are not told, and the viewer has until the lease lapses to find another replica.
    pub fn until(draining: CancellationToken) -> Self {
        let attendance = Self::default();
        attendance.end_with(draining);
        attendance
    }

    /// The same, for an attendance that was made before its server.
    pub fn end_with(&self, draining: CancellationToken) {
        self.draining.get_or_init(|| draining);
    }

    pub(crate) fn join<H: Streamed>(
        &self,
        rooms: &Arc<Rooms<H>>,
        id: RoomId,
        viewing: Viewing,
    ) -> Attending {
        let mut open = self.rooms.lock();
        let inbox = open.entry(id).or_insert_with_key(|id| {
            let (rooms, inbox) = (Arc::clone(rooms), Arc::default());
            tokio::spawn(self.clone().report(rooms, id.clone(), Arc::clone(&inbox)));
            inbox
        });
        inbox.push((viewing, true));
        Attending(Arc::clone(inbox), viewing)
    }

    async fn report<H: Streamed>(self, rooms: Arc<Rooms<H>>, id: RoomId, inbox: Arc<Inbox>) {
        let (mut open, mut renew_at) = (BTreeSet::new(), Instant::now() + H::RENEW_PRESENCE_EVERY);
        loop {
            let mut news = inbox.take(renew_at).await;
            for (viewing, is_open) in &news {
                match is_open {
                    true => open.insert(*viewing),
                    false => open.remove(viewing),
                };
            }
            if Instant::now() >= renew_at {
                news.extend(open.iter().map(|viewing| (*viewing, true)));
                renew_at = Instant::now() + H::RENEW_PRESENCE_EVERY;
            }
            if !(self.draining.get()).is_some_and(CancellationToken::is_cancelled) {
                let command = |((viewer, stream), is_open)| H::presence(viewer, stream, is_open);
                let commands: Vec<_> = news.into_iter().map(command).collect();
                // A missed renewal only shortens a lease.
                let _ = Box::pin(rooms.apply_each(&id, commands)).await;
            }
            let mut all = self.rooms.lock();
            if open.is_empty() && inbox.is_empty() {
                all.remove(&id);
                return;
            }
        }
    }
}

impl Drop for Attending {
    fn drop(&mut self) {
        self.0.push((self.1, false));
    }
}
