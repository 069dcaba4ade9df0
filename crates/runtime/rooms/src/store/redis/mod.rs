//! The shared store: Redis 7 or Valkey, with one script per commit.

mod args;
mod barrier;
mod checks;
mod clock;
mod dial;
mod failure;
mod inbox;
mod incarnation;
mod keys;
mod layout;
mod link;
mod masters;
mod outages;
mod patch;
mod revisions;
mod router;
mod subscriber;

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use async_trait::async_trait;
use bytes::Bytes;
use croupier_game::Timestamp;
use futures::future::{join_all, try_join_all};
use futures::stream::BoxStream;
use redis::{Cmd, FromRedisValue, RedisError, Script, ScriptInvocation, cmd};

pub use self::args::{ConnectError, RedisArgs};
use self::barrier::Durability;
use self::incarnation::Incarnation;
use self::keys::{Keys, SHARDS, shard};
use self::link::Link;
use self::router::Router;
use super::{Commit, LOG_LENGTH, Listings, Store, StoreError, Stored, Topic};
use crate::{RoomId, Version};

static COMMIT: LazyLock<Script> = LazyLock::new(|| Script::new(include_str!("commit.lua")));
static REMOVE: LazyLock<Script> = LazyLock::new(|| Script::new(include_str!("remove.lua")));
static CLAIM: LazyLock<Script> = LazyLock::new(|| Script::new(include_str!("claim.lua")));
static RESTAMP: LazyLock<Script> = LazyLock::new(|| Script::new(include_str!("restamp.lua")));

/// How long a list waits for a shard: enough to reconnect, or to follow a slot that has moved.
const LIST_PATIENCE: Duration = Duration::from_millis(500);

/// Rooms in Redis.
pub struct RedisStore {
    router: Router,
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
    /// Connects as `args` say, to the rooms of one service, and checks that they can be served.
    pub async fn connect(args: &RedisArgs, service: &str) -> Result<Self, StoreError> {
        let store = Self::connect_unchecked(args, service).await?;
        for (_, link) in store.router.masters.links() {
            checks::rights(&link, &store.keys).await?;
            if args.redis_wait_disk {
                checks::wait_for_disk(&link).await?;
            }
        }
        Ok(store)
    }

    async fn connect_unchecked(args: &RedisArgs, service: &str) -> Result<Self, StoreError> {
        let prefix = format!("{}:{service}", args.redis_prefix);
        Ok(Self {
            router: Router::connect(args).await?,
            keys: Keys { prefix },
        })
    }

    /// The settings of each master that can cost players their hands, in words.
    pub async fn risks(&self) -> Result<Vec<String>, StoreError> {
        let mut risks = Vec::new();
        for (address, link) in self.router.masters.links() {
            risks.extend(checks::risks(&address, &link).await?);
        }
        Ok(risks)
    }

    /// Stamps a room with the link's incarnation, if it has lost nothing since it was `written`.
    async fn restamp(
        &self,
        link: &Link,
        key: &str,
        written: &Incarnation,
    ) -> Result<bool, StoreError> {
        // Another replica may have seen the master change before this one did.
        link.inbox.check(link.identify().await)?;
        if !link.incarnation().continues(written) && !self.router.is_unbroken(written).await {
            return Ok(false);
        }
        let (mut script, now) = (RESTAMP.key(key), link.incarnation());
        script
            .arg(&written.history)
            .arg(&now.history)
            .arg(&now.term);
        link.inbox
            .check(script.invoke_async::<()>(&mut link.commands()).await)?;
        Ok(true)
    }

