//! The connections to one master. A link never reconnects, so it speaks to one run of one server.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use bytes::Bytes;
use futures::stream::BoxStream;
use redis::aio::MultiplexedConnection;
use redis::{ErrorKind, InfoDict, PushInfo, PushKind, RedisResult, Value, cmd};
use tokio::sync::Mutex;

use super::dial::{Address, Dialer, TIMEOUT};
use crate::store::listeners::Listeners;

/// What must hold a write before it is acknowledged.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Durability {
    pub replicas: u8,
    pub disk: bool,
}

pub(super) struct Link {
    commands: MultiplexedConnection,
    /// Apart from the commands, because the client library can match the confirmations of sharded
    /// pub/sub with the wrong request. That must never be a commit.
    subscriptions: MultiplexedConnection,
    /// For WAIT, which blocks its connection; and the last ticket that a wait has covered.
    barrier: Option<Mutex<(MultiplexedConnection, u64)>>,
    tickets: AtomicU64,
    /// Keeps a departing subscriber from cancelling a new one's subscription.
    subscribing: Mutex<()>,
    history: parking_lot::Mutex<String>,
    state: Arc<State>,
}

#[derive(Default)]
struct State {
    listeners: Arc<Listeners>,
    broken: AtomicBool,
}

impl State {
    fn close(&self) {
        self.broken.store(true, Ordering::Relaxed);
        self.listeners.end_all();
    }

    fn receive(&self, push: PushInfo) {
        match (push.kind, <[Value; 2]>::try_from(push.data)) {
            (PushKind::SMessage, Ok([Value::BulkString(channel), Value::BulkString(message)])) => {
                let channel = String::from_utf8_lossy(&channel);
                self.listeners.deliver(&channel, &Bytes::from(message));
            }
            // Sent unasked when the channel's slot moves to another node.
            (PushKind::SUnsubscribe, Ok([Value::BulkString(channel), _])) => {
                self.listeners.end(&String::from_utf8_lossy(&channel));
            }
            (PushKind::Disconnection, _) => self.close(),
            _ => {}
        }
    }
}

impl Link {
    pub async fn open(
        dialer: &Dialer,
        address: &Address,
        durability: Durability,
    ) -> RedisResult<Self> {
        let state = Arc::<State>::default();
        let dial = || {
            let state = Arc::clone(&state);
            dialer.node(address, move |push| state.receive(push))
        };
        let commands = dial().await?;
        Ok(Self {
            subscriptions: dial().await?,
            barrier: match durability == Durability::default() {
                true => None,
                false => Some(Mutex::new((dial().await?, 0))),
            },
            commands,
            tickets: AtomicU64::new(0),
            subscribing: Mutex::default(),
            history: parking_lot::Mutex::default(),
            state,
        })
    }

    pub fn commands(&self) -> MultiplexedConnection {
        self.commands.clone()
    }

    pub fn is_broken(&self) -> bool {
        self.state.broken.load(Ordering::Relaxed)
    }

    /// Gives the link up, and ends its subscriptions.
    pub fn close(&self) {
        self.state.close();
    }

    /// Names a stretch of this master's life in which it has lost no write. It changes when the
    /// server restarts or is promoted.
    pub fn history(&self) -> String {
        self.history.lock().clone()
    }

    pub async fn info(&self, sections: &[&str]) -> RedisResult<InfoDict> {
        cmd("INFO")
            .arg(sections)
            .query_async(&mut self.commands())
            .await
    }

    /// Checks that the server is a master, and reads its [history](Self::history).
    pub async fn identify(&self) -> RedisResult<()> {
        let info = self.info(&["server", "replication"]).await?;
        let field = |name| info.get::<String>(name).unwrap_or_default();
        if field("role") != "master" {
            return Err((
                ErrorKind::Client,
                "the server is a replica, or not Redis 7 or later",
            )
                .into());
        }
        *self.history.lock() = format!("{:.12}{:.12}", field("run_id"), field("master_replid2"));
        Ok(())
    }

    /// Returns once every write that this server has answered is as safe as `durability` asks.
    /// Callers who arrive during one wait share the next.
    pub async fn confirm(&self, key: &str, durability: Durability) -> RedisResult<()> {
        let Some(barrier) = &self.barrier else {
            return Ok(());
        };
        let ticket = self.tickets.fetch_add(1, Ordering::SeqCst) + 1;
        let queued = tokio::time::timeout(TIMEOUT, barrier.lock()).await;
        let late = || {
            (
                ErrorKind::Client,
                "the replicas or the disk did not confirm a write",
            )
        };
        let (connection, covered) = &mut *queued.map_err(|_| late())?;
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
                return Err(late().into());
            }
            *covered = latest;
        }
        Ok(())
    }

    pub async fn listen(
        self: Arc<Self>,
        channel: String,
    ) -> RedisResult<BoxStream<'static, Bytes>> {
        let runtime = tokio::runtime::Handle::current();
        let (link, name) = (Arc::clone(&self), channel.clone());
        let leave = move || drop(runtime.spawn(Arc::clone(&link).stop_listening(name.clone())));
        let _alone = self.subscribing.lock().await;
        let messages = self.state.listeners.add(channel.clone(), leave);
        let mut connection = self.subscriptions.clone();
        match cmd("SSUBSCRIBE")
            .arg(&channel)
            .query_async(&mut connection)
            .await?
        {
            Value::Push { data, .. }
                if data.first() == Some(&Value::BulkString(channel.into())) =>
            {
                Ok(messages)
            }
            _ => Err((ErrorKind::Client, "a subscription was not confirmed").into()),
        }
    }

    async fn stop_listening(self: Arc<Self>, channel: String) {
        let _alone = self.subscribing.lock().await;
        if !self.is_broken() && !self.state.listeners.has(&channel) {
            // The library never counts `sunsubscribe` as a reply, so PING supplies the one expected.
            let mut request = redis::pipe();
            request.cmd("SUNSUBSCRIBE").arg(channel).cmd("PING");
            // If this fails, the connection or the slot is gone, and the subscription with it.
            let _ = self
                .subscriptions
                .clone()
                .send_packed_commands(&request, 0, 1)
                .await;
        }
    }
}
