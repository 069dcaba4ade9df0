//! Who is connected.
//!
//! A stream that closes says so at once. One that dies with its replica cannot, so each also holds
//! a lease, which is long enough for its player to find another replica.

use std::time::Duration;

use super::{Contest, EndReason, Match, MatchStep, Phase, Seat};
use crate::{Leases, PlayerId, Timestamp};

/// How often an open stream must send [`Request::Attend`](super::Request::Attend).
pub const RENEW_PRESENCE_EVERY: Duration = Duration::from_secs(10);
/// How long a player counts as connected after that, or after a command. It leaves time to
/// notice a replica that has fallen silent, which takes a missed heartbeat.
pub const LEASE: Duration = Duration::from_secs(40);

impl<C: Contest> Match<C> {
    fn leases(&mut self, seat: usize) -> Option<&mut Leases> {
        let place = self.party.places[seat].as_mut()?;
        let is_tracked = place.seat.computer.is_none() && self.party.phase != Phase::Closed;
        is_tracked.then_some(&mut place.leases)
    }

    fn renew(&mut self, seat: usize, stream: Option<u32>, step: &mut MatchStep<'_, C>) {
        if let Some(leases) = self.leases(seat) {
            leases.renew(stream, step.now, LEASE);
            self.edit(seat, step, |seat| seat.reconnect_by = None);
        }
    }

    /// Counts a command as a sign of life, of the player and of the match.
    pub(super) fn heard_from(&mut self, seat: usize, step: &mut MatchStep<'_, C>) {
        self.party.touched_at = step.now;
        self.renew(seat, None, step);
    }

    pub(super) fn attend(&mut self, player: PlayerId, stream: u32, step: &mut MatchStep<'_, C>) {
        if let Ok(seat) = self.seated(player) {
            self.renew(seat, Some(stream), step);
        }
    }

    pub(super) fn depart(&mut self, player: PlayerId, stream: u32, step: &mut MatchStep<'_, C>) {
        if let Ok(seat) = self.seated(player)
            && let Some(leases) = self.leases(seat)
        {
            leases.release(Some(stream), step.now);
            if leases.lapse_at().is_none() {
                self.disconnect(seat, step);
            }
        }
    }

    fn disconnect(&mut self, seat: usize, step: &mut MatchStep<'_, C>) {
        let deadline = step.now + self.party.grace;
        self.edit(seat, step, |seat| {
            seat.reconnect_by.get_or_insert(deadline);
            seat.ready &= !C::REAL_TIME;
        });
    }

    /// When being away costs this player something, if it does. Nobody should be paired with a
    /// stranger who has gone, but a host may be away to pass on the invite code.
    fn dismissal_time(&self, seat: &Seat) -> Option<Timestamp> {
        seat.reconnect_by.filter(|_| match self.party.phase {
            Phase::Waiting => self.party.invite_code().is_none(),
            Phase::Playing => C::REAL_TIME && !seat.out,
            Phase::Ended | Phase::Closed => false,
        })
    }

    pub(super) fn presence_deadlines(&self) -> impl Iterator<Item = Timestamp> {
        let places = self.party.places.iter().flatten();
        let present = places.filter(|place| !place.seat.left);
        present.filter_map(|place| (place.leases.lapse_at()).or(self.dismissal_time(&place.seat)))
    }

    pub(super) fn notice_absences(&mut self, step: &mut MatchStep<'_, C>) {
        let now = step.now;
        let is_due = |at: Option<Timestamp>| at.is_some_and(|at| at <= now);
        let seats: Vec<_> = self.party.people().map(|seat| seat.index).collect();
        for &seat in &seats {
            if let Some(leases) = self.leases(seat).filter(|leases| is_due(leases.lapse_at())) {
                *leases = Leases::default();
                self.disconnect(seat, step);
            }
        }
        for seat in seats {
            let place = self.party.places[seat].as_ref();
            if is_due(place.and_then(|place| self.dismissal_time(&place.seat))) {
                match self.party.phase {
                    Phase::Waiting => self.leave(seat, step),
                    _ => self.forfeit(seat, EndReason::Disconnected, step),
                }
            }
        }
    }

    /// Gives everyone the time to find a server again.
    pub(super) fn excuse_absences(&mut self, step: &mut MatchStep<'_, C>) {
        let until = step.now + LEASE;
        for seat in self.party.people().cloned().collect::<Vec<_>>() {
            if self.dismissal_time(&seat).is_some() {
                self.edit(seat.index, step, |seat| seat.reconnect_by = Some(until));
            } else if seat.reconnect_by.is_none()
                && let Some(leases) = self.leases(seat.index)
            {
                // Their streams have died, so the credit gives way to the next one that opens.
                *leases = Leases::until(until);
            }
        }
    }
}
