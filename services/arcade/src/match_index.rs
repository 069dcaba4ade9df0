//! Finds a player's matches, and keeps their [`PlayerMatches`] in step with their seats.

use std::sync::Arc;

use croupier_game::PlayerId;
use croupier_game::matches::{Phase, Request};
use croupier_hosting::PlayerChange;
use croupier_rooms::{ApplyError, Error, RoomId, Rooms};
use futures::future::join_all;

use crate::error::{Refusal, RuleViolation};
use crate::host::ArcadeHost;
use crate::player_matches::{Command, Entry, PlayerMatches};
use crate::room::{self, Room};

pub(crate) type Loaded = Arc<croupier_rooms::Room<Room>>;
type Seat = (Entry, RoomId, Loaded);
type Outcome = Result<(), ApplyError<Refusal>>;

/// A room's latest version, if there is such a room.
pub(crate) async fn find(rooms: &Rooms<ArcadeHost>, id: &RoomId) -> Result<Option<Loaded>, Error> {
    match rooms.read(id).await {
        Err(Error::NotFound) => Ok(None),
        other => other.map(Some),
    }
}

#[derive(Clone)]
pub(crate) struct MatchIndex {
    rooms: Arc<Rooms<ArcadeHost>>,
}

impl MatchIndex {
    pub fn new(rooms: Arc<Rooms<ArcadeHost>>) -> Self {
        Self { rooms }
    }

    /// The matches where `player` sits, the last joined first, less any that cannot be reached.
    pub async fn matches_of(&self, player: PlayerId) -> Result<Vec<Seat>, Error> {
        let found = self.look_up(player).await?.into_iter();
        found
            .filter(|found| !matches!(found, Err(Error::Store(_))))
            .collect()
    }

    /// The same, with an error for each match that cannot be read.
    async fn look_up(&self, player: PlayerId) -> Result<Vec<Result<Seat, Error>>, Error> {
        let Some(list) = self.list_of(player).await? else {
            return Ok(Vec::new());
        };
        let seat = async |entry: &Entry| {
            let id = entry.id()?;
            let room = find(&self.rooms, &id).await?;
            let room = room.filter(|room| room.game.seats(player));
            Ok(room.map(|room| (entry.clone(), id, room)))
        };
        let found = join_all(list.entries().iter().rev().map(seat)).await;
        Ok(found.into_iter().filter_map(Result::transpose).collect())
    }

    /// Notes that `player` is about to join a match, making room for it if need be.
    pub async fn add(&self, player: PlayerId, id: &RoomId) -> Outcome {
        loop {
            match self.edit_list(player, Command::Add(id.clone())).await {
                Err(ApplyError::Failed(Error::NotFound)) => {
                    let list =
                        Room::PlayerMatches(PlayerMatches::new(player, id, self.rooms.now()));
                    if self
                        .rooms
                        .create(&PlayerMatches::room_id(player)?, list)
                        .await?
                    {
                        return Ok(());
                    }
                }
                Err(ApplyError::Refused(_)) => self.make_room(player).await?,
                other => return other,
            }
        }
    }

    /// Takes a match off the list if `player` has no seat there. If that fails, pruning will find out.
    pub async fn remove_unless_seated(&self, player: PlayerId, id: &RoomId) {
        // A repeated answer may be older than a seat that they have taken since.
        let room = find(&self.rooms, id).await;
        if room.is_ok_and(|room| room.is_none_or(|room| !room.game.seats(player))) {
            let _ = self.edit_list(player, Command::Remove(id.clone())).await;
        }
    }

    /// Gives each of a player's seats their name, and gives the seats up if the account has closed.
    pub async fn update_seats(&self, change: PlayerChange) -> Result<(), Error> {
        let mut found = self.look_up(change.player).await?;
        // A match that cannot be reached must not keep the others waiting.
        found.sort_by_key(Result::is_err);
        for seat in found {
            let (_, id, _) = seat?;
            // A deleted account has no name, and its opponent should still see whom they beat.
            if !change.name.is_empty() {
                let rename = room::Command::Rename(change.player, change.name.clone());
                unless_moot(self.rooms.apply(&id, None, rename).await)?;
            }
            if change.is_closed {
                self.leave(change.player, &id).await?;
            }
        }
        Ok(())
    }

    /// Prunes the list, or else leaves the oldest match that has ended. Fails if neither helps.
    async fn make_room(&self, player: PlayerId) -> Outcome {
        let Some(list) = self.list_of(player).await? else {
            return Ok(());
        };
        let stale = self
            .rooms
            .host()
            .stale_entries(&list, self.rooms.now())
            .await?;
        if !stale.is_empty() {
            return self.edit_list(player, Command::Prune(stale)).await;
        }
        let has_ended =
            |room: &Loaded| room.game.party().is_some_and(|p| p.phase() == Phase::Ended);
        let matches = self.matches_of(player).await?;
        match matches.iter().rfind(|(.., room)| has_ended(room)) {
            Some((_, id, _)) => Ok(self.leave(player, id).await?),
            None => Err(ApplyError::Refused(Refusal::Contest(
                RuleViolation::TooManyMatches,
            ))),
        }
    }

    async fn leave(&self, player: PlayerId, id: &RoomId) -> Result<(), Error> {
        let leave = room::Command::Party(player, Request::Leave);
        unless_moot(self.rooms.apply(id, None, leave).await)?;
        unless_moot(self.edit_list(player, Command::Remove(id.clone())).await)
    }

    async fn list_of(&self, player: PlayerId) -> Result<Option<PlayerMatches>, Error> {
        let room = find(&self.rooms, &PlayerMatches::room_id(player)?).await?;
        Ok(room.and_then(|room| match &room.game {
            Room::PlayerMatches(list) => Some(list.clone()),
            _ => None,
        }))
    }

    async fn edit_list(&self, player: PlayerId, edit: Command) -> Outcome {
        let (id, command) = (
            PlayerMatches::room_id(player)?,
            room::Command::PlayerMatches(edit),
        );
        self.rooms.apply(&id, None, command).await.map(drop)
    }
}

/// A refusal, or a room that has gone, means that there was nothing left to do.
fn unless_moot<T>(outcome: Result<T, ApplyError<Refusal>>) -> Result<(), Error> {
    match outcome {
        Ok(_) | Err(ApplyError::Refused(_) | ApplyError::Failed(Error::NotFound)) => Ok(()),
        Err(ApplyError::Failed(failure)) => Err(failure),
    }
}
