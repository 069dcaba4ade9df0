//! Getting players into matches: by opening one, by naming one, or by queueing.

use croupier_api::arcade::v1::{CreateMatchRequest, QuickMatchRequest};
use croupier_game::matches::{Request, Setup};
use croupier_hosting::{Call, Mutation, invite, new_room_id};
use croupier_rooms::{ApplyError, Error, RoomId};
use croupier_server::error;
use croupier_server::fair::{Claimant, Priority};
use tonic::Status;

use crate::catalog::Definition;
use crate::error::{Refusal, apply_status, game_not_found, room_status};
use crate::match_index::{Loaded, find};
use crate::room::{Command, Room};
use crate::service::Arcade;
use crate::ticket::Ticket;
use crate::{directory, wire};

/// Each failed attempt means that someone else was seated, so this many means real overload.
const MAX_QUEUE_ATTEMPTS: usize = 32;
/// How many waiting matches one attempt tries.
const QUEUE_BATCH: usize = 4;

type Joined = Result<(), ApplyError<Refusal>>;

impl Arcade {
    pub(crate) fn game(&self, id: &str) -> Result<&Definition, Status> {
        self.catalog.get(id).ok_or_else(game_not_found)
    }

    /// As [`Self::check_open`], unless the call repeats one that the match has carried out.
    pub(crate) async fn check_open_or_repeat(
        &self,
        call: &Call<impl Mutation>,
        id: &RoomId,
    ) -> Result<(), Status> {
        let Err(refusal) = self.check_open().await else {
            return Ok(());
        };
        let room = find(&self.rooms, id).await.map_err(room_status)?;
        match room.zip(call.identity()?) {
            Some((room, identity)) if room.remembers(identity) => Ok(()),
            _ => Err(refusal),
        }
    }

    /// Seats the caller. The outer error is a bad request, and the inner one the match's answer.
    pub(crate) async fn join(
        &self,
        call: &Call<impl Mutation>,
        id: &RoomId,
        invite_code: Option<String>,
    ) -> Result<Joined, Status> {
        let (player, identity) = (call.caller.player, call.identity()?);
        // Making room on a full list of matches gives up an old seat, which a refused call must not do.
        let room = find(&self.rooms, id).await.map_err(room_status)?;
        let is_repeat = room
            .as_ref()
            .zip(identity)
            .is_some_and(|(room, identity)| room.remembers(identity));
        let joined = match room.as_ref().and_then(|room| room.game.party()) {
            None => Err(ApplyError::Failed(Error::NotFound)),
            Some(party) => match party.door(player, invite_code.as_deref()) {
                Err(refusal) if !is_repeat => Err(ApplyError::Refused(refusal)),
                _ => {
                    if !is_repeat {
                        self.check_open().await?;
                    }
                    self.index.add(player, id).await.map_err(apply_status)?;
                    let name = call.caller.name.to_string();
                    let join = Command::Party(player, Request::Join { name, invite_code });
                    self.rooms.apply(id, identity, join).await.map(drop)
                }
            },
        };
        if is_turned_away(&joined) {
            self.index.remove_unless_seated(player, id).await;
        }
        Ok(joined)
    }

    /// The match is stored empty and then joined, so that it remembers the request like any other.
    pub(crate) async fn create(&self, call: &Call<CreateMatchRequest>) -> Result<RoomId, Status> {
        let (player, request) = (call.caller.player, &call.message);
        let game = self.game(&request.game_id)?;
        let mut setup = wire::setup(game, request)?;
        let is_playing = setup.computers.len() < game.players;
        let id = new_room_id(&self.rooms, player, &request.request_id)?;
        if find(&self.rooms, &id).await.map_err(room_status)?.is_none() {
            self.check_open().await?;
            self.openings.check(&player)?;
            if is_playing {
                // Before the match is stored, so that TOO_MANY_MATCHES leaves none behind.
                self.index.add(player, &id).await.map_err(apply_status)?;
            } else {
                self.exhibitions.check(&player)?;
            }
            let invitation = || (player, invite::new_code(self.rooms.random()));
            setup.invitation = request.invite_only.then(invitation);
            let room = Room::open(game, setup, self.rooms.now());
            self.rooms.create(&id, room).await.map_err(room_status)?;
        }
        let joined = if is_playing {
            self.join(call, &id, None).await?
        } else {
            self.check_open_or_repeat(call, &id).await?;
            let spectate = Command::Party(player, Request::Spectate);
            (self.rooms.apply(&id, call.identity()?, spectate).await).map(drop)
        };
        match joined {
            Ok(()) | Err(ApplyError::Refused(Refusal::AlreadySeated(_))) => Ok(id),
            Err(failure) => Err(apply_status(failure)),
        }
    }

