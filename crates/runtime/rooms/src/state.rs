//! A room at one version, and its stored form.
//!
//! The stored form is the format number in two big-endian bytes, the game as MessagePack with
//! named fields, the packed receipts as a MessagePack `bin`, and then any notes as MessagePack with named fields.

use bytes::Bytes;
use croupier_game::Timestamp;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::receipt::Receipts;
use crate::trace::Cause;
use crate::{Error, Host, Request, RoomId, Store, Version};

/// A game as of one commit.
pub struct Room<G> {
    /// The commit.
    pub version: Version,
    /// The whole state, secrets included.
    pub game: G,
    pub(crate) receipts: Receipts,
    pub(crate) notes: Notes,
    pub(crate) stored: Bytes,
    /// Where the receipts begin in that.
    game_length: usize,
}

/// What the runtime keeps beside a game that has outside work to do. Most commits have none.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Notes {
    pub cause: Option<Cause>,
    /// Since when the room has had outside work, without a break.
    pub work_since: Option<Timestamp>,
    /// The tag of the commit that began that stretch of work, or that last resumed the room in it.
    pub work_tag: u64,
}

impl Notes {
    /// The notes for `version`, the commit that follows these and leaves the room as `game`.
    pub fn after<H: Host>(
        self,
        host: &H,
        game: &H::Game,
        version: Version,
        now: Timestamp,
    ) -> Self {
        match host.work_due(game) {
            // Work that is still waiting keeps its cause, whatever else happens in the room.
            Some(_) if self.work_since.is_some() => self,
            work => Self {
                cause: Cause::current(),
                work_since: work.map(|_| now),
                work_tag: work.map_or(0, |_| version.tag),
            },
        }
    }
}

pub(crate) fn encode_game<H: Host>(game: &H::Game, size_hint: usize) -> Result<Vec<u8>, Error> {
    let format = H::format(game);
    // Not even this replica could read such a room back.
    check_format(format, H::FORMAT)?;
    let mut bytes = Vec::with_capacity(size_hint);
    bytes.extend(format.to_be_bytes());
    rmp_serde::encode::write_named(&mut bytes, game).map_err(|_| Error::Damaged)?;
    Ok(bytes)
}

fn check_format(found: u16, supported: u16) -> Result<(), Error> {
    if found > supported {
        return Err(Error::NewerFormat { found, supported });
    }
    Ok(())
}

impl<G> Room<G> {
    /// Reads a room of the host `H` straight from the store, and upgrades it.
    pub async fn read<H: Host<Game = G>>(store: &dyn Store, id: &RoomId) -> Result<Self, Error>
    where
        G: DeserializeOwned,
    {
        Ok(Self::load(store, id, H::FORMAT).await?.upgraded::<H>())
    }

    /// Reads a room straight from the store, in any format up to `format`, with no upgrade.
    pub async fn load(store: &dyn Store, id: &RoomId, format: u16) -> Result<Self, Error>
    where
        G: DeserializeOwned,
    {
        let stored = store.load(id).await?.ok_or(Error::NotFound)?;
        Self::decode(format, stored.version, &stored.state)
    }

    /// The format number that this version is stored with.
    pub fn format(&self) -> u16 {
        u16::from_be_bytes([self.stored[0], self.stored[1]])
    }

    pub(crate) fn upgraded<H: Host<Game = G>>(mut self) -> Self {
        let found = self.format();
        if found < H::FORMAT {
            H::upgrade(&mut self.game, found);
        }
        self
    }

    /// Whether a request with this one's id was carried out here lately.
    pub fn remembers(&self, request: Request) -> bool {
        !matches!(self.receipts.find(request), Ok(None))
    }

    /// The stored form up to the receipts, to tell whether a step changed anything.
    pub(crate) fn encoded_game(&self) -> &[u8] {
        &self.stored[..self.game_length]
    }

    /// The room, given the output of [`encode_game`].
    pub(crate) fn seal(
        version: Version,
        game: G,
        mut bytes: Vec<u8>,
        receipts: Receipts,
        notes: Notes,
    ) -> Result<Self, Error> {
        let game_length = bytes.len();
        rmp_serde::encode::write(&mut bytes, &receipts).map_err(|_| Error::Damaged)?;
        let receipts_end = bytes.len();
        if notes != Notes::default() {
            rmp_serde::encode::write_named(&mut bytes, &notes).map_err(|_| Error::Damaged)?;
        }
        // Copied, so that the cache keeps no spare capacity.
        let stored = Bytes::copy_from_slice(&bytes);
        Ok(Self {
            version,
            game,
            receipts: receipts.shared_with(stored.slice(..receipts_end)),
            notes,
            stored,
            game_length,
        })
    }

    pub(crate) fn decode(supported: u16, version: Version, stored: &Bytes) -> Result<Self, Error>
    where
        G: DeserializeOwned,
    {
        let (format, mut rest) = stored.split_first_chunk().ok_or(Error::Damaged)?;
        check_format(u16::from_be_bytes(*format), supported)?;
        let game = rmp_serde::from_read(&mut rest).map_err(|_| Error::Damaged)?;
        Ok(Self {
            version,
            game,
            stored: stored.clone(),
            game_length: stored.len() - rest.len(),
            receipts: rmp_serde::from_read(&mut rest).map_err(|_| Error::Damaged)?,
            notes: rmp_serde::from_slice(rest).unwrap_or_default(),
        })
    }
}
