//! Plugs the arcade into the rooms runtime, and thinks for its computers.

use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use croupier_api::arcade::v1 as pb;
use croupier_game::matches::{Party, Phase, RENEW_PRESENCE_EVERY, Request};
use croupier_game::turns::{Level, Play, Turns};
use croupier_game::{Game, PlayerId, Step, Timestamp};
use croupier_grid::{Board, Cell};
use croupier_hosting::stream::Streamed;
use croupier_hosting::{TurnRelay, WaitingTurn};
use croupier_rooms::{Error, Host, RoomId, Store, WorkError};
use croupier_server::fair::{self, Claimant, FairPool, Priority, Turn};
use croupier_server::random;
use prost::Message;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::maintenance::Maintenance;
use crate::player_matches::{self, Entry, PlayerMatches};
use crate::room::{Command, Room};
use crate::{directory, wire};

pub(crate) struct ArcadeHost {
    maintenance: Maintenance,
    turns: Option<TurnRelay>,
    store: Arc<dyn Store>,
    /// Leaves half of the cores to calls and timers, however many experts are thinking.
    cores: FairPool,
}

impl ArcadeHost {
    pub fn new(store: Arc<dyn Store>, maintenance: Maintenance, turns: Option<TurnRelay>) -> Self {
        let cores = FairPool::new(fair::half_the_cores());
        Self {
            maintenance,
            turns,
            store,
            cores,
        }
    }

    /// Who thinks about a hint for `player`.
    pub async fn adviser(&self, level: Level, player: PlayerId) -> Thinker {
        let claimant = Claimant::Player(player);
        self.thinker(level, claimant, Priority::Ordinary).await
    }

    /// Who thinks about a computer's move. It is urgent if a person is waiting for it. Matches
    /// between computers have no owner, so all of them together get the turns of one player.
    async fn mover(&self, level: Level, party: &Party) -> Thinker {
        let (claimant, priority) = match party.people().next() {
            Some(seat) => (Claimant::Player(seat.player), Priority::Urgent),
            None => (Claimant::Service, Priority::Ordinary),
        };
        self.thinker(level, claimant, priority).await
    }

    /// Waits for a core, if this level searches.
    async fn thinker(&self, level: Level, claimant: Claimant, priority: Priority) -> Thinker {
        let core = match level {
            Level::Expert => Some(self.cores.turn(claimant, priority).await),
            Level::Random | Level::Regular => None,
        };
        Thinker { level, core }
    }

    /// The entries that no longer stand for a seat, or for a join in progress.
    pub async fn stale_entries(
        &self,
        list: &PlayerMatches,
        now: Timestamp,
    ) -> Result<Vec<Entry>, Error> {
        let mut stale = Vec::new();
        for entry in list.entries() {
            let room =
                croupier_rooms::Room::<Room>::load(&*self.store, &entry.id()?, Self::FORMAT).await;
            let is_closed = |room: &Room| room.party().is_some_and(|p| p.phase() == Phase::Closed);
            let is_stale = match room {
                Ok(room) if room.game.seats(list.player()) => false,
                Ok(room) if is_closed(&room.game) => true,
                Ok(_) | Err(Error::NotFound) => !entry.may_be_joining(now),
                Err(failure) => return Err(failure),
            };
            stale.extend(is_stale.then(|| entry.clone()));
        }
        Ok(stale)
    }

    /// Whether a grid game is past this turn.
    async fn has_moved_on(&self, id: &RoomId, turn: u32) -> Result<bool, WorkError> {
        let latest = croupier_rooms::Room::load(&*self.store, id, Self::FORMAT).await?;
        let Room::Grid(_, grid) = latest.game else {
            return Ok(true);
        };
        Ok(grid
            .computer_turn()
            .is_none_or(|(_, _, now, _)| now.id != turn))
    }
}

pub(crate) struct Thinker {
    level: Level,
    core: Option<Turn>,
}

impl Thinker {
    /// The computer's move. A search runs off the async threads.
    pub async fn think(self, turns: &Turns<Board>) -> Result<Cell, WorkError> {
        let (turns, level) = (turns.clone(), self.level);
        let think = move || turns.suggest(level, &mut ChaCha8Rng::from_seed(random::bytes()));
        let chosen = match self.core {
            Some(core) => core.run(think).await?,
            None => think(),
        };
        Ok(chosen.ok_or("the bout has ended")?)
    }
}

