//! The connections to one master. A link never reconnects, so it speaks to one run of one server.
//!
//! When any of them misses a deadline the whole link is closed, and the router opens another.

use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use redis::aio::MultiplexedConnection;
use redis::{InfoDict, RedisResult, cmd};

use super::barrier::{Barrier, Durability};
use super::checks;
use super::clock::Reading;
use super::dial::{Address, Dialer};
use super::failure::{is_fatal, is_temporary, not_ready};
use super::inbox::Inbox;
use super::incarnation::{Incarnation, has_random_run_id};
use super::subscriber::Subscriber;
use crate::store::{Listings, prefix_end};

pub(super) struct Link {
    commands: MultiplexedConnection,
    /// Reads directories, so that Redis tracks no other key, and no commit waits behind a scan.
    directories: MultiplexedConnection,
    tracks_changes: bool,
    pub subscriber: Arc<Subscriber>,
    pub barrier: Option<Barrier>,
    pub inbox: Arc<Inbox>,
    /// With whether the server has a run id of its own.
    incarnation: Mutex<(Arc<Incarnation>, bool)>,
}

impl Link {
    pub async fn open(
        dialer: &Dialer,
        address: &Address,
        durability: Durability,
    ) -> RedisResult<Self> {
        let inbox = Arc::<Inbox>::default();
        let dial = || {
            let inbox = Arc::clone(&inbox);
            dialer.node(address, move |push| inbox.receive(push))
        };
        let (commands, mut directories) = (dial().await?, dial().await?);
        let tracking = cmd("CLIENT")
            .arg(&["TRACKING", "ON"])
            .exec_async(&mut directories)
            .await;
        Ok(Self {
            tracks_changes: match tracking {
                Err(error) if is_temporary(&error) => return Err(error),
                answer => answer.is_ok(),
            },
            subscriber: Subscriber::new(dial().await?, Arc::clone(&inbox)),
            barrier: match durability == Durability::default() {
                true => None,
                false => Some(Barrier::new(dial().await?, durability)),
            },
            commands,
            directories,
            inbox,
            incarnation: Mutex::default(),
        })
    }

    pub fn commands(&self) -> MultiplexedConnection {
        self.commands.clone()
    }

    /// As of the last [`Self::identify`].
    pub fn incarnation(&self) -> Arc<Incarnation> {
        Arc::clone(&self.incarnation.lock().0)
    }

    pub fn detects_rollbacks(&self) -> bool {
        self.incarnation.lock().1
    }

    pub fn tracks_changes(&self) -> bool {
        self.tracks_changes
    }

    /// Names no sections, as older servers take only one, and would not get to say their version.
    pub async fn info(&self) -> RedisResult<InfoDict> {
        cmd("INFO").query_async(&mut self.commands()).await
    }

    /// Checks that the server is a master that can be used, and reads its incarnation and clock.
    pub async fn identify(&self) -> RedisResult<Option<Reading>> {
        let asked_at = Instant::now();
        let info = self.info().await?;
        let answered_at = Instant::now();
        checks::version(&info)?;
        if info.get::<String>("role").as_deref() != Some("master") {
            return Err(not_ready("the server is a replica, not a master"));
        }
        *self.incarnation.lock() = (Incarnation::of(&info).into(), has_random_run_id(&info));
        Ok(info.get("server_time_usec").map(|micros| Reading {
            since_epoch: Duration::from_micros(micros),
            asked_at,
            answered_at,
        }))
    }

    /// Fails if a connection that mostly listens has gone silent.
    pub async fn ping(&self) -> RedisResult<()> {
        let directories = async {
            match cmd("PING").exec_async(&mut self.directories.clone()).await {
                Err(error) if is_fatal(&error) => Err(error),
                _ => Ok(()),
            }
        };
        tokio::try_join!(self.subscriber.ping(), directories).map(drop)
    }

    /// See [`Store::list_shard`](crate::Store::list_shard).
    pub async fn list(
        &self,
        key: &str,
        prefix: &str,
        limit: usize,
        known: Option<u64>,
    ) -> RedisResult<Option<Listings>> {
        let connection = &mut self.directories.clone();
        let revision = || (self.tracks_changes).then(|| self.inbox.revisions.current(key));
        if known.is_some() && revision() == known {
            // Word of any earlier change arrives before this answer, and a moved slot fails it.
            let mut nothing = cmd("ZRANGE");
            nothing.arg(key).arg(&[1, 0]).exec_async(connection).await?;
            if revision() == known {
                return Ok(None);
            }
        }
        let revision = revision();
        let start = [b"(", prefix.as_bytes()].concat();
        let end = prefix_end(prefix).map_or(b"+".to_vec(), |end| [b"(", &end[..]].concat());
        let mut range = cmd("ZRANGE");
        range.arg(key).arg(start).arg(end);
        range.arg(&["BYLEX", "LIMIT", "0"]);
        range.arg(i64::try_from(limit).unwrap_or(i64::MAX));
        let entries = range.query_async(connection).await?;
        Ok(Some(Listings { entries, revision }))
    }
}