    /// `told` counts the subscribers who need no message. If it is empty, the record alone is published.
    async fn write(&self, id: &RoomId, commit: &Commit, told: &str) -> Result<bool, StoreError> {
        let (field, patch) = patch::make(commit);
        let state = patch.as_deref().unwrap_or(&commit.state);
        let call = |link: Arc<Link>| async move {
            let (mut script, incarnation) = (COMMIT.key(self.keys.all(id)), link.incarnation());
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
                .arg(&incarnation.history)
                .arg(commit.resumes)
                .arg(&incarnation.term)
                .arg(told);
            script.invoke_async(&mut link.commands()).await
        };
        self.router.with(shard(id), call).await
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
    fn now(&self) -> Option<Timestamp> {
        self.router.masters.now()
    }

    fn detects_rollbacks(&self) -> bool {
        let links = self.router.masters.links();
        links.iter().all(|(_, link)| link.detects_rollbacks())
    }

    fn shard_count(&self) -> u32 {
        SHARDS
    }

    fn shard_of(&self, id: &RoomId) -> u32 {
        shard(id)
    }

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
                .arg(&["version", "base", "history", "term"]);
            let fields: Vec<Option<Vec<u8>>> = get.query_async(&mut link.commands()).await?;
            Ok((fields, link))
        };
        let (mut fields, link) = self.router.with(shard(id), get).await?;
        let mut last = || String::from_utf8(fields.pop()??).ok();
        let (term, history, base, Some(version)) = (last(), last(), last(), last()) else {
            return Ok(None);
        };
        let version = parse_version(&version)?;
        let base = base.and_then(|base| base.parse().ok());
        let state = patch::apply(fields, base.unwrap_or(version.sequence), version.sequence)?;
        let written = Incarnation {
            history: history.unwrap_or_default(),
            term: term.unwrap_or_default(),
        };
        let interrupted = written.history != link.incarnation().history
            && !self.restamp(&link, key, &written).await?;
        Ok(Some(Stored {
            version,
            state: state.into(),
            interrupted,
        }))
    }

    async fn commit(&self, id: &RoomId, commit: &Commit) -> Result<bool, StoreError> {
        self.write(id, commit, "").await
    }

    async fn commit_and_share(
        &self,
        id: &RoomId,
        commit: &Commit,
        is_told_here: bool,
    ) -> Result<bool, StoreError> {
        let told = if is_told_here { "1" } else { "0" };
        self.write(id, commit, told).await
    }

    async fn confirm(&self, id: &RoomId) -> Result<(), StoreError> {
        if self.router.masters.durability == Durability::default() {
            return Ok(());
        }
        let key = &self.keys.barrier(shard(id));
        let call = |link: Arc<Link>| async move {
            match &link.barrier {
                Some(barrier) => barrier.confirm(key).await,
                None => Ok(()),
            }
        };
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
        let claims = (0..SHARDS).map(|shard| self.claim_due_in(shard, due, until, each));
        // One master that is down must not stop the clocks of the others.
        let (mut ids, mut outcome) = (Vec::new(), Ok(Vec::new()));
        for claim in join_all(claims).await {
            match claim {
                Ok(found) => ids.extend(found),
                Err(error) => outcome = Err(error),
            }
        }
        ids.truncate(limit);
        if ids.is_empty() { outcome } else { Ok(ids) }
    }

    async fn claim_due_in(
        &self,
        shard: u32,
        due: Timestamp,
        until: Timestamp,
        limit: usize,
    ) -> Result<Vec<RoomId>, StoreError> {
        let mut script = CLAIM.key(self.keys.timers(shard));
        script
            .arg(due.as_millis())
            .arg(until.as_millis())
            .arg(limit);
        let ids: Vec<String> = self.invoke(shard, &script).await?;
        Ok(ids.iter().filter_map(|id| id.parse().ok()).collect())
    }

    async fn list_shard(
        &self,
        shard: u32,
        prefix: &str,
        limit: usize,
        known: Option<u64>,
    ) -> Result<Option<Listings>, StoreError> {
        let key = &self.keys.directory(shard);
        let call = |link: Arc<Link>| async move { link.list(key, prefix, limit, known).await };
        self.router.within(LIST_PATIENCE, shard, call).await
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

    async fn subscribers(&self, topic: &Topic) -> Result<u32, StoreError> {
        let (shard, channel) = self.keys.channel(topic);
        let mut count = cmd("PUBSUB");
        count.arg("SHARDNUMSUB").arg(channel);
        Ok(self.query::<(String, u32)>(shard, &count).await?.1)
    }

    async fn subscribe(&self, topic: &Topic) -> Result<BoxStream<'static, Bytes>, StoreError> {
        let (shard, channel) = self.keys.channel(topic);
        let channel = &channel;
        let call = |link: Arc<Link>| async move { link.subscriber.listen(channel).await };
        self.router.with(shard, call).await
    }
}
