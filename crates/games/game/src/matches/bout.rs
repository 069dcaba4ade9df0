//! Starting a bout, playing it and ending it.

use rand::RngExt;

use super::{Contest, EndReason, Ending, Event, Match, MatchStep, Outcome, Phase, Refusal, Seat};

impl<C: Contest> Match<C> {
    pub(super) fn start_if_ready(&mut self, step: &mut MatchStep<'_, C>) {
        let party = &self.party;
        let is_ready = !C::REAL_TIME || party.people().all(|seat| seat.ready);
        if party.phase == Phase::Waiting && party.free_seats() == 0 && is_ready {
            self.start(step);
        }
    }

    fn start(&mut self, step: &mut MatchStep<'_, C>) {
        let count = self.party.places.len();
        let first = match self.party.first {
            Some(last) if self.party.phase == Phase::Ended => (last + 1) % count,
            Some(chosen) => chosen,
            None => step.rng.random_range(0..count),
        };
        self.party.first = Some(first);
        self.party.phase = Phase::Playing;
        self.party.bout += 1;
        self.party.outcome = None;
        self.party.touched_at = step.now;
        step.announce(Event::Started(self.party.bout));
        for seat in 0..count {
            self.edit(seat, step, |seat| (seat.ready, seat.out) = (false, false));
        }
        let seats: Vec<_> = self.party.seats().cloned().collect();
        step.nested(Event::Contest, |step| {
            self.contest.start(&seats, first, step);
        });
        self.end_if_decided(step);
    }

    fn still_in(&self) -> impl Iterator<Item = &Seat> {
        self.party.seats().filter(|seat| !seat.out)
    }

    pub(super) fn is_playing(&self, seat: usize) -> bool {
        self.party.phase == Phase::Playing && self.still_in().any(|each| each.index == seat)
    }

    pub(super) fn act(
        &mut self,
        seat: usize,
        action: C::Action,
        step: &mut MatchStep<'_, C>,
    ) -> Result<(), Refusal<C::Refusal>> {
        if !self.is_playing(seat) {
            return Err(Refusal::NotPlaying);
        }
        step.nested(Event::Contest, |step| self.contest.act(seat, action, step))
            .map_err(Refusal::Contest)?;
        self.heard_from(seat, step);
        self.end_if_decided(step);
        Ok(())
    }

    fn check_bout(&self, bout: u32) -> Result<(), Refusal<C::Refusal>> {
        let is_current = bout == self.party.bout;
        (is_current.then_some(())).ok_or(Refusal::BoutPassed(self.party.bout))
    }

    pub(super) fn resign(
        &mut self,
        seat: usize,
        bout: u32,
        step: &mut MatchStep<'_, C>,
    ) -> Result<(), Refusal<C::Refusal>> {
        if !self.is_playing(seat) {
            return Err(Refusal::NotPlaying);
        }
        self.check_bout(bout)?;
        self.heard_from(seat, step);
        self.forfeit(seat, EndReason::Resigned, step);
        Ok(())
    }

    pub(super) fn rematch(
        &mut self,
        seat: usize,
        bout: u32,
        step: &mut MatchStep<'_, C>,
    ) -> Result<(), Refusal<C::Refusal>> {
        self.check_bout(bout)?;
        if self.party.seats().any(|seat| seat.left) {
            return Err(Refusal::OpponentLeft);
        }
        let starts_anew = self.party.phase == Phase::Playing && self.party.people().count() == 1;
        if self.party.phase != Phase::Ended && !starts_anew {
            return Err(Refusal::NotEnded);
        }
        self.heard_from(seat, step);
        self.edit(seat, step, |seat| seat.ready = true);
        if self.party.people().all(|seat| seat.ready) {
            self.start(step);
        }
        Ok(())
    }

    /// Puts a seat out of the bout, which ends unless two others are still in.
    pub(super) fn forfeit(&mut self, seat: usize, reason: EndReason, step: &mut MatchStep<'_, C>) {
        self.edit(seat, step, |seat| seat.out = true);
        if self.still_in().count() >= 2 {
            return step.nested(Event::Contest, |step| self.contest.withdraw(seat, step));
        }
        let is_there =
            |seat: &&Seat| reason != EndReason::Disconnected || seat.reconnect_by.is_none();
        let winner = self.still_in().find(is_there).map(|seat| seat.index);
        self.end(Outcome { reason, winner }, step);
    }

    pub(super) fn end_if_decided(&mut self, step: &mut MatchStep<'_, C>) {
        let (reason, winner) = match self.contest.ending() {
            Some(Ending::Win(seat)) => (EndReason::Won, Some(seat)),
            Some(Ending::Draw) => (EndReason::Drawn, None),
            Some(Ending::Idle) => (EndReason::Idle, None),
            None => return,
        };
        self.end(Outcome { reason, winner }, step);
    }

    fn end(&mut self, outcome: Outcome, step: &mut MatchStep<'_, C>) {
        self.contest.stop();
        self.party.phase = Phase::Ended;
        self.party.outcome = Some(outcome);
        self.party.touched_at = step.now;
        if let Some(winner) = outcome.winner {
            self.edit(winner, step, |seat| seat.wins += 1);
        }
        step.announce(Event::Ended(outcome, self.contest.view()));
        for seat in self.party.seats().filter(|seat| seat.computer.is_none()) {
            step.whisper(seat.player, Event::Verdict(outcome.verdict(seat)));
        }
    }
}
