//! Keeps each room told of the streams that this replica has open on it.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, OnceLock};

use croupier_game::PlayerId;
use croupier_rooms::{RoomId, Rooms};
use parking_lot::Mutex;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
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
    rooms: Arc<Mutex<HashMap<RoomId, UnboundedSender<Change>>>>,
    draining: Arc<OnceLock<CancellationToken>>,
}

/// Counts as an open stream until it is dropped.
pub(crate) struct Attending(UnboundedSender<Change>, Viewing);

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
        let sender = open.entry(id).or_insert_with_key(|id| {
            let (sender, changes) = unbounded_channel();
            tokio::spawn(self.clone().report(Arc::clone(rooms), id.clone(), changes));
            sender
        });
        let _unless_the_runtime_is_gone = sender.send((viewing, true));
        Attending(sender.clone(), viewing)
    }

    async fn report<H: Streamed>(
        self,
        rooms: Arc<Rooms<H>>,
        id: RoomId,
        mut changes: UnboundedReceiver<Change>,
    ) {
        let (mut open, mut renew_at) = (BTreeSet::new(), Instant::now() + H::RENEW_PRESENCE_EVERY);
        loop {
            let mut news = Vec::new();
            let _or_time_to_renew =
                timeout_at(renew_at, changes.recv_many(&mut news, usize::MAX)).await;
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
            if open.is_empty() && changes.is_empty() {
                all.remove(&id);
                return;
            }
        }
    }
}

impl Drop for Attending {
    fn drop(&mut self) {
        let _unless_the_runtime_is_gone = self.0.send((self.1, false));
    }
}
