//! One subscription per room and replica, shared by all of the room's viewers there.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use bytes::Bytes;
use croupier_game::{Audience, PlayerId, Timestamp};
use futures::StreamExt;
use parking_lot::Mutex;
use tokio::sync::broadcast;
use tokio::time::{interval, sleep};

use crate::record::Record;
use crate::store::Topic;
use crate::{RoomId, Store, Version};

/// How far a viewer may fall behind before it has to catch up from the log.
const BACKLOG: usize = 32;
/// Pub/sub may drop the last message before a lull; this bounds how long that goes unnoticed.
const HEAD_CHECK_INTERVAL: Duration = Duration::from_secs(5);
const RESUBSCRIBE_DELAY: Duration = Duration::from_millis(200);

/// One commit, as shared by every viewer on this replica.
pub struct Update {
    pub(crate) record: Record,
    public: OnceLock<Bytes>,
}

impl Update {
    pub(crate) fn decode(bytes: &[u8]) -> Option<Arc<Self>> {
        Some(Arc::new(Self {
            record: Record::decode(bytes)?,
            public: OnceLock::new(),
        }))
    }

    /// The cursor just after this commit.
    pub fn version(&self) -> Version {
        self.record.version
    }

    /// When it happened.
    pub fn at(&self) -> Timestamp {
        self.record.at
    }

    /// The encoded events that `viewer` may see, in order.
    pub fn events(&self, viewer: Option<PlayerId>) -> impl Iterator<Item = &Bytes> {
        let events = self.record.events.iter();
        events.filter_map(move |(audience, event)| audience.includes(viewer).then_some(event))
    }

    /// The message for `viewer`, or `None` if there is nothing for them to see.
    ///
    /// `frame` builds the message for the viewer that it is given. It runs once for all those who
    /// have no private event here, so it must depend on nothing else about them.
    pub fn message(
        &self,
        viewer: Option<PlayerId>,
        frame: impl FnOnce(Option<PlayerId>) -> Bytes,
    ) -> Option<Bytes> {
        self.events(viewer).next()?;
        let mut audiences = self.record.events.iter().map(|(audience, _)| *audience);
        if audiences.any(|audience| audience != Audience::Everyone && audience.includes(viewer)) {
            Some(frame(viewer))
        } else {
            Some(self.public.get_or_init(|| frame(None)).clone())
        }
    }
}

#[derive(Clone)]
pub(crate) enum Signal {
    Commit(Arc<Update>),
    /// The store's latest version, for viewers to compare with their own.
    Head(Option<Version>),
    /// Every viewer is to start again from a snapshot.
    Reset,
}

#[derive(Clone)]
pub(crate) struct Feeds {
    store: Arc<dyn Store>,
    open: Arc<Mutex<HashMap<RoomId, broadcast::Sender<Signal>>>>,
}

impl Feeds {
    pub fn new(store: Arc<dyn Store>) -> Self {
        let open = Arc::default();
        Self { store, open }
    }

    /// Every later commit of the room is either received, or revealed by a later [`Signal::Head`].
    pub fn join(&self, id: &RoomId) -> broadcast::Receiver<Signal> {
        let mut open = self.open.lock();
        if let Some(sender) = open.get(id) {
            return sender.subscribe();
        }
        let (sender, receiver) = broadcast::channel(BACKLOG);
        open.insert(id.clone(), sender.clone());
        tokio::spawn(self.clone().serve(id.clone(), sender));
        receiver
    }

    pub fn reset(&self, id: &RoomId) {
        if let Some(sender) = self.open.lock().get(id) {
            let _nobody_may_be_left = sender.send(Signal::Reset);
        }
    }

    async fn serve(self, id: RoomId, sender: broadcast::Sender<Signal>) {
        let abandoned = async {
            loop {
                sender.closed().await;
                let mut open = self.open.lock();
                if sender.receiver_count() == 0 {
                    open.remove(&id);
                    break;
                }
            }
        };
        let relay = async {
            loop {
                self.relay(&id, &sender).await;
                sleep(RESUBSCRIBE_DELAY).await;
            }
        };
        tokio::select! {
            biased;
            () = abandoned => {}
            () = relay => {}
        }
    }

    /// Returns when the subscription cannot be trusted any more.
    async fn relay(&self, id: &RoomId, sender: &broadcast::Sender<Signal>) -> Option<()> {
        let Ok(mut messages) = self.store.subscribe(&Topic::Room(id.clone())).await else {
            // The store may refuse only subscriptions, and viewers can then follow its log.
            let head = self.store.head(id).await.ok()?;
            return sender.send(Signal::Head(head)).ok().map(drop);
        };
        let mut checks = interval(HEAD_CHECK_INTERVAL);
        loop {
            let signal = tokio::select! {
                biased;
                // A removed room publishes an empty message, which ends this and so reveals it.
                message = messages.next() => Signal::Commit(Update::decode(&message?)?),
                _ = checks.tick() => Signal::Head(self.store.head(id).await.ok()?),
            };
            checks.reset();
            sender.send(signal).ok()?;
        }
    }
}
