//! A room store whose clock runs from the moment of a recording, so that nobody's time has run out.

use std::time::Instant;

use bytes::Bytes;
use croupier_game::Timestamp;
use croupier_rooms::store::{Commit, Listings, SqliteStore, StoreError, Stored, Topic};
use croupier_rooms::{RoomId, Store, Version};
use futures::stream::BoxStream;

pub struct Clocked {
    pub store: SqliteStore,
    pub recorded_at: Timestamp,
    pub started: Instant,
}

#[tonic::async_trait]
impl Store for Clocked {
    fn now(&self) -> Option<Timestamp> {
        Some(self.recorded_at + self.started.elapsed())
    }

    async fn head(&self, id: &RoomId) -> Result<Option<Version>, StoreError> {
        self.store.head(id).await
    }

    async fn load(&self, id: &RoomId) -> Result<Option<Stored>, StoreError> {
        self.store.load(id).await
    }

    async fn commit(&self, id: &RoomId, commit: &Commit) -> Result<bool, StoreError> {
        self.store.commit(id, commit).await
    }

    async fn remove(&self, id: &RoomId, expected: Option<Version>) -> Result<bool, StoreError> {
        self.store.remove(id, expected).await
    }

    async fn log(&self, id: &RoomId, from: u64) -> Result<Vec<Bytes>, StoreError> {
        self.store.log(id, from).await
    }

    async fn claim_due(
        &self,
        due: Timestamp,
        until: Timestamp,
        limit: usize,
    ) -> Result<Vec<RoomId>, StoreError> {
        self.store.claim_due(due, until, limit).await
    }

    async fn list(&self, after: &[u8], limit: usize) -> Result<Vec<Vec<u8>>, StoreError> {
        self.store.list(after, limit).await
    }

    async fn list_shard(
        &self,
        shard: u32,
        prefix: &str,
        limit: usize,
        known: Option<u64>,
    ) -> Result<Option<Listings>, StoreError> {
        self.store.list_shard(shard, prefix, limit, known).await
    }

    async fn publish(&self, topic: &Topic, message: Bytes) -> Result<(), StoreError> {
        self.store.publish(topic, message).await
    }

    async fn subscribe(&self, topic: &Topic) -> Result<BoxStream<'static, Bytes>, StoreError> {
        self.store.subscribe(topic).await
    }
}
