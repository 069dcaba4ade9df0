//! The shared store: Redis 7 or Valkey, with one script per commit.

mod connection;
mod keys;

use std::sync::{Arc, LazyLock};

use async_trait::async_trait;
use bytes::Bytes;
use croupier_game::Timestamp;
use futures::future::try_join_all;
use futures::stream::BoxStream;
use redis::{Cmd, FromRedisValue, RedisError, Script, ScriptInvocation, cmd};
use tokio::sync::Mutex;

use self::connection::{Connector, Link};
use self::keys::{Keys, SHARDS};
use super::{Commit, LOG_LENGTH, Store, StoreError, Topic};
use crate::{RoomId, Version};

static COMMIT: LazyLock<Script> = LazyLock::new(|| Script::new(include_str!("commit.lua")));
static REMOVE: LazyLock<Script> = LazyLock::new(|| Script::new(include_str!("remove.lua")));
static CLAIM: LazyLock<Script> = LazyLock::new(|| Script::new(include_str!("claim.lua")));

/// Rooms in Redis.
pub struct RedisStore {
    connector: Connector,
    keys: Keys,
    /// Keeps a departing subscriber from cancelling a new one's subscription.
    subscribing: Arc<Mutex<()>>,
}

impl From<RedisError> for StoreError {
    fn from(error: RedisError) -> Self {
        Self(error.into())
    }
}

fn parse_version(text: &str) -> Result<Version, StoreError> {
    text.parse()
        .map_err(|_| StoreError("a stored version is damaged".into()))
}

fn or_empty(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

impl RedisStore {
    /// Connects to `url`. Every key and channel starts with `prefix`.
    pub async fn connect(url: &str, prefix: &str) -> Result<Self, StoreError> {
        let store = Self {
            connector: Connector::new(url)?,
            keys: Keys {
                prefix: prefix.to_owned(),
            },
            subscribing: Arc::default(),
        };
        store.query::<()>(&cmd("PING")).await?;
        Ok(store)
    }

    async fn query<T: FromRedisValue>(&self, command: &Cmd) -> Result<T, StoreError> {
        let call = |mut link: Link| async move { command.query_async(&mut link.connection).await };
        Ok(self.connector.with(call).await?)
    }

    async fn invoke<T: FromRedisValue>(
        &self,
        script: &ScriptInvocation<'_>,
    ) -> Result<T, StoreError> {
        let call = |mut link: Link| async move { script.invoke_async(&mut link.connection).await };
        Ok(self.connector.with(call).await?)
    }

    async fn listen(
        &self,
        mut link: Link,
        channel: String,
    ) -> Result<BoxStream<'static, Bytes>, RedisError> {
        let runtime = tokio::runtime::Handle::current();
        let parts = (Arc::clone(&self.subscribing), link.clone(), channel.clone());
        let leave = move || {
            let (subscribing, mut link, channel) = parts.clone();
            runtime.spawn(async move {
                let _alone = subscribing.lock().await;
                if !link.listeners.has(&channel) {
                    // If this fails the connection is gone, and the subscription with it.
                    let _ = cmd("SUNSUBSCRIBE")
                        .arg(channel)
                        .exec_async(&mut link.connection)
                        .await;
                }
            });
        };
        let _alone = self.subscribing.lock().await;
        let messages = link.listeners.add(channel.clone(), leave);
        cmd("SSUBSCRIBE")
            .arg(channel)
            .exec_async(&mut link.connection)
            .await?;
        Ok(messages)
    }
}

#[async_trait]
impl Store for RedisStore {
    async fn head(&self, id: &RoomId) -> Result<Option<Version>, StoreError> {
        let text: Option<String> = self
            .query(cmd("HGET").arg(self.keys.room(id)).arg("version"))
            .await?;
        text.as_deref().map(parse_version).transpose()
    }

    async fn load(&self, id: &RoomId) -> Result<Option<(Version, Bytes)>, StoreError> {
        let (version, state): (Option<String>, Option<Vec<u8>>) = self
            .query(
                cmd("HMGET")
                    .arg(self.keys.room(id))
                    .arg(&["version", "state"]),
            )
            .await?;
        let room = version.zip(state);
        room.map(|(version, state)| Ok((parse_version(&version)?, state.into())))
            .transpose()
    }

    async fn commit(&self, id: &RoomId, commit: &Commit) -> Result<bool, StoreError> {
        let mut script = COMMIT.key(self.keys.all(id));
        script
            .arg(id.as_str())
            .arg(or_empty(commit.expected))
            .arg(commit.version.to_string())
            .arg(commit.version.sequence)
            .arg(&commit.state[..])
            .arg(&commit.record[..])
            .arg(or_empty(commit.wake_at.map(Timestamp::as_millis)))
            .arg(&commit.listing[..])
            .arg(LOG_LENGTH);
        self.invoke(&script).await
    }

    async fn remove(&self, id: &RoomId, expected: Option<Version>) -> Result<bool, StoreError> {
        let mut script = REMOVE.key(self.keys.all(id));
        self.invoke(script.arg(id.as_str()).arg(or_empty(expected)))
            .await
    }

    async fn log(&self, id: &RoomId, from: u64) -> Result<Vec<Bytes>, StoreError> {
        let entries: Vec<(String, (String, Vec<u8>))> = self
            .query(cmd("XRANGE").arg(self.keys.log(id)).arg(from).arg("+"))
            .await?;
        Ok(entries
            .into_iter()
            .map(|(_, (_, record))| record.into())
            .collect())
    }

    async fn claim_due(
        &self,
        due: Timestamp,
        until: Timestamp,
        limit: usize,
    ) -> Result<Vec<RoomId>, StoreError> {
        let each = (limit / SHARDS as usize).max(1);
        let claims = (0..SHARDS).map(|shard| async move {
            let mut script = CLAIM.key(self.keys.timers(shard));
            script.arg(due.as_millis()).arg(until.as_millis()).arg(each);
            self.invoke::<Vec<String>>(&script).await
        });
        let ids = try_join_all(claims).await?.into_iter().flatten();
        Ok(ids.filter_map(|id| id.parse().ok()).take(limit).collect())
    }

    async fn list(&self, after: &[u8], limit: usize) -> Result<Vec<Vec<u8>>, StoreError> {
        let start = &[b"(", after].concat();
        let pages = (0..SHARDS).map(|shard| async move {
            let mut range = cmd("ZRANGE");
            range.arg(self.keys.directory(shard)).arg(&start[..]);
            range.arg(&["+", "BYLEX", "LIMIT", "0"]).arg(limit);
            self.query::<Vec<Vec<u8>>>(&range).await
        });
        let mut listings = try_join_all(pages).await?.concat();
        listings.sort_unstable();
        listings.truncate(limit);
        Ok(listings)
    }

    async fn publish(&self, topic: &Topic, message: Bytes) -> Result<(), StoreError> {
        self.query(
            cmd("SPUBLISH")
                .arg(self.keys.channel(topic))
                .arg(&message[..]),
        )
        .await
    }

    async fn subscribe(&self, topic: &Topic) -> Result<BoxStream<'static, Bytes>, StoreError> {
        let channel = self.keys.channel(topic);
        Ok(self
            .connector
            .with(|link| self.listen(link, channel))
            .await?)
    }
}
