//! Everything that the arcade keeps in a room, as one [`Game`], since its rooms share one store.

use croupier_api::arcade::v1 as pb;
use croupier_game::matches::{self, Match, Party, Phase, Request, Setup};
use croupier_game::turns::{Play, TurnBased};
use croupier_game::{Game, PlayerId, Step, Timestamp};
use croupier_grid::{Board, Cell};
use croupier_reflex::{Duel, Hit};
use croupier_rooms::RoomId;
use serde::{Deserialize, Serialize};

use crate::catalog::{Definition, Rules};
use crate::error::{Refusal, RuleViolation};
use crate::player_matches::{self, ListFull, PlayerMatches};
use crate::ticket::Ticket;
use crate::wire::{self, ToWire};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Room {
    Grid(Definition, Box<Match<TurnBased<Board>>>),
    Reflex(Definition, Box<Match<Duel>>),
    #[serde(rename = "Shelf")]
    PlayerMatches(PlayerMatches),
    Ticket(Ticket),
}

#[derive(Clone)]
pub(crate) enum Command {
    /// For a match of any game.
    Party(PlayerId, Request),
    Mark(PlayerId, Play<Cell>),
    Hit(PlayerId, Hit),
    Rename(PlayerId, String),
    PlayerMatches(player_matches::Command),
    /// Reads a ticket, after replacing it if it is this spent one.
    TakeTicket(Option<u64>),
}

/// The seat that was taken, or the ticket's number.
pub(crate) type Reply = Option<u64>;

impl Room {
    pub fn open(game: &Definition, setup: Setup, now: Timestamp) -> Self {
        let setup = Setup {
            people: game.players - setup.computers.len(),
            grace: game.grace,
            ..setup
        };
        match game.rules {
            Rules::Grid { shape, pace, .. } => {
                let contest = TurnBased::new(Board::new(shape), pace);
                Self::Grid(game.clone(), Match::new(setup, contest, now).into())
            }
            Rules::Reflex(settings) => {
                let contest = Duel::new(settings, game.players);
                Self::Reflex(game.clone(), Match::new(setup, contest, now).into())
            }
        }
    }

    /// The game and the players, if this is a match.
    pub fn as_match(&self) -> Option<(&Definition, &Party)> {
        match self {
            Self::Grid(game, grid) => Some((game, grid.party())),
            Self::Reflex(game, duel) => Some((game, duel.party())),
            Self::PlayerMatches(_) | Self::Ticket(_) => None,
        }
    }

    pub fn party(&self) -> Option<&Party> {
        self.as_match().map(|(_, party)| party)
    }

    /// Whether this is a match that has not closed, and `player` has a seat in it.
    pub fn seats(&self, player: PlayerId) -> bool {
        let party = self.party().filter(|party| party.phase() != Phase::Closed);
        party.is_some_and(|party| party.seat_of(player).is_some())
    }

    /// See [`Match::excuse_pause`].
    pub fn excuse_pause(&mut self, until: Timestamp, step: &mut Step<'_, pb::Event>) {
        match self {
            Self::Grid(_, grid) => step.nested(wire::event, |step| grid.excuse_pause(until, step)),
            Self::Reflex(_, duel) => {
                step.nested(wire::event, |step| duel.excuse_pause(until, step))
            }
            Self::PlayerMatches(_) | Self::Ticket(_) => {}
        }
    }

    /// The room as `viewer` sees it, if it is a match.
    pub fn snapshot(&self, id: &RoomId, viewer: PlayerId) -> Option<pb::Match> {
        Some(pb::Match {
            match_id: id.to_string(),
            ..self.view(Some(viewer))?
        })
    }
}

fn play<C: ToWire>(
    game: &mut Match<C>,
    command: matches::Command<C::Action>,
    step: &mut Step<'_, pb::Event>,
) -> Result<Reply, Refusal> {
    match step.nested(wire::event, |step| game.apply(command, step)) {
        Ok(seat) => Ok(seat.map(|seat| seat as u64)),
        Err(refusal) => Err(refusal.map(C::violation)),
    }
}

impl Game for Room {
    type Command = Command;
    type Reply = Reply;
    type Refusal = Refusal;
    type Event = pb::Event;
    /// Without its id, which only the runtime knows.
    type View = Option<pb::Match>;

    fn apply(
        &mut self,
        command: Command,
        step: &mut Step<'_, pb::Event>,
    ) -> Result<Reply, Refusal> {
        use matches::Command::{Act, Party};
        match (self, command) {
            (Self::Grid(_, grid), Command::Party(who, what)) => play(grid, Party(who, what), step),
            (Self::Grid(_, grid), Command::Mark(who, mark)) => play(grid, Act(who, mark), step),
            (Self::Reflex(_, duel), Command::Party(who, what)) => {
                play(duel, Party(who, what), step)
            }
            (Self::Reflex(_, duel), Command::Hit(who, hit)) => play(duel, Act(who, hit), step),
            (Self::Grid(_, grid), Command::Rename(who, name)) => {
                step.nested(wire::event, |step| grid.rename(who, &name, step));
                Ok(None)
            }
            (Self::Reflex(_, duel), Command::Rename(who, name)) => {
                step.nested(wire::event, |step| duel.rename(who, &name, step));
                Ok(None)
            }
            (Self::PlayerMatches(list), Command::PlayerMatches(command)) => {
                match list.apply(command, step.now) {
                    Ok(()) => Ok(None),
                    Err(ListFull) => Err(Refusal::Contest(RuleViolation::TooManyMatches)),
                }
            }
            (Self::Ticket(ticket), Command::TakeTicket(spent)) => {
                Ok(Some(ticket.take(spent, step)))
            }
            (Self::PlayerMatches(_) | Self::Ticket(_), _) => Err(Refusal::NotInvited),
            _ => Err(Refusal::Contest(RuleViolation::WrongGame)),
        }
    }

    fn next_wake(&self) -> Option<Timestamp> {
        match self {
            Self::Grid(_, grid) => grid.next_wake(),
            Self::Reflex(_, duel) => duel.next_wake(),
            Self::PlayerMatches(_) => None,
            Self::Ticket(ticket) => ticket.expires_at,
        }
    }

    fn wake(&mut self, step: &mut Step<'_, pb::Event>) {
        match self {
            Self::Grid(_, grid) => step.nested(wire::event, |step| grid.wake(step)),
            Self::Reflex(_, duel) => step.nested(wire::event, |step| duel.wake(step)),
            Self::PlayerMatches(_) => {}
            Self::Ticket(ticket) => ticket.expire(step.now),
        }
    }

    fn view(&self, viewer: Option<PlayerId>) -> Option<pb::Match> {
        match self {
            Self::Grid(game, grid) => Some(wire::snapshot(game, grid, viewer)),
            Self::Reflex(game, duel) => Some(wire::snapshot(game, duel, viewer)),
            Self::PlayerMatches(_) | Self::Ticket(_) => None,
        }
    }
}
