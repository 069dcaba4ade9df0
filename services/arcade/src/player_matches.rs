//! The matches where one player may have a seat, kept in a room of that player's own.
//!
//! A match goes on the list before the player joins it, so that no crash leaves a seat that cannot
//! be found. The match itself is the authority, and entries that it does not bear out are pruned.

use std::time::Duration;

use croupier_game::{PlayerId, Timestamp};
use croupier_rooms::{Error, RoomId};
use serde::{Deserialize, Serialize};

pub(crate) const MAX_MATCHES: usize = 20;
const PRUNE_INTERVAL: Duration = Duration::from_secs(3_600);
/// Longer than any call takes to get from the list to the seat.
const JOINING_TIME: Duration = Duration::from_secs(60);

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct PlayerMatches {
    player: PlayerId,
    entries: Vec<Entry>,
    #[serde(rename = "weed_at")]
    prune_at: Timestamp,
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Entry {
    match_id: String,
    pub added_at: Timestamp,
}

#[derive(Clone)]
pub(crate) enum Command {
    Add(RoomId),
    Remove(RoomId),
    /// Removes these entries, unless they have been added again since.
    Prune(Vec<Entry>),
}

/// The list already has [`MAX_MATCHES`] entries.
pub(crate) struct ListFull;

impl Entry {
    fn new(id: &RoomId, added_at: Timestamp) -> Self {
        let match_id = id.to_string();
        Self { match_id, added_at }
    }

    pub fn id(&self) -> Result<RoomId, Error> {
        self.match_id.parse().map_err(|_| Error::Damaged)
    }

    /// Whether the call that added it may still be on its way to the seat.
    pub fn may_be_joining(&self, now: Timestamp) -> bool {
        now.since(self.added_at) <= JOINING_TIME
    }
}

impl PlayerMatches {
    /// The room that holds a player's list. Its id is part of the stored format.
    pub fn room_id(player: PlayerId) -> Result<RoomId, Error> {
        format!("shelf-{player}")
            .parse()
            .map_err(|_| Error::Damaged)
    }

    pub fn new(player: PlayerId, first_match: &RoomId, now: Timestamp) -> Self {
        Self {
            player,
            entries: vec![Entry::new(first_match, now)],
            prune_at: now + PRUNE_INTERVAL,
        }
    }

    pub fn player(&self) -> PlayerId {
        self.player
    }

    /// The oldest first.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn prune_at(&self) -> Timestamp {
        self.prune_at
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn apply(&mut self, command: Command, now: Timestamp) -> Result<(), ListFull> {
        let entries = &mut self.entries;
        match command {
            Command::Add(id) => {
                entries.retain(|entry| entry.match_id != id.as_str());
                if entries.len() >= MAX_MATCHES {
                    return Err(ListFull);
                }
                entries.push(Entry::new(&id, now));
            }
            Command::Remove(id) => entries.retain(|entry| entry.match_id != id.as_str()),
            Command::Prune(stale) => {
                entries.retain(|entry| !stale.contains(entry));
                self.prune_at = now + PRUNE_INTERVAL;
            }
        }
        Ok(())
    }
}
