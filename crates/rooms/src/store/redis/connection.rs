//! One multiplexed connection for commands and subscriptions, made again when it breaks.

use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use redis::aio::MultiplexedConnection;
use redis::{
    AsyncConnectionConfig, Client, IntoConnectionInfo, ProtocolVersion, PushInfo, PushKind,
    RedisResult, Value,
};
use tokio::sync::Mutex;

use crate::store::listeners::Listeners;

const TIMEOUT: Duration = Duration::from_secs(2);

pub(super) struct Connector {
    client: Client,
    current: parking_lot::Mutex<Option<Link>>,
    connecting: Mutex<()>,
}

/// A connection, and the subscribers that depend on it.
#[derive(Clone)]
pub(super) struct Link {
    pub connection: MultiplexedConnection,
    pub listeners: Arc<Listeners>,
}

fn dispatch(listeners: &Listeners, push: PushInfo) {
    match (push.kind, <[Value; 2]>::try_from(push.data)) {
        (PushKind::SMessage, Ok([Value::BulkString(channel), Value::BulkString(message)])) => {
            listeners.deliver(&String::from_utf8_lossy(&channel), &Bytes::from(message));
        }
        (PushKind::Disconnection, _) => listeners.end_all(),
        _ => {}
    }
}

impl Connector {
    pub fn new(url: &str) -> RedisResult<Self> {
        // Only RESP3 can mix subscriptions with commands.
        let info = url.into_connection_info()?;
        let settings = info
            .redis_settings()
            .clone()
            .set_protocol(ProtocolVersion::RESP3);
        let tcp = info.tcp_settings().clone().set_nodelay(true);
        Ok(Self {
            client: Client::open(info.set_redis_settings(settings).set_tcp_settings(tcp))?,
            current: parking_lot::Mutex::default(),
            connecting: Mutex::default(),
        })
    }

    /// Runs `call` once. After a failure the next call gets a new connection.
    pub async fn with<T, F>(&self, call: impl FnOnce(Link) -> F) -> RedisResult<T>
    where
        F: Future<Output = RedisResult<T>>,
    {
        let link = self.link().await?;
        let listeners = Arc::clone(&link.listeners);
        let result = call(link).await;
        if let Err(error) = &result
            && (error.is_io_error() || error.is_unrecoverable_error())
        {
            self.current
                .lock()
                .take_if(|link| Arc::ptr_eq(&link.listeners, &listeners));
            listeners.end_all();
        }
        result
    }

    async fn link(&self) -> RedisResult<Link> {
        if let Some(link) = self.current.lock().clone() {
            return Ok(link);
        }
        // The timeout covers the queue too, or callers would wait out each other's attempts.
        let connect = tokio::time::timeout(TIMEOUT, Box::pin(self.connect()));
        connect.await.map_err(std::io::Error::from)?
    }

    async fn connect(&self) -> RedisResult<Link> {
        let _alone = self.connecting.lock().await;
        if let Some(link) = self.current.lock().clone() {
            return Ok(link);
        }
        let listeners = Arc::<Listeners>::default();
        let receivers = Arc::clone(&listeners);
        let config = AsyncConnectionConfig::new()
            .set_response_timeout(Some(TIMEOUT))
            .set_push_sender(move |push| {
                dispatch(&receivers, push);
                Ok::<(), ()>(())
            });
        let connection = self
            .client
            .get_multiplexed_async_connection_with_config(&config)
            .await?;
        let link = Link {
            connection,
            listeners,
        };
        *self.current.lock() = Some(link.clone());
        Ok(link)
    }
}
