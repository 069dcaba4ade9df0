//! Waits until a master's writes are on its replicas or its disk.

use std::sync::atomic::{AtomicU64, Ordering};

use redis::aio::MultiplexedConnection;
use redis::{ErrorKind, RedisResult, cmd};
use tokio::sync::Mutex;
use tokio::time::timeout;

use super::dial::TIMEOUT;

/// What must hold a write before it is acknowledged.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Durability {
    pub replicas: u8,
    pub disk: bool,
}

pub(super) struct Barrier {
    durability: Durability,
    /// Its own, as WAIT blocks a connection; and the last ticket that a wait has covered.
    connection: Mutex<(MultiplexedConnection, u64)>,
    tickets: AtomicU64,
}

impl Barrier {
    pub fn new(connection: MultiplexedConnection, durability: Durability) -> Self {
        Self {
            durability,
            connection: Mutex::new((connection, 0)),
            tickets: AtomicU64::new(0),
        }
    }

    /// Returns once every write that this server has answered is as safe as was asked.
    /// Callers who arrive during one wait share the next.
    pub async fn confirm(&self, key: &str) -> RedisResult<()> {
        let durability = self.durability;
        let ticket = self.tickets.fetch_add(1, Ordering::SeqCst) + 1;
        let queued = timeout(TIMEOUT, self.connection.lock()).await;
        let late = (
            ErrorKind::Client,
            "the replicas or the disk did not confirm a write",
        );
        let (connection, covered) = &mut *queued.map_err(|_| late)?;
        if *covered < ticket {
            let latest = self.tickets.load(Ordering::SeqCst);
            // WAIT covers only what came before its own connection's last write.
            cmd("INCR").arg(key).exec_async(connection).await?;
            let limit = (durability.replicas, (TIMEOUT * 3 / 4).as_millis() as u64);
            let (on_disk, replicas): (bool, u64) = if durability.disk {
                cmd("WAITAOF")
                    .arg(1)
                    .arg(limit)
                    .query_async(connection)
                    .await?
            } else {
                (true, cmd("WAIT").arg(limit).query_async(connection).await?)
            };
            if !on_disk || replicas < durability.replicas.into() {
                return Err(late.into());
            }
            *covered = latest;
        }
        Ok(())
    }
}