/// The turn of a person who is not connected. A duel has no turns.
fn waiting_turn(room: &Room) -> Option<WaitingTurn> {
    let Room::Grid(_, grid) = room else {
        return None;
    };
    let mut away = grid
        .party()
        .people()
        .filter(|seat| seat.reconnect_by.is_some());
    away.find_map(|seat| {
        let turn = grid.turn_of(seat.player).ok()?;
        Some(WaitingTurn {
            player: seat.player,
            turn: turn.id,
            deadline: turn.deadline,
        })
    })
}

impl Host for ArcadeHost {
    type Game = Room;
    const FORMAT: u16 = 1;

    fn encode(&self, event: pb::Event) -> Bytes {
        let events = vec![event];
        pb::Events { events }.encode_to_vec().into()
    }

    fn committed(&self, id: &RoomId, before: &Room, after: &Room) {
        if let Some(turns) = &self.turns {
            turns.note(id, (before, after), waiting_turn);
        }
    }

    fn listing(&self, id: &RoomId, room: &Room) -> Vec<u8> {
        directory::listing(id, room)
    }

    fn is_over(&self, room: &Room) -> bool {
        match room {
            Room::PlayerMatches(list) => list.is_empty(),
            Room::Ticket(ticket) => ticket.expires_at.is_none(),
            _ => room.party().is_some_and(|party| party.is_over()),
        }
    }

    fn interrupt(&self, room: &mut Room, step: &mut Step<'_, pb::Event>) {
        match room {
            Room::Grid(_, grid) => step.nested(wire::event, |step| grid.resume(step)),
            Room::Reflex(_, duel) => step.nested(wire::event, |step| duel.resume(step)),
            Room::PlayerMatches(_) | Room::Ticket(_) => {}
        }
    }

    fn wake(&self, room: &mut Room, step: &mut Step<'_, pb::Event>) {
        if let Some(until) = self.maintenance.lasted_until(step.now) {
            room.excuse_pause(until, step);
        }
        room.wake(step);
    }

    fn work_due(&self, room: &Room) -> Option<Timestamp> {
        match room {
            Room::Grid(_, grid) => grid.computer_turn().map(|(.., due)| due),
            Room::PlayerMatches(list) => Some(list.prune_at()),
            Room::Reflex(..) | Room::Ticket(_) => None,
        }
    }

    async fn work(&self, id: &RoomId, room: &Room) -> Result<Option<Command>, WorkError> {
        match room {
            Room::Grid(_, grid) if let Some((player, level, turn, _)) = grid.computer_turn() => {
                let (thinker, turn) = (self.mover(level, grid.party()).await, turn.id);
                // While this waited for a core, another replica may have taken the overdue move.
                if thinker.core.is_some() && self.has_moved_on(id, turn).await? {
                    return Ok(None);
                }
                let chosen = thinker.think(grid.contest().turns()).await?;
                Ok(Some(Command::Mark(player, Play { turn, chosen })))
            }
            Room::PlayerMatches(list) => {
                let stale = self.stale_entries(list, list.prune_at()).await?;
                Ok(Some(Command::PlayerMatches(
                    player_matches::Command::Prune(stale),
                )))
            }
            _ => Ok(None),
        }
    }
}

impl Streamed for ArcadeHost {
    const RENEW_PRESENCE_EVERY: Duration = RENEW_PRESENCE_EVERY;

    fn admits(room: &Room, viewer: PlayerId, code: Option<&str>) -> bool {
        room.party().is_some_and(|party| party.admits(viewer, code))
    }

    fn snapshot(id: &RoomId, room: &Room, viewer: PlayerId) -> Vec<u8> {
        room.snapshot(id, viewer)
            .unwrap_or_default()
            .encode_to_vec()
    }

    fn presence(viewer: PlayerId, stream: u32, is_open: bool) -> Command {
        let request = if is_open {
            Request::Attend { stream }
        } else {
            Request::Depart { stream }
        };
        Command::Party(viewer, request)
    }
}
