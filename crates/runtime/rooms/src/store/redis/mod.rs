//! The shared store: Redis 7 or Valkey, with one script per commit.

mod args;
mod dial;
mod keys;
mod layout;
mod link;
mod patch;
mod router;

use std::sync::{Arc, LazyLock};

use async_trait::async_trait;
use bytes::Bytes;
use croupier_game::Timestamp;
use futures::future::{join_all, try_join_all};
use futures::stream::BoxStream;
use redis::{Cmd, FromRedisValue, RedisError, Script, ScriptInvocation, cmd};

pub use self::args::{ConnectError, RedisArgs};
use self::keys::{Keys, SHARDS, shard};
use self::link::{Durability, Link};
use self::router::Router;
use super::{Commit, LOG_LENGTH, Store, StoreError, Stored, Topic};
use crate::{RoomId, Version};

static COMMIT: LazyLock<Script> = LazyLock::new(|| Script::new(include_str!("commit.lua")));
static REMOVE: LazyLock<Script> = LazyLock::new(|| Script::new(include_str!("remove.lua")));
static CLAIM: LazyLock<Script> = LazyLock::new(|| Script::new(include_str!("claim.lua")));
static RESTAMP: LazyLock<Script> = LazyLock::new(|| Script::new(include_str!("restamp.lua")));

/// Rooms in Redis.
pub struct RedisStore {
    router: Arc<Router>,
    keys: Keys,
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
    /// Connects as `args` say, to the rooms of one service.
    pub async fn connect(args: &RedisArgs, service: &str) -> Result<Self, StoreError> {
        let prefix = format!("{}:{service}", args.redis_prefix);
        let store = Self {
            router: Router::connect(args).await?,
            keys: Keys { prefix },
        };
        if args.redis_wait_disk {
            let probe = store.query::<()>(0, cmd("WAITAOF").arg(&[1, 0, 1])).await;
            let cause = "--redis-wait-disk needs Redis 7.2 or Valkey, with `appendonly yes`";
            probe.map_err(|_| StoreError(cause.into()))?;
        }
        Ok(store)
    }

    /// The settings of each master that can cost players their hands, in words.
    pub async fn risks(&self) -> Result<Vec<String>, StoreError> {
        let mut risks = Vec::new();
        for ((host, port), link) in self.router.links() {
            let info = link.info(&["memory", "persistence"]).await?;
            let policy: Option<String> = info.get("maxmemory_policy");
            if let Some(policy) = policy.filter(|policy| policy.starts_with("allkeys")) {
                risks.push(format!(
                    "Redis at {host}:{port} may evict tables ({policy}); set `maxmemory-policy noeviction`"
                ));
            }
            if info.get("aof_enabled") == Some(false) {
                risks.push(format!(
                    "Redis at {host}:{port} loses recent play if it restarts; set `appendonly yes`"
                ));
            }
        }
        Ok(risks)
    }

    async fn query<T: FromRedisValue>(&self, shard: u32, command: &Cmd) -> Result<T, StoreError> {
        let call = |link: Arc<Link>| async move { command.query_async(&mut link.commands()).await };
        self.router.with(shard, call).await
    }

    async fn invoke<T: FromRedisValue>(
        &self,
        shard: u32,
        script: &ScriptInvocation<'_>,
    ) -> Result<T, StoreError> {
        let call = |link: Arc<Link>| async move { script.invoke_async(&mut link.commands()).await };
        self.router.with(shard, call).await
    }
}

#[async_trait]
impl Store for RedisStore {
    async fn head(&self, id: &RoomId) -> Result<Option<Version>, StoreError> {
        let mut get = cmd("HGET");
        get.arg(self.keys.room(id)).arg("version");
        let text: Option<String> = self.query(shard(id), &get).await?;
        text.as_deref().map(parse_version).transpose()
    }

