//! Where tournaments are kept.

mod sql;
mod sql_rows;

use croupier_game::{PlayerId, Timestamp};
use croupier_holdem::table::HandRecord;
use croupier_rooms::RoomId;
use tonic::Status;

pub use self::sql::SqlStorage;
use super::{Head, Payment, Update};

/// What a reader has missed.
pub enum Found {
    /// Nothing.
    Same,
    /// The rows that have changed since its version.
    Changed(Update),
    /// Everything: it knew no version, or one that the storage has not reached.
    Whole(Box<Head>, Update),
}

/// A way to find a tournament other than by its id.
#[derive(Clone, Copy)]
pub enum Lookup<'a> {
    /// By what [made](Storage::create) it.
    Origin(&'a str),
    /// By its invite code.
    InviteCode(&'a str),
}

/// Some of the tournaments, in order of [`Head::sort_key`] unless said otherwise.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum List {
    /// Those with no invite code. Those that [nobody used](Head::is_unused) are in no list.
    Lobby { ended: bool },
    /// Every one. While it needs waking, it does not count as ended.
    All { ended: bool },
    /// Those that a player hosts or has entered, the latest made first.
    Of { player: PlayerId, live_only: bool },
    /// Those that a player hosts, and that have not ended.
    HostedBy(PlayerId),
    /// Those that have an [open series](Head::open_series).
    OpenInSeries,
}

/// Where a tournament sorts in a [`List`]: by a number, and then by its id.
pub type Position = (i64, String);

/// The right to change one tournament. Dropping it changes nothing.
#[tonic::async_trait]
pub trait Lock: Send {
    /// Stores the head's status and the rows of `update` under its version, all or none. With them
    /// it archives `hands`, so that none can count and then be lost with its room. It also stores
    /// `next`, the new tournament of a series, unless that series has one open.
    async fn commit(
        self: Box<Self>,
        head: &Head,
        update: &Update,
        hands: &[(RoomId, HandRecord)],
        next: Option<Head>,
    ) -> Result<(), Status>;
}

/// Keeps tournaments. The service uses [`SqlStorage`], and the simulation a stand-in.
#[tonic::async_trait]
pub trait Storage: Send + Sync {
    /// Stores a new tournament. Gives `false`, and stores nothing, if another has the same id, invite
    /// code, open series or `origin`.
    async fn create(&self, head: &Head, origin: Option<&str>) -> Result<bool, Status>;

    /// The id of the tournament that `lookup` leads to.
    async fn find(&self, lookup: Lookup<'_>) -> Result<Option<RoomId>, Status>;

    /// What has changed since the version `known`, as of one moment, if there is such a tournament.
    async fn read(&self, id: &RoomId, known: Option<u64>) -> Result<Option<Found>, Status>;

    /// The same, once nobody else may change the tournament.
    async fn lock(
        &self,
        id: &RoomId,
        known: Option<u64>,
    ) -> Result<Option<(Found, Box<dyn Lock>)>, Status>;

    /// Up to `limit` of a list, from just after a position.
    async fn list(
        &self,
        list: List,
        after: Option<Position>,
        limit: usize,
    ) -> Result<Vec<(Position, Head)>, Status>;

    /// Those whose [time to wake](Head::wake_at) has come by `time`, the longest overdue first. With
    /// no time, all that have not ended.
    async fn due(&self, time: Option<Timestamp>) -> Result<Vec<RoomId>, Status>;

    /// The tournaments in which a player has a payment that is not closed.
    async fn open_for(&self, player: PlayerId) -> Result<Vec<RoomId>, Status>;

    /// A player's payments that got them into any of these tournaments.
    async fn payments_of(
        &self,
        player: PlayerId,
        tournaments: &[RoomId],
    ) -> Result<Vec<(RoomId, Payment)>, Status>;

    /// Gives a player's closed payments their new name, and changes no version.
    async fn rename(&self, player: PlayerId, name: &str) -> Result<(), Status>;

    /// Deletes the tournaments that nobody used, and that were due to start before `cutoff`.
    async fn prune(&self, cutoff: Timestamp) -> Result<(), Status>;
}
