//! What can go wrong around a game.

use crate::store::StoreError;

/// A room could not be read or written.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The store answered, and has no such room.
    #[error("there is no such room")]
    NotFound,
    /// Too many commands are waiting for this room, or racing for it. Try again.
    #[error("the room is too busy")]
    Busy,
    /// The request id has been used for another request.
    #[error("this request id was already used for a different request")]
    RequestIdReused,
    /// The store failed. A write may still have happened.
    #[error(transparent)]
    Store(#[from] StoreError),
    /// The state was written by a later release.
    #[error("the room is stored in format {found}, and this release reads up to {supported}")]
    NewerFormat {
        /// The stored format.
        found: u16,
        /// This release's format.
        supported: u16,
    },
    /// The state cannot be encoded or decoded. The cause is left out, as it may quote secrets.
    #[error("the room's stored state is damaged")]
    Damaged,
}

/// A command was not carried out.
#[derive(Debug, thiserror::Error)]
pub enum ApplyError<R> {
    /// The game, at its latest version, said no.
    #[error("{0}")]
    Refused(R),
    /// The game was not reached, or its answer may not have been stored.
    #[error(transparent)]
    Failed(#[from] Error),
}
