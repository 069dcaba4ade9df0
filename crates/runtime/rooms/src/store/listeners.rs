//! Hands published messages to this process's subscribers.

use std::collections::BTreeMap;
use std::sync::Arc;

use bytes::Bytes;
use futures::StreamExt;
use futures::channel::mpsc;
use futures::stream::{self, BoxStream};
use parking_lot::Mutex;

/// A subscriber that falls this far behind loses its subscription.
const BACKLOG: usize = 1_024;

/// Its channels are not tokio's, which would take 2 kB for each room while empty.
#[derive(Default)]
pub(super) struct Listeners(Mutex<BTreeMap<String, Vec<mpsc::Sender<Bytes>>>>);

struct Subscription<F: FnMut()> {
    listeners: Arc<Listeners>,
    channel: String,
    receiver: mpsc::Receiver<Bytes>,
    on_drop: F,
}

impl Listeners {
    /// Subscribes to `channel`, and calls `on_drop` once the subscriber is gone.
    pub fn add(
        self: &Arc<Self>,
        channel: String,
        on_drop: impl FnMut() + Send + 'static,
    ) -> BoxStream<'static, Bytes> {
        let (sender, receiver) = mpsc::channel(BACKLOG);
        self.0
            .lock()
            .entry(channel.clone())
            .or_default()
            .push(sender);
        let mut subscription = Subscription {
            listeners: Arc::clone(self),
            channel,
            receiver,
            on_drop,
        };
        stream::poll_fn(move |context| {
            // Names the whole, so that the closure owns the whole and not just the receiver.
            let subscription = &mut subscription;
            subscription.receiver.poll_next_unpin(context)
        })
        .boxed()
    }

    pub fn has(&self, channel: &str) -> bool {
        self.0.lock().contains_key(channel)
    }

    pub fn deliver(&self, channel: &str, message: &Bytes) {
        if let Some(senders) = self.0.lock().get_mut(channel) {
            senders.retain_mut(|sender| sender.try_send(message.clone()).is_ok());
        }
    }

    /// Ends the streams of one channel's subscribers.
    pub fn end(&self, channel: &str) {
        self.0.lock().remove(channel);
    }

    /// Ends every subscriber's stream.
    pub fn end_all(&self) {
        self.0.lock().clear();
    }
}

impl<F: FnMut()> Drop for Subscription<F> {
    fn drop(&mut self) {
        self.receiver.close();
        let mut channels = self.listeners.0.lock();
        if let Some(senders) = channels.get_mut(&self.channel) {
            senders.retain(|sender| !sender.is_closed());
            if senders.is_empty() {
                channels.remove(&self.channel);
            }
        }
        drop(channels);
        (self.on_drop)();
    }
}
