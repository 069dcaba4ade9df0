//! One subscription per room and replica, shared by all of the room's viewers there.
//!
//! A replica tells its viewers of its own commits as soon as the store has them, and of the others
//! when it hears them published. What it hears also gives it the room's new state.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use futures::StreamExt;
use parking_lot::Mutex;
use tokio::sync::{Notify, broadcast};
use tokio::time::{Instant, sleep};

use crate::record::Record;
use crate::store::{Topic, postscript};
use crate::timers::Timers;
use crate::{RoomId, Store, Update, Version};

/// How far a viewer may fall behind before it has to catch up from the log.
const BACKLOG: usize = 32;
/// How many commits a published message may lag behind this replica's own word of it.
const REMEMBERED_VERSIONS: usize = 8;
/// Pub/sub may drop the last message before a lull; this bounds how long that goes unnoticed.
const HEAD_CHECK_INTERVAL: Duration = Duration::from_secs(5);
const RESUBSCRIBE_DELAY: Duration = Duration::from_millis(200);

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
    timers: Arc<Timers>,
    open: Arc<Mutex<HashMap<RoomId, Arc<Feed>>>>,
}

pub(crate) struct Feed {
    sender: broadcast::Sender<Signal>,
    known: Mutex<Known>,
    /// Told when a commit may have gone through that nobody will publish.
    doubt: Notify,
}

/// What is known of a room since its subscription began.
#[derive(Default)]
struct Known {
    /// What viewers were last told of, the latest at the back. Empty while there is no subscription.
    told: VecDeque<Version>,
    told_at: Option<Instant>,
    state: Option<(Version, Bytes)>,
}

/// What a replica has heard of a room, which may itself be out of date.
pub(crate) enum Heard {
    NothingNewer,
    /// There is a later version, whose state it does not have.
    Moved,
    State(Version, Bytes),
}

/// A promise to tell this replica's viewers of a commit. If it is dropped, they check the store.
pub(crate) struct Telling {
    feed: Option<Arc<Feed>>,
    /// Keeps the subscription, which the store takes to be this replica's.
    _subscribed: broadcast::Receiver<Signal>,
}

impl Feeds {
    pub fn new(store: Arc<dyn Store>, timers: Arc<Timers>) -> Self {
        Self {
            store,
            timers,
            open: Arc::default(),
        }
    }

    /// The room's feed, if it has viewers on this replica.
    pub fn get(&self, id: &RoomId) -> Option<Arc<Feed>> {
        self.open.lock().get(id).cloned()
    }

    /// Every later commit of the room is either received, or revealed by a later [`Signal::Head`].
    pub fn join(&self, id: &RoomId) -> broadcast::Receiver<Signal> {
        let mut open = self.open.lock();
        if let Some(feed) = open.get(id) {
            return feed.sender.subscribe();
        }
        let (sender, receiver) = broadcast::channel(BACKLOG);
        let feed = Arc::new(Feed {
            sender,
            known: Mutex::default(),
            doubt: Notify::new(),
        });
        open.insert(id.clone(), Arc::clone(&feed));
        tokio::spawn(self.clone().serve(id.clone(), feed));
        receiver
    }

    pub fn reset(&self, id: &RoomId) {
        if let Some(feed) = self.get(id) {
            feed.send(Signal::Reset);
        }
    }

    /// Takes on telling viewers of the commit after `parent`, if they have been told of that one.
    pub fn promise(&self, id: &RoomId, parent: Version) -> Option<Telling> {
        let open = self.open.lock();
        let feed = open.get(id)?;
        (feed.known.lock().told.back() == Some(&parent)).then(|| Telling {
            feed: Some(Arc::clone(feed)),
            _subscribed: feed.sender.subscribe(),
        })
    }

