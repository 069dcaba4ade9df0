//! A store for tests and simulations, which can lose commits as Redis can.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use async_trait::async_trait;
use bytes::Bytes;
use croupier_game::Timestamp;
use futures::stream::BoxStream;
use parking_lot::Mutex;

use super::listeners::Listeners;
use super::{Commit, LOG_LENGTH, Store, StoreError, Stored, Topic, postscript};
use crate::{RoomId, Version};

/// Rooms in this process's memory. It never waits, so a run on paused time is repeatable.
#[derive(Default)]
pub struct MemoryStore {
    rooms: Mutex<Checkpoint>,
    listeners: Arc<Listeners>,
}

/// Everything that a [`MemoryStore`] held at one moment. The default is empty.
#[derive(Clone, Default)]
pub struct Checkpoint(BTreeMap<RoomId, Entry>);

#[derive(Clone)]
struct Entry {
    stored: Stored,
    log: VecDeque<(u64, Bytes)>,
    wake_at: Option<Timestamp>,
    listing: Vec<u8>,
}

impl MemoryStore {
    /// What it holds now.
    pub fn checkpoint(&self) -> Checkpoint {
        self.rooms.lock().clone()
    }

    /// Forgets everything since `checkpoint`, as a failover to a lagging replica does.
    pub fn roll_back(&self, mut checkpoint: Checkpoint) {
        for entry in checkpoint.0.values_mut() {
            entry.stored.interrupted = true;
        }
        *self.rooms.lock() = checkpoint;
        self.drop_subscriptions();
    }

    /// Ends every subscription.
    pub fn drop_subscriptions(&self) {
        self.listeners.end_all();
    }

    fn write(&self, id: &RoomId, commit: &Commit, message: &Bytes) -> bool {
        let rooms = &mut self.rooms.lock().0;
        let stored = rooms.get(id).map(|room| &room.stored);
        let found = stored.map(|stored| stored.version);
        if found != commit.expected {
            return found == Some(commit.version);
        } else if stored.is_some_and(|stored| stored.interrupted) && !commit.resumes {
            return false;
        }
        let mut log = rooms.remove(id).map(|room| room.log).unwrap_or_default();
        log.push_back((commit.version.sequence, commit.record.clone()));
        log.drain(..log.len().saturating_sub(LOG_LENGTH as usize));
        let entry = Entry {
            stored: Stored {
                version: commit.version,
                state: commit.state.clone(),
                interrupted: false,
            },
            log,
            wake_at: commit.wake_at,
            listing: commit.listing.clone(),
        };
        rooms.insert(id.clone(), entry);
        self.announce(id, message);
        true
    }

    fn announce(&self, id: &RoomId, message: &Bytes) {
        let channel = Topic::Room(id.clone()).local_name();
        self.listeners.deliver(&channel, message);
    }
}

#[async_trait]
impl Store for MemoryStore {
    async fn head(&self, id: &RoomId) -> Result<Option<Version>, StoreError> {
        Ok(self.rooms.lock().0.get(id).map(|room| room.stored.version))
    }

    async fn load(&self, id: &RoomId) -> Result<Option<Stored>, StoreError> {
        Ok(self.rooms.lock().0.get(id).map(|room| room.stored.clone()))
    }

    async fn commit(&self, id: &RoomId, commit: &Commit) -> Result<bool, StoreError> {
        Ok(self.write(id, commit, &commit.record))
    }

    async fn commit_and_share(
        &self,
        id: &RoomId,
        commit: &Commit,
        _is_told_here: bool,
    ) -> Result<bool, StoreError> {
        let message = [&commit.record[..], &[postscript::WHOLE], &commit.state].concat();
        Ok(self.write(id, commit, &message.into()))
    }

    async fn remove(&self, id: &RoomId, expected: Option<Version>) -> Result<bool, StoreError> {
        let rooms = &mut self.rooms.lock().0;
        let matches = rooms.get(id).map(|room| room.stored.version) == expected;
        if matches {
            rooms.remove(id);
            self.announce(id, &Bytes::new());
        }
        Ok(matches)
    }

    async fn log(&self, id: &RoomId, from: u64) -> Result<Vec<Bytes>, StoreError> {
        let rooms = &self.rooms.lock().0;
        let log = rooms.get(id).into_iter().flat_map(|room| &room.log);
        let wanted = log.filter(|(sequence, _)| *sequence >= from);
        Ok(wanted.map(|(_, record)| record.clone()).collect())
    }

    async fn claim_due(
        &self,
        due: Timestamp,
        until: Timestamp,
        limit: usize,
    ) -> Result<Vec<RoomId>, StoreError> {
        let claim = |(id, room): (&RoomId, &mut Entry)| {
            *room.wake_at.as_mut().filter(|at| **at <= due)? = until;
            Some(id.clone())
        };
        let rooms = &mut self.rooms.lock().0;
        Ok(rooms.iter_mut().filter_map(claim).take(limit).collect())
    }

    async fn list(&self, after: &[u8], limit: usize) -> Result<Vec<Vec<u8>>, StoreError> {
        let rooms = &self.rooms.lock().0;
        let listings = rooms.values().map(|room| &room.listing);
        let mut later: Vec<_> = listings
            .filter(|listing| listing[..] > *after)
            .cloned()
            .collect();
        later.sort_unstable();
        later.truncate(limit);
        Ok(later)
    }

    async fn publish(&self, topic: &Topic, message: Bytes) -> Result<(), StoreError> {
        self.listeners.deliver(&topic.local_name(), &message);
        Ok(())
    }

    async fn subscribe(&self, topic: &Topic) -> Result<BoxStream<'static, Bytes>, StoreError> {
        Ok(self.listeners.add(topic.local_name(), || ()))
    }
}
