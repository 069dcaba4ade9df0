//! The matches where one player may have a seat, kept in a room of that player's own.
//!
//! A match goes on the list before the player joins it, so that no crash leaves a seat that cannot
//! be found. The match itself is the authority, and entries that it does not bear out are pruned.

use std::sync::Arc;
use std::time::Duration;

use croupier_game::matches::{Phase, Request};
use croupier_game::{PlayerId, Timestamp};
use croupier_rooms::{ApplyError, Error, Host, RoomId, Store};
use serde::{Deserialize, Serialize};

use crate::Arcade;
use crate::error::{Refusal, RuleViolation};
use crate::host::ArcadeHost;
use crate::room::{self, Reply, Room};

pub(crate) const MAX_MATCHES: usize = 20;
const PRUNE_INTERVAL: Duration = Duration::from_secs(3_600);
/// Longer than any call takes to get from the list to the seat.
const JOINING_TIME: Duration = Duration::from_secs(60);

pub(crate) type Loaded = Arc<croupier_rooms::Room<Room>>;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct PlayerMatches {
    player: PlayerId,
    /// The oldest first.
    entries: Vec<Entry>,
    #[serde(rename = "weed_at")]
    pub prune_at: Timestamp,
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

impl Entry {
    fn new(id: &RoomId, added_at: Timestamp) -> Self {
        let match_id = id.to_string();
        Self { match_id, added_at }
    }

    fn id(&self) -> Result<RoomId, Error> {
        self.match_id.parse().map_err(|_| Error::Damaged)
    }
}

impl PlayerMatches {
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn apply(&mut self, command: Command, now: Timestamp) -> Result<Reply, Refusal> {
        let entries = &mut self.entries;
        match command {
            Command::Add(id) => {
                entries.retain(|entry| entry.match_id != id.as_str());
                if entries.len() >= MAX_MATCHES {
                    return Err(Refusal::Contest(RuleViolation::TooManyMatches));
                }
                entries.push(Entry::new(&id, now));
            }
            Command::Remove(id) => entries.retain(|entry| entry.match_id != id.as_str()),
            Command::Prune(stale) => {
                entries.retain(|entry| !stale.contains(entry));
                self.prune_at = now + PRUNE_INTERVAL;
            }
        }
        Ok(None)
    }

    /// The entries that no longer stand for a seat, or for a join in progress.
    pub async fn stale_entries(
        &self,
        store: &dyn Store,
        now: Timestamp,
    ) -> Result<Vec<Entry>, Error> {
        let mut stale = Vec::new();
        for entry in &self.entries {
            let room =
                croupier_rooms::Room::<Room>::load(store, &entry.id()?, ArcadeHost::FORMAT).await;
            let is_closed = |room: &Room| room.party().is_some_and(|p| p.phase() == Phase::Closed);
            let is_stale = match room {
                Ok(room) if sits(self.player, &room.game) => false,
                Ok(room) if is_closed(&room.game) => true,
                Ok(_) | Err(Error::NotFound) => now.since(entry.added_at) > JOINING_TIME,
                Err(failure) => return Err(failure),
            };
            stale.extend(is_stale.then(|| entry.clone()));
        }
        Ok(stale)
    }
}

fn sits(player: PlayerId, room: &Room) -> bool {
    let party = room.party().filter(|party| party.phase() != Phase::Closed);
    party.is_some_and(|party| party.seat_of(player).is_some())
}

fn list_id(player: PlayerId) -> Result<RoomId, Error> {
    format!("shelf-{player}")
        .parse()
        .map_err(|_| Error::Damaged)
}

impl Arcade {
    async fn list_of(&self, player: PlayerId) -> Result<Option<PlayerMatches>, Error> {
        let room = self.find(&list_id(player)?).await?;
        Ok(room.and_then(|room| match &room.game {
            Room::PlayerMatches(list) => Some(list.clone()),
            _ => None,
        }))
    }

    async fn edit_list(&self, player: PlayerId, edit: Command) -> Result<(), ApplyError<Refusal>> {
        let command = room::Command::PlayerMatches(edit);
        (self.rooms.apply(&list_id(player)?, None, command).await).map(drop)
    }

    /// The matches where `player` sits, the last joined first.
    pub(crate) async fn matches_of(
        &self,
        player: PlayerId,
    ) -> Result<Vec<(Entry, RoomId, Loaded)>, Error> {
        let entries = self.list_of(player).await?.map(|list| list.entries);
        let mut matches = Vec::new();
        for entry in entries.into_iter().flatten().rev() {
            let id = entry.id()?;
            let room = self
                .find(&id)
                .await?
                .filter(|room| sits(player, &room.game));
            matches.extend(room.map(|room| (entry, id, room)));
        }
        Ok(matches)
    }

    /// Notes that `player` is about to join a match, making room for it if need be.
    pub(crate) async fn add_match(
        &self,
        player: PlayerId,
        id: &RoomId,
    ) -> Result<(), ApplyError<Refusal>> {
        let add = || self.edit_list(player, Command::Add(id.clone()));
        match add().await {
            Err(ApplyError::Failed(Error::NotFound)) => {
                let now = self.rooms.now();
                let list = Room::PlayerMatches(PlayerMatches {
                    player,
                    entries: vec![Entry::new(id, now)],
                    prune_at: now + PRUNE_INTERVAL,
                });
                if self.rooms.create(&list_id(player)?, list).await? {
                    return Ok(());
                }
            }
            Err(ApplyError::Refused(_)) => self.make_room(player).await?,
            other => return other,
        }
        Box::pin(self.add_match(player, id)).await
    }

    /// Prunes the list, or else leaves the oldest match that has ended. Fails if neither helps.
    async fn make_room(&self, player: PlayerId) -> Result<(), ApplyError<Refusal>> {
        let Some(list) = self.list_of(player).await? else {
            return Ok(());
        };
        let stale = list
            .stale_entries(self.rooms.store(), self.rooms.now())
            .await?;
        if !stale.is_empty() {
            return self.edit_list(player, Command::Prune(stale)).await;
        }
        let has_ended =
            |room: &Loaded| room.game.party().is_some_and(|p| p.phase() == Phase::Ended);
        let matches = self.matches_of(player).await?;
        match matches.iter().rfind(|(.., room)| has_ended(room)) {
            Some((_, id, _)) => self.leave(player, id).await,
            None => Err(ApplyError::Refused(Refusal::Contest(
                RuleViolation::TooManyMatches,
            ))),
        }
    }

    /// Takes a match off the list if `player` has no seat there. If that fails, pruning will find out.
    pub(crate) async fn remove_unless_seated(&self, player: PlayerId, id: &RoomId) {
        // A repeated answer may be older than a seat that they have taken since.
        let room = self.find(id).await;
        if room.is_ok_and(|room| room.is_none_or(|room| !sits(player, &room.game))) {
            let _ = self.edit_list(player, Command::Remove(id.clone())).await;
        }
    }

    async fn leave(&self, player: PlayerId, id: &RoomId) -> Result<(), ApplyError<Refusal>> {
        let leave = room::Command::Party(player, Request::Leave);
        match self.rooms.apply(id, None, leave).await {
            Ok(_) | Err(ApplyError::Refused(_) | ApplyError::Failed(Error::NotFound)) => {}
            Err(failure) => return Err(failure),
        }
        self.edit_list(player, Command::Remove(id.clone())).await
    }
}
