//! Everything around a contest: seats, invitations, readiness, resigning, rematches and expiry.
//!
//! A [`Match`] is a [`Game`] made of a [`Party`], which is the same for every game, and a
//! [`Contest`], which is the game itself. The party plays one bout, and another for each rematch.

mod bout;
mod message;
mod operator;
mod party;
mod presence;
mod seating;

use serde::{Deserialize, Serialize};

pub use message::{Command, Event, Refusal, Request};
pub use party::{CLOSED_LIFETIME, ENDED_LIFETIME, SAVED_LIFETIME, WAITING_LIFETIME};
pub use party::{EndReason, Outcome, Party, Phase, Seat, Setup, Verdict};
pub use presence::{LEASE, RENEW_PRESENCE_EVERY};
pub use seating::READY_WITHIN;

use crate::turn_clock::OUTAGE;
use crate::{Game, PlayerId, Step, Timestamp};

/// How a contest came to an end by its own rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    /// This seat won.
    Win(usize),
    /// Nobody won.
    Draw,
    /// Nobody is playing any more.
    Idle,
}

/// The rules of a bout, from its start to its end. Seats count from 0.
pub trait Contest {
    /// What a player can do.
    type Action;
    /// Why an action was turned down.
    type Refusal;
    /// Something that happened.
    type Event;
    /// What everyone may see.
    type View;

    /// Whether a bout waits for everyone to be ready, and is forfeited by disconnecting.
    const REAL_TIME: bool;