    async fn serve(self, id: RoomId, feed: Arc<Feed>) {
        let abandoned = async {
            loop {
                feed.sender.closed().await;
                let mut open = self.open.lock();
                if feed.sender.receiver_count() == 0 {
                    open.remove(&id);
                    break;
                }
            }
        };
        let relay = async {
            loop {
                self.relay(&id, &feed).await;
                *feed.known.lock() = Known::default();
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
    async fn relay(&self, id: &RoomId, feed: &Feed) -> Option<()> {
        let head = || Box::pin(self.store.head(id));
        let Ok(mut messages) = self.store.subscribe(&Topic::Room(id.clone())).await else {
            // The store may refuse only subscriptions, and viewers can then follow its log.
            feed.send(Signal::Head(head().await.ok()?));
            return None;
        };
        let mut lull = std::pin::pin!(sleep(Duration::ZERO));
        loop {
            tokio::select! {
                biased;
                message = messages.next() => {
                    // A removed room publishes an empty message, which ends this and so reveals it.
                    let message = message?;
                    let (record, postscript) = Record::decode(&message)?;
                    // The replica that made a later commit has taken the room's timer on.
                    feed.hear(record, postscript, || self.timers.set(id, None));
                }
                () = feed.doubt.notified() => feed.tell_head(head().await.ok()?),
                () = &mut lull => {
                    let told_at = feed.known.lock().told_at;
                    let due = told_at.map(|at| at + HEAD_CHECK_INTERVAL);
                    let due = due.filter(|due| *due > Instant::now());
                    if due.is_none() {
                        feed.tell_head(head().await.ok()?);
                    }
                    lull.as_mut().reset(due.unwrap_or(Instant::now() + HEAD_CHECK_INTERVAL));
                }
            }
        }
    }
}

impl Feed {
    /// Notes the state that this replica has just read or written, which later patches build on.
    pub fn note(&self, version: Version, state: &Bytes) {
        let held = &mut self.known.lock().state;
        if (held.as_ref()).is_none_or(|(held, _)| held.sequence <= version.sequence) {
            *held = Some((version, state.clone()));
        }
    }

    /// Any news since `cached`.
    pub fn since(&self, cached: Option<Version>) -> Heard {
        let known = self.known.lock();
        let is_newer = |told: &&Version| cached.is_none_or(|it| it.sequence < told.sequence);
        match (known.told.back().filter(is_newer), &known.state) {
            (None, _) => Heard::NothingNewer,
            (Some(head), Some((version, state))) if version.sequence >= head.sequence => {
                Heard::State(*version, state.clone())
            }
            (Some(_), _) => Heard::Moved,
        }
    }

    /// Takes in a published commit. If it is later than any that this replica has [noted](Self::note),
    /// `if_later` runs before another can be noted.
    fn hear(&self, record: Record, postscript: &[u8], if_later: impl FnOnce()) {
        let mut known = self.known.lock();
        let (version, held) = (record.version, known.state.as_ref());
        // This replica's own commit can be heard before the store's answer to it has been read.
        let is_later = held.is_some_and(|(held, _)| held.sequence < version.sequence);
        if is_later || held.is_none() {
            let before = held.filter(|(held, _)| record.follows(*held));
            if let Some(state) = postscript::state(postscript, before.map(|(_, state)| state)) {
                known.state = Some((version, state));
            }
        }
        self.tell(&mut known, record);
        if is_later {
            if_later();
        }
    }

    fn tell(&self, known: &mut Known, record: Record) {
        if !known.told.contains(&record.version) {
            known.remember(record.version);
            self.send(Signal::Commit(Update::new(record)));
        }
    }

    fn tell_head(&self, head: Option<Version>) {
        let mut known = self.known.lock();
        match head {
            Some(head) if known.told.back() == Some(&head) => known.told_at = Some(Instant::now()),
            Some(head) => known.remember(head),
            None => *known = Known::default(),
        }
        self.send(Signal::Head(head));
    }

    fn send(&self, signal: Signal) {
        let _nobody_may_be_left = self.sender.send(signal);
    }
}

impl Known {
    fn remember(&mut self, version: Version) {
        if self.told.len() == REMEMBERED_VERSIONS {
            self.told.pop_front();
        }
        self.told.push_back(version);
        self.told_at = Some(Instant::now());
    }
}

impl Telling {
    /// Ends the promise, with the commit's record if the store took it.
    pub fn finish(mut self, committed: Option<Record>) {
        let (Some(feed), Some(record)) = (self.feed.take(), committed) else {
            return;
        };
        let mut known = feed.known.lock();
        match known.told.back() {
            Some(head) if record.follows(*head) => feed.tell(&mut known, record),
            _ if known.told.contains(&record.version) => {}
            // The subscription has started again since the promise.
            _ => feed.doubt.notify_one(),
        }
    }
}

impl Drop for Telling {
    fn drop(&mut self) {
        if let Some(feed) = &self.feed {
            feed.doubt.notify_one();
        }
    }
}
