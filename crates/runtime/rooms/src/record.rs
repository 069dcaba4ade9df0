//! One entry of a room's log.

use bytes::Bytes;
use croupier_game::{Audience, Timestamp};
use serde::{Deserialize, Serialize};

use crate::{Error, Version};

/// The events of one commit. Stored as a MessagePack array, so fields are only ever appended.
#[derive(Serialize, Deserialize)]
pub(crate) struct Record {
    pub version: Version,
    /// The tag of the commit before, which ties the log into a chain.
    pub parent: u64,
    pub at: Timestamp,
    pub events: Vec<(Audience, Bytes)>,
}

impl Record {
    pub fn encode(&self) -> Result<Bytes, Error> {
        let bytes = rmp_serde::to_vec(self).map_err(|_| Error::Damaged)?;
        Ok(bytes.into())
    }

    /// With whatever follows it.
    pub fn decode(mut bytes: &[u8]) -> Option<(Self, &[u8])> {
        Some((rmp_serde::from_read(&mut bytes).ok()?, bytes))
    }

    pub fn follows(&self, version: Version) -> bool {
        self.parent == version.tag && self.version.sequence.wrapping_sub(1) == version.sequence
    }
}
