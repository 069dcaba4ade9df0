//! What a master sends unasked, on any of a link's connections.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use bytes::Bytes;
use redis::{PushInfo, PushKind, RedisResult, Value};

use super::failure::is_fatal;
use super::revisions::Revisions;
use crate::store::listeners::Listeners;

#[derive(Default)]
pub(super) struct Inbox {
    pub listeners: Arc<Listeners>,
    pub revisions: Revisions,
    messages: AtomicU64,
    closed: AtomicBool,
}

impl Inbox {
    pub fn receive(&self, push: PushInfo) {
        if push.kind == PushKind::Invalidate {
            return self.revisions.invalidate(&push.data);
        }
        match (push.kind, <[Value; 2]>::try_from(push.data)) {
            (PushKind::SMessage, Ok([Value::BulkString(channel), Value::BulkString(message)])) => {
                self.messages.fetch_add(1, Ordering::Relaxed);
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

    /// How many published messages have arrived.
    pub fn messages(&self) -> u64 {
        self.messages.load(Ordering::Relaxed)
    }

    pub fn is_closed(&self) -> bool {
        self.closed.load(Ordering::SeqCst)
    }

    /// Gives the link up, and ends its subscriptions.
    pub fn close(&self) {
        self.closed.store(true, Ordering::SeqCst);
        self.listeners.end_all();
    }

    /// Passes an answer on, and closes the link if its connection broke or missed the deadline.
    pub fn check<T>(&self, answer: RedisResult<T>) -> RedisResult<T> {
        if answer.as_ref().is_err_and(is_fatal) {
            self.close();
        }
        answer
    }
}