    async fn load(&self, id: &RoomId) -> Result<Option<Stored>, StoreError> {
        let key = &self.keys.room(id);
        let get = |link: Arc<Link>| async move {
            let mut get = cmd("HMGET");
            get.arg(key)
                .arg(&patch::FIELDS)
                .arg(&["version", "base", "history"]);
            let fields: Vec<Option<Vec<u8>>> = get.query_async(&mut link.commands()).await?;
            Ok((fields, link))
        };
        let (mut fields, link) = self.router.with(shard(id), get).await?;
        let mut last = || String::from_utf8(fields.pop()??).ok();
        let (written, base, Some(version)) = (last(), last(), last()) else {
            return Ok(None);
        };
        let version = parse_version(&version)?;
        let base = base.and_then(|base| base.parse().ok());
        let state = patch::apply(fields, base.unwrap_or(version.sequence), version.sequence)?;
        let written = written.unwrap_or_default();
        let mut interrupted = written != link.history();
        if interrupted && self.router.is_unbroken(&written).await {
            let mut restamp = RESTAMP.key(key);
            restamp.arg(written).arg(link.history());
            restamp.invoke_async::<()>(&mut link.commands()).await?;
            interrupted = false;
        }
        Ok(Some(Stored {
            version,
            state: state.into(),
            interrupted,
        }))
    }

    async fn commit(&self, id: &RoomId, commit: &Commit) -> Result<bool, StoreError> {
        let (field, patch) = patch::make(commit);
        let state = patch.as_deref().unwrap_or(&commit.state);
        let call = |link: Arc<Link>| async move {
            let mut script = COMMIT.key(self.keys.all(id));
            script
                .arg(id.as_str())
                .arg(or_empty(commit.expected))
                .arg(commit.version.to_string())
                .arg(commit.version.sequence)
                .arg(field)
                .arg(state)
                .arg(&commit.record[..])
                .arg(or_empty(commit.wake_at.map(Timestamp::as_millis)))
                .arg(&commit.listing[..])
                .arg(LOG_LENGTH)
                .arg(link.history())
                .arg(commit.resumes);
            script.invoke_async(&mut link.commands()).await
        };
        self.router.with(shard(id), call).await
    }

    async fn confirm(&self, id: &RoomId) -> Result<(), StoreError> {
        let durability = self.router.durability;
        if durability == Durability::default() {
            return Ok(());
        }
        let key = &self.keys.barrier(shard(id));
        let call = |link: Arc<Link>| async move { link.confirm(key, durability).await };
        self.router.with(shard(id), call).await
    }

    async fn remove(&self, id: &RoomId, expected: Option<Version>) -> Result<bool, StoreError> {
        let mut script = REMOVE.key(self.keys.all(id));
        script.arg(id.as_str()).arg(or_empty(expected));
        self.invoke(shard(id), &script).await
    }

    async fn log(&self, id: &RoomId, from: u64) -> Result<Vec<Bytes>, StoreError> {
        let mut range = cmd("XRANGE");
        range.arg(self.keys.log(id)).arg(from).arg("+");
        let entries: Vec<(String, (String, Vec<u8>))> = self.query(shard(id), &range).await?;
        let records = entries.into_iter().map(|(_, (_, record))| record.into());
        Ok(records.collect())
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
            self.invoke::<Vec<String>>(shard, &script).await
        });
        // One master that is down must not stop the clocks of the others.
        let (mut ids, mut outcome) = (Vec::new(), Ok(Vec::new()));
        for claim in join_all(claims).await {
            match claim {
                Ok(found) => ids.extend(found.iter().filter_map(|id| id.parse().ok())),
                Err(error) => outcome = Err(error),
            }
        }
        ids.truncate(limit);
        if ids.is_empty() { outcome } else { Ok(ids) }
    }

    async fn list(&self, after: &[u8], limit: usize) -> Result<Vec<Vec<u8>>, StoreError> {
        let start = &[b"(", after].concat();
        let pages = (0..SHARDS).map(|shard| async move {
            let mut range = cmd("ZRANGE");
            range.arg(self.keys.directory(shard)).arg(&start[..]);
            range.arg(&["+", "BYLEX", "LIMIT", "0"]).arg(limit);
            self.query::<Vec<Vec<u8>>>(shard, &range).await
        });
        let mut listings = try_join_all(pages).await?.concat();
        listings.sort_unstable();
        listings.truncate(limit);
        Ok(listings)
    }

    async fn publish(&self, topic: &Topic, message: Bytes) -> Result<(), StoreError> {
        let (shard, channel) = self.keys.channel(topic);
        self.query(shard, cmd("SPUBLISH").arg(channel).arg(&message[..]))
            .await
    }

    async fn subscribe(&self, topic: &Topic) -> Result<BoxStream<'static, Bytes>, StoreError> {
        let (shard, channel) = self.keys.channel(topic);
        self.router
            .with(shard, |link| link.listen(channel.clone()))
            .await
    }
}
