//! A link's connection for pub/sub.
//!
//! It is apart from the commands, because the client library can match the confirmations of sharded
//! pub/sub with the wrong request. That must never be a commit.

use std::sync::{Arc, Weak};

use bytes::Bytes;
use futures::stream::BoxStream;
use redis::aio::MultiplexedConnection;
use redis::{ErrorKind, RedisResult, Value, cmd};
use tokio::sync::Mutex;

use super::failure::{is_fatal, not_ready};
use super::inbox::Inbox;

pub(super) struct Subscriber {
    connection: MultiplexedConnection,
    /// Keeps a departing subscriber from cancelling a new one's subscription. Its first holder to
    /// miss the deadline closes the inbox, and those behind it then wait for nothing.
    changing: Mutex<()>,
    inbox: Arc<Inbox>,
}

impl Subscriber {
    pub fn new(connection: MultiplexedConnection, inbox: Arc<Inbox>) -> Arc<Self> {
        Arc::new(Self {
            connection,
            changing: Mutex::default(),
            inbox,
        })
    }

    pub async fn listen(self: &Arc<Self>, channel: &str) -> RedisResult<BoxStream<'static, Bytes>> {
        let runtime = tokio::runtime::Handle::current();
        // Weak, so that a stream which has ended does not keep a closed link's socket open.
        let (subscriber, name) = (Arc::downgrade(self), channel.to_owned());
        let leave = move || drop(runtime.spawn(Self::leave(subscriber.clone(), name.clone())));
        let _alone = self.changing.lock().await;
        let messages = self.inbox.listeners.add(channel.to_owned(), leave);
        // In this order, a close either ends the new stream or is seen here.
        if self.inbox.is_closed() {
            return Err(not_ready("the connection was closed"));
        }
        let mut connection = self.connection.clone();
        let answer = cmd("SSUBSCRIBE")
            .arg(channel)
            .query_async(&mut connection)
            .await;
        match self.inbox.check(answer)? {
            Value::Push { data, .. }
                if data.first() == Some(&Value::BulkString(channel.into())) =>
            {
                Ok(messages)
            }
            _ => Err((ErrorKind::Client, "a subscription was not confirmed").into()),
        }
    }

    async fn leave(subscriber: Weak<Self>, channel: String) {
        let Some(subscriber) = subscriber.upgrade() else {
            return;
        };
        let (_alone, inbox) = (subscriber.changing.lock().await, &subscriber.inbox);
        if !inbox.is_closed() && !inbox.listeners.has(&channel) {
            // The library never counts `sunsubscribe` as a reply, so PING supplies the one expected.
            let mut request = redis::pipe();
            request.cmd("SUNSUBSCRIBE").arg(channel).cmd("PING");
            let mut connection = subscriber.connection.clone();
            // If this fails, the connection or the slot is gone, and the subscription with it.
            let _ = inbox.check(connection.send_packed_commands(&request, 0, 1).await);
        }
    }

    /// Fails if the connection has gone silent, which no subscription would otherwise notice.
    pub async fn ping(&self) -> RedisResult<()> {
        let before = self.inbox.messages();
        match cmd("PING").exec_async(&mut self.connection.clone()).await {
            // The answer may only be queued behind messages, and a busy replica needs its link.
            Err(error) if is_fatal(&error) && self.inbox.messages() == before => Err(error),
            _ => Ok(()),
        }
    }
}