    /// Forgets any earlier bout, and begins one.
    fn start(&mut self, seats: &[Seat], first: usize, step: &mut Step<'_, Self::Event>);

    /// Carries out the action of a seat that is still in, or refuses it and changes nothing.
    fn act(
        &mut self,
        seat: usize,
        action: Self::Action,
        step: &mut Step<'_, Self::Event>,
    ) -> Result<(), Self::Refusal>;

    /// Goes on without `seat`. At least two others are still in.
    fn withdraw(&mut self, _seat: usize, _step: &mut Step<'_, Self::Event>) {}

    /// Stops every clock, as the bout is over for whatever reason.
    fn stop(&mut self);

    /// How the bout has ended, if it has. It is asked after every action and wake-up.
    fn ending(&self) -> Option<Ending>;

    /// When the contest next has something to do, if ever.
    fn next_wake(&self) -> Option<Timestamp>;

    /// Does what is due, and gives the seat that has run out of time, if one has.
    fn wake(&mut self, step: &mut Step<'_, Self::Event>) -> Option<usize>;

    /// Gives back the time that an outage took.
    fn resume(&mut self, _step: &mut Step<'_, Self::Event>) {}

    /// The state, less its secrets.
    fn view(&self) -> Self::View;
}

/// A party and the contest that it plays.
#[derive(Clone, Serialize, Deserialize)]
pub struct Match<C> {
    party: Party,
    contest: C,
}

/// A match as one viewer sees it.
#[derive(Clone, Debug)]
pub struct View<V> {
    /// How far it has come.
    pub phase: Phase,
    /// Counts bouts from 1.
    pub bout: u32,
    /// The seats that are taken, in order.
    pub seats: Vec<Seat>,
    /// How the bout ended.
    pub outcome: Option<Outcome>,
    /// What that means for the viewer, if they played.
    pub verdict: Option<Verdict>,
    /// The bout.
    pub contest: V,
}

type MatchStep<'a, C> = Step<'a, Event<C>>;

impl<C: Contest> Match<C> {
    /// A match with its computers seated, waiting for people.
    pub fn new(setup: Setup, contest: C, now: Timestamp) -> Self {
        let party = Party::new(setup, now);
        Self { party, contest }
    }

    /// Who plays, and how far they have come.
    pub fn party(&self) -> &Party {
        &self.party
    }

    /// What they play, secrets included.
    pub fn contest(&self) -> &C {
        &self.contest
    }

    /// Gives back the time that an outage took. A late wake-up does this by itself.
    pub fn resume(&mut self, step: &mut MatchStep<'_, C>) {
        self.excuse_absences(step);
        if self.ready_by().is_some() {
            self.party.touched_at = step.now;
        }
        step.nested(Event::Contest, |step| self.contest.resume(step));
    }

    fn serve(
        &mut self,
        player: PlayerId,
        request: Request,
        step: &mut MatchStep<'_, C>,
    ) -> Result<Option<usize>, Refusal<C::Refusal>> {
        match request {
            Request::Attend { stream } => self.attend(player, stream, step),
            Request::Depart { stream } => self.depart(player, stream, step),
            _ if self.party.phase == Phase::Closed => return Err(Refusal::Closed),
            Request::Join { name, invite_code } => {
                return (self.join(player, name, invite_code.as_deref(), step)).map(Some);
            }
            Request::Spectate => self.start_if_ready(step),
            Request::Leave => self.leave(self.seated(player)?, step),
            Request::SetReady(ready) => self.set_ready(self.seated(player)?, ready, step)?,
            Request::Resign { bout } => self.resign(self.seated(player)?, bout, step)?,
            Request::Rematch { bout } => self.rematch(self.seated(player)?, bout, step)?,
        }
        Ok(None)
    }

    pub(crate) fn seated(&self, player: PlayerId) -> Result<usize, Refusal<C::Refusal>> {
        let seat = self.party.seat_of(player);
        match seat {
            Some(seat) => Ok(seat.index),
            None if self.party.admits(player, None) => Err(Refusal::NotSeated),
            None => Err(Refusal::NotInvited),
        }
    }

    /// Changes a seat, and tells everyone if that made a difference.
    fn edit(&mut self, seat: usize, step: &mut MatchStep<'_, C>, change: impl FnOnce(&mut Seat)) {
        if let Some(place) = &mut self.party.places[seat] {
            let before = place.seat.clone();
            change(&mut place.seat);
            if place.seat != before {
                step.announce(Event::SeatChanged(place.seat.clone()));
            }
        }
    }
}

impl<C: Contest> Game for Match<C> {
    type Command = Command<C::Action>;
    /// The seat taken, for [`Request::Join`].
    type Reply = Option<usize>;
    type Refusal = Refusal<C::Refusal>;
    type Event = Event<C>;
    type View = View<C::View>;

    fn apply(
        &mut self,
        command: Self::Command,
        step: &mut MatchStep<'_, C>,
    ) -> Result<Self::Reply, Self::Refusal> {
        match command {
            Command::Party(player, request) => self.serve(player, request, step),
            Command::Act(..) if self.party.phase == Phase::Closed => Err(Refusal::Closed),
            Command::Act(player, action) => {
                (self.act(self.seated(player)?, action, step)).map(|()| None)
            }
        }
    }

    fn next_wake(&self) -> Option<Timestamp> {
        if self.party.phase == Phase::Closed {
            return Some(self.party.expires_at()).filter(|_| !self.party.is_over);
        }
        let deadlines = [
            self.contest.next_wake(),
            self.ready_by(),
            Some(self.party.expires_at()),
        ];
        (deadlines.into_iter().flatten())
            .chain(self.presence_deadlines())
            .min()
    }

    fn wake(&mut self, step: &mut MatchStep<'_, C>) {
        let Some(due) = self.next_wake().filter(|due| *due <= step.now) else {
            return;
        };
        if self.party.phase == Phase::Closed {
            self.party.is_over = true;
            return;
        }
        if self.party.expires_at() <= step.now {
            return self.close(step);
        }
        if step.now.since(due) > OUTAGE {
            self.resume(step);
        }
        self.notice_absences(step);
        self.dismiss_unready(step);
        if self.party.phase == Phase::Playing {
            match step.nested(Event::Contest, |step| self.contest.wake(step)) {
                Some(seat) => self.forfeit(seat, EndReason::TimedOut, step),
                None => self.end_if_decided(step),
            }
        }
    }

    fn view(&self, viewer: Option<PlayerId>) -> Self::View {
        let party = &self.party;
        let own = party.seats().find(|seat| Some(seat.player) == viewer);
        View {
            phase: party.phase,
            bout: party.bout,
            seats: party.seats().cloned().collect(),
            outcome: party.outcome,
            verdict: (party.outcome.zip(own)).map(|(outcome, seat)| outcome.verdict(seat)),
            contest: self.contest.view(),
        }
    }
}
