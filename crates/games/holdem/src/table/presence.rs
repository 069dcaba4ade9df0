//! Who is there: connections, long absences and abandoned tables.
//!
//! A stream holds a lease that it keeps renewing, so one that dies with its replica lapses.

use std::time::Duration;

use croupier_game::{PlayerId, Timestamp};
use serde::{Deserialize, Serialize};

use super::{LeaveReason, Seat, SeatNumber, Step, Table};

/// How often an open stream must send [`Command::Attend`](super::Command::Attend).
pub const RENEW_PRESENCE_EVERY: Duration = Duration::from_secs(20);
/// How long a player's table stays open with no person seated.
pub const EMPTY_TABLE_LIFETIME: Duration = Duration::from_secs(600);

const LEASE: Duration = Duration::from_secs(50);
/// Outlasts the wait for the next renewal by a stream that was open already.
const SHORT_LEASE: Duration = Duration::from_secs(25);
/// Lets a page reload without its player showing as disconnected.
const RECONNECT_GRACE: Duration = Duration::from_secs(3);
const MAX_LEASES: usize = 4;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Presence {
    /// By stream, the least recently renewed first. `None` is the credit for a recent command.
    leases: Vec<(Option<u32>, Timestamp)>,
    pub lost_at: Option<Timestamp>,
}

impl Presence {
    fn lapses_at(&self) -> Option<Timestamp> {
        self.leases.iter().map(|(_, until)| *until).max()
    }

    fn lease(&mut self, stream: Option<u32>, now: Timestamp, length: Duration) {
        self.leases
            .retain(|(held, until)| held.is_some() && *held != stream && *until > now);
        if self.leases.len() >= MAX_LEASES {
            self.leases.remove(0);
        }
        self.leases.push((stream, now + length));
        self.lost_at = None;
    }
}

impl Table {
    pub(super) fn attend(&mut self, viewer: PlayerId, stream: u32, step: &mut Step<'_>) {
        let now = step.now;
        // However many spectators there are, they change the state only now and then.
        if self.watched_until < now + SHORT_LEASE {
            self.watched_until = now + LEASE;
        }
        if let Some(number) = self.seat_of(viewer) {
            self.edit_seat(number, step, |seat| {
                seat.presence.lease(Some(stream), now, LEASE)
            });
        }
    }

    pub(super) fn depart(&mut self, viewer: PlayerId, stream: u32, step: &mut Step<'_>) {
        let seats = self.seats.values_mut().filter(|seat| seat.player == viewer);
        for (held, until) in seats.flat_map(|seat| &mut seat.presence.leases) {
            if held.is_none_or(|held| held == stream) {
                *until = (*until).min(step.now + RECONNECT_GRACE);
            }
        }
    }

    /// Counts a command as a sign of life from a person who has no stream.
    pub(super) fn heard_from(&mut self, number: SeatNumber, step: &mut Step<'_>) {
        let now = step.now;
        let streaming = |(held, until): &(Option<u32>, Timestamp)| {
            held.is_some() && *until > now + RECONNECT_GRACE
        };
        self.edit_seat(number, step, |seat| {
            if !seat.player.is_bot() && !seat.presence.leases.iter().any(streaming) {
                seat.presence.lease(None, now, SHORT_LEASE);
            }
        });
    }

    fn dismissal_time(&self, seat: &Seat) -> Option<Timestamp> {
        let away = [seat.rest.map(|(_, since)| since), seat.presence.lost_at];
        let since = away
            .into_iter()
            .flatten()
            .min()
            .filter(|_| seat.leaving.is_none())?;
        Some(since + self.settings.pacing.max_absence)
    }

    pub(super) fn absence_deadlines(&self) -> impl Iterator<Item = Timestamp> {
        let deadlines = |seat: &Seat| [seat.presence.lapses_at(), self.dismissal_time(seat)];
        self.seats.values().flat_map(deadlines).flatten()
    }

    pub(super) fn notice_absences(&mut self, step: &mut Step<'_>) {
        let now = step.now;
        let is_due = |at: Option<Timestamp>| at.is_some_and(|at| at <= now);
        for number in self.seats_where(|_, seat| is_due(seat.presence.lapses_at())) {
            let lost = Presence {
                leases: Vec::new(),
                lost_at: Some(now),
            };
            self.edit_seat(number, step, |seat| seat.presence = lost);
        }
        for number in self.seats_where(|_, seat| is_due(self.dismissal_time(seat))) {
            self.dismiss(number, LeaveReason::Absent, false, step);
        }
    }

    pub(super) fn closing_time(&self) -> Option<Timestamp> {
        let since = self
            .empty_since
            .filter(|_| self.host.is_some() && !self.closed)?;
        Some(since + EMPTY_TABLE_LIFETIME)
    }

    pub(super) fn close_if_abandoned(&mut self, step: &mut Step<'_>) {
        self.empty_since = (self.people() == 0).then(|| self.empty_since.unwrap_or(step.now));
        if self.closing_time().is_some_and(|at| at <= step.now) {
            self.close(step);
            self.release_leavers(step);
        }
    }
}
