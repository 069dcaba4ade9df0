//! A commit on its way to viewers.

use std::sync::{Arc, OnceLock};

use bytes::Bytes;
use croupier_game::{Audience, PlayerId, Timestamp};

use crate::Version;
use crate::record::Record;

/// One commit, as shared by every viewer on this replica.
pub struct Update {
    pub(crate) record: Record,
    public: OnceLock<Bytes>,
}

impl Update {
    pub(crate) fn new(record: Record) -> Arc<Self> {
        let public = OnceLock::new();
        Arc::new(Self { record, public })
    }

    pub(crate) fn decode(bytes: &[u8]) -> Option<Arc<Self>> {
        Some(Self::new(Record::decode(bytes)?.0))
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
