//! What the casino around a match does to it: renames a player, or stops play for a while.

use super::{Contest, Match, MatchStep, Phase};
use crate::{PlayerId, Timestamp};

impl<C: Contest> Match<C> {
    /// Shows a player's seat under another name, which must be clean already. It does nothing if
    /// they have no seat, or the match has closed.
    pub fn rename(&mut self, player: PlayerId, name: &str, step: &mut MatchStep<'_, C>) {
        if let Ok(seat) = self.seated(player)
            && self.party.phase != Phase::Closed
        {
            self.edit(seat, step, |seat| name.clone_into(&mut seat.name));
        }
    }

    /// Keeps anyone from running out of time for a pause in play, which lasted until `paused_until`.
    /// Call it before each wake-up; while the pause lasts, pass the present time.
    ///
    /// A clock that has run out starts again, unless it started after the pause. That covers a
    /// turn, the time to get ready, and the wait for players or for a rematch.
    pub fn excuse_pause(&mut self, paused_until: Timestamp, step: &mut MatchStep<'_, C>) {
        let deadline = match self.party.phase {
            Phase::Waiting | Phase::Ended => self.ready_by().or(Some(self.party.expires_at())),
            Phase::Playing if !C::REAL_TIME => self.contest.next_wake(),
            Phase::Playing | Phase::Closed => None,
        };
        if self.party.touched_at < paused_until && deadline.is_some_and(|at| at <= step.now) {
            self.party.touched_at = step.now;
            self.resume(step);
        }
    }
}