    pub(crate) async fn queue(&self, call: &Call<QuickMatchRequest>) -> Result<RoomId, Status> {
        let (player, identity) = (call.caller.player, call.identity()?);
        let game = self.game(&call.message.game_id)?;
        let _turn = self
            .queues
            .get(&game.id)
            .ok_or_else(game_not_found)?
            .turn(Claimant::Player(player), Priority::Ordinary)
            .await;
        for (_, id, room) in self.index.matches_of(player).await.map_err(room_status)? {
            let is_waiting = (room.game.as_match())
                .is_some_and(|(its, party)| its.id == game.id && directory::is_queueing(party));
            if is_waiting || identity.is_some_and(|identity| room.remembers(identity)) {
                self.try_join(call, &id).await?;
                return Ok(id);
            }
        }
        self.check_open().await?;
        self.openings.check(&player)?;

        let (section, mut spent) = (directory::queue_section(&game.id), None);
        for _ in 0..MAX_QUEUE_ATTEMPTS {
            let waiting = directory::waiting(self.rooms.store(), &section, QUEUE_BATCH).await;
            for id in waiting
                .iter()
                .filter_map(|(_, row)| row.match_id.parse().ok())
            {
                if self.try_join(call, &id).await? {
                    return Ok(id);
                }
            }
            let number = self.take_ticket(game, spent).await.map_err(apply_status)?;
            let id = RoomId::from_bits(number);
            let found = find(&self.rooms, &id).await.map_err(room_status)?;
            if found.is_none() {
                self.index.add(player, &id).await.map_err(apply_status)?;
                let room = Room::open(game, Setup::default(), self.rooms.now());
                self.rooms.create(&id, room).await.map_err(room_status)?;
            }
            // A full match may be the caller's own last one, which is not what they ask for.
            let has_room = |room: Loaded| room.game.party().is_some_and(|p| p.free_seats() > 0);
            if found.is_none_or(has_room) && self.try_join(call, &id).await? {
                return Ok(id);
            }
            spent = Some(number);
        }
        Err(error::overloaded())
    }

    /// Whether the caller now has a seat there.
    async fn try_join(&self, call: &Call<QuickMatchRequest>, id: &RoomId) -> Result<bool, Status> {
        match self.join(call, id, None).await? {
            Ok(()) | Err(ApplyError::Refused(Refusal::AlreadySeated(_))) => Ok(true),
            joined if is_turned_away(&joined) => Ok(false),
            Err(failure) => Err(apply_status(failure)),
        }
    }

    async fn take_ticket(
        &self,
        game: &Definition,
        spent: Option<u64>,
    ) -> Result<u64, ApplyError<Refusal>> {
        let id = format!("ticket-{}", game.id).parse();
        let id = id.map_err(|_| Error::Damaged)?;
        loop {
            match self
                .rooms
                .apply(&id, None, Command::TakeTicket(spent))
                .await
            {
                Err(ApplyError::Failed(Error::NotFound)) => {
                    let ticket = Ticket::new(self.rooms.random(), self.rooms.now());
                    self.rooms.create(&id, Room::Ticket(ticket)).await?;
                }
                taken => return Ok(taken?.reply.ok_or(Error::Damaged)?),
            }
        }
    }
}

/// Whether the caller is known to have no seat.
fn is_turned_away(joined: &Joined) -> bool {
    matches!(
        joined,
        Err(
            ApplyError::Refused(Refusal::Full | Refusal::Closed | Refusal::NotInvited)
                | ApplyError::Failed(Error::NotFound)
        )
    )
}
