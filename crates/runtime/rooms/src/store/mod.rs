//! Where rooms are kept. This is the only layer that differs between the two set-ups.

mod listeners;
mod memory;
pub(crate) mod postscript;
mod redis;
mod sqlite;

use async_trait::async_trait;
use bytes::Bytes;
use croupier_game::{PlayerId, Timestamp};
use futures::stream::BoxStream;

pub use self::memory::{Checkpoint, MemoryStore};
pub use self::redis::{ConnectError, RedisArgs, RedisStore};
pub use self::sqlite::SqliteStore;
use crate::{RoomId, Version};

/// A room's log keeps at least this many of its latest commits.
pub const LOG_LENGTH: u64 = 256;

/// The store could not be reached, or failed. A write may still have happened.
#[derive(Debug, thiserror::Error)]
#[error("the room store is unavailable: {0}")]
pub struct StoreError(pub Box<dyn std::error::Error + Send + Sync>);

/// A room as the store has it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stored {
    /// Its latest commit.
    pub version: Version,
    /// Its state.
    pub state: Bytes,
    /// Whether the store has restarted or failed over since, and so may have lost later commits.
    pub interrupted: bool,
}

/// One atomic change of a room.
#[derive(Clone)]
pub struct Commit {
    /// The version that the room must be at; `None` if it must not exist.
    pub expected: Option<Version>,
    /// The version that it will be at.
    pub version: Version,
    /// Replaces its state.
    pub state: Bytes,
    /// The state at `expected`, if that is the commit before. A store may write only the difference.
    pub previous: Option<Bytes>,
    /// Is appended to its log and published on its topic.
    pub record: Bytes,
    /// Replaces its timer.
    pub wake_at: Option<Timestamp>,
    /// Replaces its entry in the directory.
    pub listing: Vec<u8>,
    /// Whether the game has been told of an interruption. Nothing else can change such a room.
    pub resumes: bool,
}

/// A pub/sub channel.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Topic {
    /// Carries the record of each commit, and an empty message when the room is removed.
    Room(RoomId),
    /// Carries whatever a service has to tell one player's streams.
    Player(PlayerId),
    /// Carries nothing. Each replica that sweeps subscribes, so that they can be counted.
    Sweepers,
}

impl Topic {
    /// Its channel in a store that lives in one process.
    fn local_name(&self) -> String {
        match self {
            Self::Room(id) => format!("room:{id}"),
            Self::Player(id) => format!("player:{id}"),
            Self::Sweepers => "sweepers".to_owned(),
        }
    }
}

/// Directory entries of one shard, as they all were at one moment.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Listings {
    /// In byte order.
    pub entries: Vec<Vec<u8>>,
    /// Names this state of the shard's directory, to this store object alone. `None` if the store
    /// cannot tell when the directory changes.
    pub revision: Option<u64>,
}

/// The first bytes that sort after all that start with `prefix`, unless that is empty.
fn prefix_end(prefix: &str) -> Option<Vec<u8>> {
    let mut end = prefix.as_bytes().to_vec();
    // No byte of UTF-8 is 255.
    *end.last_mut()? += 1;
    Some(end)
}

/// Versioned blobs with a log, a timer and a directory entry each. It knows nothing of games.
///
/// A store may keep its rooms in shards, which fail apart. Work that spans rooms should go shard by
/// shard, so that one which cannot be reached holds up only its own rooms.
#[async_trait]
pub trait Store: Send + Sync + 'static {
    /// The time by the store's clock, if it has one that all replicas share. Rooms then run on
    /// that, so that no replica's own clock can move a deadline. It must not wait.
    fn now(&self) -> Option<Timestamp> {
        None
    }

    /// Whether [`Stored::interrupted`] is set after every restart that may have lost writes.
    fn detects_rollbacks(&self) -> bool {
        true
    }

    /// The room's version.
    async fn head(&self, id: &RoomId) -> Result<Option<Version>, StoreError>;

    /// The room's version and state.
    async fn load(&self, id: &RoomId) -> Result<Option<Stored>, StoreError>;

    /// Applies all of `commit`, or gives `false` and applies none if the room is at another version.
    async fn commit(&self, id: &RoomId, commit: &Commit) -> Result<bool, StoreError>;

    /// As [`Store::commit`], but the published message may carry the state after the record.
    ///
    /// With `is_told_here`, the caller is subscribed to the room and will tell its own viewers, so
    /// nothing need be published unless another process is subscribed too.
    async fn commit_and_share(
        &self,
        id: &RoomId,
        commit: &Commit,
        _is_told_here: bool,
    ) -> Result<bool, StoreError> {
        self.commit(id, commit).await
    }

    /// Returns once the room's commits so far are as durable as the operator has asked.
    async fn confirm(&self, _id: &RoomId) -> Result<(), StoreError> {
        Ok(())
    }

    /// Deletes every trace of the room if it is at `expected`.
    async fn remove(&self, id: &RoomId, expected: Option<Version>) -> Result<bool, StoreError>;

    /// The records still in the room's log, from the commit numbered `from` onwards.
    async fn log(&self, id: &RoomId, from: u64) -> Result<Vec<Bytes>, StoreError>;

    /// Up to `limit` rooms whose timer is at or before `due`, moving those timers to `until`.
    async fn claim_due(
        &self,
        due: Timestamp,
        until: Timestamp,
        limit: usize,
    ) -> Result<Vec<RoomId>, StoreError>;

    /// The first `limit` directory entries that sort after `after`. It fails if any shard does.
    async fn list(&self, after: &[u8], limit: usize) -> Result<Vec<Vec<u8>>, StoreError>;

    /// How many shards there are. They are numbered from 0.
    fn shard_count(&self) -> u32 {
        1
    }

    /// The shard that holds a room.
    fn shard_of(&self, _id: &RoomId) -> u32 {
        0
    }

    /// As [`Store::claim_due`], for the rooms of one shard.
    async fn claim_due_in(
        &self,
        _shard: u32,
        due: Timestamp,
        until: Timestamp,
        limit: usize,
    ) -> Result<Vec<RoomId>, StoreError> {
        self.claim_due(due, until, limit).await
    }

    /// The first `limit` of one shard's directory entries that continue `prefix`, or `None` if its
    /// directory is still at the revision `known`. It does not wait for a shard to come back.
    async fn list_shard(
        &self,
        _shard: u32,
        prefix: &str,
        limit: usize,
        _known: Option<u64>,
    ) -> Result<Option<Listings>, StoreError> {
        let mut entries = self.list(prefix.as_bytes(), limit).await?;
        entries.retain(|entry| entry.starts_with(prefix.as_bytes()));
        let revision = None;
        Ok(Some(Listings { entries, revision }))
    }

    /// Sends `message` to whoever is subscribed just now.
    async fn publish(&self, topic: &Topic, message: Bytes) -> Result<(), StoreError>;

    /// How many processes are subscribed to `topic`. A store that cannot tell says one.
    async fn subscribers(&self, _topic: &Topic) -> Result<u32, StoreError> {
        Ok(1)
    }

    /// Later messages on `topic`. Some may be lost; the stream ends if the subscription is.
    async fn subscribe(&self, topic: &Topic) -> Result<BoxStream<'static, Bytes>, StoreError>;
}
