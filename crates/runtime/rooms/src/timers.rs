//! The wake-ups that this replica has taken on. Losing them costs only a sweep's delay.

use std::collections::{BTreeMap, BTreeSet};

use croupier_game::Timestamp;
use parking_lot::Mutex;
use tokio::sync::Notify;

use crate::RoomId;

#[derive(Default)]
pub(crate) struct Timers {
    queue: Mutex<Queue>,
    /// Told when the earliest deadline moves forward.
    pub hastened: Notify,
    /// Rooms whose outside work this replica is doing.
    working: Mutex<BTreeSet<RoomId>>,
}

#[derive(Default)]
struct Queue {
    by_time: BTreeSet<(Timestamp, RoomId)>,
    by_room: BTreeMap<RoomId, Timestamp>,
}

/// The right to do a room's outside work on this replica, until dropped.
pub(crate) struct Working<'a>(&'a Timers, &'a RoomId);

impl Timers {
    /// Replaces the room's deadline.
    pub fn set(&self, id: &RoomId, at: Option<Timestamp>) {
        let mut queue = self.queue.lock();
        let earliest = queue.by_time.first().map(|(at, _)| *at);
        if let Some(old) = queue.by_room.remove(id) {
            queue.by_time.remove(&(old, id.clone()));
        }
        if let Some(at) = at {
            queue.by_room.insert(id.clone(), at);
            queue.by_time.insert((at, id.clone()));
            if earliest.is_none_or(|earliest| at < earliest) {
                self.hastened.notify_one();
            }
        }
    }

    /// Sets the room's deadline unless it has an earlier one.
    pub fn set_no_later_than(&self, id: &RoomId, at: Timestamp) {
        let held = self.queue.lock().by_room.get(id).copied();
        if held.is_none_or(|held| at < held) {
            self.set(id, Some(at));
        }
    }

    /// Takes the rooms that are due, and gives the next deadline after them.
    pub fn take_due(&self, now: Timestamp) -> (Vec<RoomId>, Option<Timestamp>) {
        let mut queue = self.queue.lock();
        let mut due = Vec::new();
        while queue.by_time.first().is_some_and(|(at, _)| *at <= now)
            && let Some((_, id)) = queue.by_time.pop_first()
        {
            queue.by_room.remove(&id);
            due.push(id);
        }
        (due, queue.by_time.first().map(|(at, _)| *at))
    }

    pub fn start_work<'a>(&'a self, id: &'a RoomId) -> Option<Working<'a>> {
        let free = self.working.lock().insert(id.clone());
        free.then(|| Working(self, id))
    }
}

impl Drop for Working<'_> {
    fn drop(&mut self) {
        self.0.working.lock().remove(self.1);
    }
}
