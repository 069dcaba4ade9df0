//! Writes one version of a room to the store, and tells this replica's streams and timers.

use croupier_game::{Audience, Game, Timestamp};
use prometheus::IntCounter;

use crate::host::Event;
use crate::metrics::METRICS;
use crate::record::Record;
use crate::store::Commit;
use crate::trace::traced;
use crate::{Error, Host, Room, RoomId, Rooms};

/// A commit, and what to count if it goes through.
pub(crate) struct PendingCommit {
    commit: Commit,
    record: Record,
    tallies: Vec<(&'static IntCounter, u64)>,
}

impl PendingCommit {
    /// The commit that puts `room` in the place of `before`. A new room has no `before`.
    pub fn new<H: Host>(
        rooms: &Rooms<H>,
        id: &RoomId,
        before: Option<&Room<H::Game>>,
        room: &Room<H::Game>,
        events: Vec<(Audience, Event<H>)>,
        at: Timestamp,
    ) -> Result<Self, Error> {
        let host = &rooms.host;
        let tallies = events.iter().filter_map(|(_, event)| host.tally(event));
        let tallies = tallies.collect();
        let encode = |(audience, event)| (audience, host.encode(event));
        let record = Record {
            version: room.version,
            parent: before.map_or(0, |before| before.version.tag),
            at,
            events: events.into_iter().map(encode).collect(),
        };
        let over = host.is_over(&room.game).then_some(at);
        let due = [room.game.next_wake(), rooms.work_planned(room), over];
        let commit = Commit {
            expected: before.map(|before| before.version),
            version: room.version,
            state: room.stored.clone(),
            previous: before.map(|before| before.stored.clone()),
            record: record.encode()?,
            wake_at: due.into_iter().flatten().min(),
            listing: host.listing(id, &room.game),
            resumes: false,
        };
        Ok(Self {
            commit,
            record,
            tallies,
        })
    }

    /// The same commit, marked as the one that resumes an interrupted room.
    pub fn resuming(mut self) -> Self {
        self.commit.resumes = true;
        self
    }

    /// Gives `false` on a conflict.
    pub async fn write<H: Host>(self, rooms: &Rooms<H>, id: &RoomId) -> Result<bool, Error> {
        let commit = &self.commit;
        let telling = (commit.expected).and_then(|parent| rooms.feeds.promise(id, parent));
        let writing = rooms.store.commit_and_share(id, commit, telling.is_some());
        let written = traced("store commit", writing).await?;
        if let Some(telling) = telling {
            telling.finish(written.then_some(self.record));
        }
        if written {
            if let Some(feed) = rooms.feeds.get(id) {
                feed.note(commit.version, &commit.state);
            }
            rooms.timers.set(id, commit.wake_at);
            METRICS.commits.inc();
            for (counter, amount) in self.tallies {
                counter.inc_by(amount);
            }
        } else {
            METRICS.conflicts.inc();
        }
        Ok(written)
    }
}
