//! Joining, getting ready and leaving.

use std::time::Duration;

use super::party::Place;
use super::{Contest, EndReason, Event, Match, MatchStep, Party, Phase, Refusal};
use crate::{PlayerId, Timestamp};

/// How long strangers wait for each other to get ready.
pub const READY_WITHIN: Duration = Duration::from_secs(60);

impl Party {
    /// The seat that `player` would be given, or why there is none.
    pub fn door<R>(&self, player: PlayerId, code: Option<&str>) -> Result<usize, Refusal<R>> {
        match self.seat_of(player) {
            _ if self.phase == Phase::Closed => Err(Refusal::Closed),
            _ if !self.admits(player, code) => Err(Refusal::NotInvited),
            Some(seat) => Err(Refusal::AlreadySeated(seat.index)),
            None => self
                .places
                .iter()
                .position(Option::is_none)
                .ok_or(Refusal::Full),
        }
    }
}

impl<C: Contest> Match<C> {
    pub(super) fn join(
        &mut self,
        player: PlayerId,
        name: String,
        invite_code: Option<&str>,
        step: &mut MatchStep<'_, C>,
    ) -> Result<usize, Refusal<C::Refusal>> {
        let seat = self.party.door(player, invite_code)?;
        let place = Place::new(seat, player, name, None);
        step.announce(Event::SeatTaken(place.seat.clone()));
        self.party.places[seat] = Some(place);
        self.heard_from(seat, step);
        self.start_if_ready(step);
        Ok(seat)
    }

    pub(super) fn set_ready(
        &mut self,
        seat: usize,
        ready: bool,
        step: &mut MatchStep<'_, C>,
    ) -> Result<(), Refusal<C::Refusal>> {
        if self.party.phase != Phase::Waiting {
            return Err(Refusal::AlreadyStarted);
        }
        let filled_at = self.ready_by().map(|_| self.party.touched_at);
        self.heard_from(seat, step);
        self.edit(seat, step, |seat| seat.ready = ready);
        // Saying it again must not win more time.
        self.party.touched_at = filled_at.unwrap_or(step.now);
        self.start_if_ready(step);
        Ok(())
    }

    /// Without this, one idle player would be paired with everyone who queues.
    pub(super) fn ready_by(&self) -> Option<Timestamp> {
        let party = &self.party;
        let is_full = party.phase == Phase::Waiting && party.free_seats() == 0;
        (C::REAL_TIME && is_full && party.invite_code().is_none())
            .then(|| party.touched_at + READY_WITHIN)
    }

    pub(super) fn dismiss_unready(&mut self, step: &mut MatchStep<'_, C>) {
        if self.ready_by().is_some_and(|at| at <= step.now) {
            let idle = self.party.people().filter(|seat| !seat.ready);
            for seat in idle.map(|seat| seat.index).collect::<Vec<_>>() {
                self.leave(seat, step);
            }
        }
    }

    pub(super) fn leave(&mut self, seat: usize, step: &mut MatchStep<'_, C>) {
        if self.party.phase == Phase::Waiting {
            self.party.places[seat] = None;
            step.announce(Event::SeatFreed(seat));
        } else {
            if self.is_playing(seat) {
                self.forfeit(seat, EndReason::Resigned, step);
            }
            self.edit(seat, step, |seat| (seat.left, seat.ready) = (true, false));
        }
        if self.party.people().next().is_none() {
            self.close(step);
        }
    }

    pub(super) fn close(&mut self, step: &mut MatchStep<'_, C>) {
        self.contest.stop();
        self.party.phase = Phase::Closed;
        self.party.touched_at = step.now;
        step.announce(Event::Closed);
    }
}
