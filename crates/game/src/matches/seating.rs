//! Joining, getting ready and leaving.

use super::party::Place;
use super::{Contest, EndReason, Event, Match, MatchStep, Phase, Refusal};
use crate::PlayerId;

impl<C: Contest> Match<C> {
    pub(super) fn join(
        &mut self,
        player: PlayerId,
        name: String,
        invite_code: Option<&str>,
        step: &mut MatchStep<'_, C>,
    ) -> Result<usize, Refusal<C::Refusal>> {
        if !self.party.admits(player, invite_code) {
            return Err(Refusal::NotInvited);
        }
        if let Some(seat) = self.party.seat_of(player) {
            return Err(Refusal::AlreadySeated(seat.index));
        }
        let free = self.party.places.iter().position(Option::is_none);
        let seat = free.ok_or(Refusal::Full)?;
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
        self.heard_from(seat, step);
        self.edit(seat, step, |seat| seat.ready = ready);
        self.start_if_ready(step);
        Ok(())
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
