//! A player's time for one decision.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{Step, Timestamp};

/// A wake-up this late means that no server was running, which is held against nobody.
pub(crate) const OUTAGE: Duration = Duration::from_secs(2);
/// Stops a server that keeps restarting from keeping a turn alive for ever.
const MAX_RESTARTS: u8 = 3;

/// Times one turn, and never charges the player for an outage.
///
/// [Start](Self::start) it with the turn, wake at `time_bank_deadline`, and then
/// [check](Self::check) it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TurnClock {
    /// When it started.
    pub started_at: Timestamp,
    /// When the time bank starts to drain.
    pub deadline: Timestamp,
    /// When the time bank is empty too.
    pub time_bank_deadline: Timestamp,
    /// How often an outage has restarted it.
    pub restarts: u8,
}

/// What a [`TurnClock`] says when it is checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClockState {
    /// There is time left.
    Running,
    /// The time ran out during or after an outage. Go on with this clock, and tell the players.
    Restarted(TurnClock),
    /// The player has let the time run out.
    Expired,
}

impl TurnClock {
    /// A clock that gives `timeout`, and then `time_bank`.
    pub fn start(now: Timestamp, timeout: Duration, time_bank: Duration) -> Self {
        Self {
            started_at: now,
            deadline: now + timeout,
            time_bank_deadline: now + timeout + time_bank,
            restarts: 0,
        }
    }

    /// Whether the time is up.
    pub fn check<E>(self, step: &Step<'_, E>) -> ClockState {
        if step.now < self.time_bank_deadline {
            return ClockState::Running;
        }
        let is_late = step.now.since(self.time_bank_deadline) >= OUTAGE;
        if !(is_late || self.spans_outage(step)) || self.restarts >= MAX_RESTARTS {
            return ClockState::Expired;
        }
        let timeout = self.deadline.since(self.started_at);
        let time_bank = self.time_bank_deadline.since(self.deadline);
        ClockState::Restarted(Self {
            restarts: self.restarts + 1,
            ..Self::start(step.now, timeout, time_bank)
        })
    }

    /// What answering now takes from the time bank.
    pub fn overtime<E>(self, step: &Step<'_, E>) -> Duration {
        match self.spans_outage(step) {
            true => Duration::ZERO,
            false => step.now.since(self.deadline),
        }
    }

    /// The clock as if it had started this much earlier, for a sandbox. That may be before the
    /// server started, which is no outage, so it no longer restarts.
    #[must_use]
    pub fn rewound(self, by: Duration) -> Self {
        Self {
            started_at: self.started_at - by,
            deadline: self.deadline - by,
            time_bank_deadline: self.time_bank_deadline - by,
            restarts: MAX_RESTARTS,
        }
    }

    fn spans_outage<E>(self, step: &Step<'_, E>) -> bool {
        step.serving_since > self.started_at
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand_chacha::ChaCha8Rng;

    use super::*;

    #[test]
    fn a_nested_clock_hears_of_an_outage() {
        let (at, seconds) = (Timestamp::from_millis, Duration::from_secs);
        let clock = TurnClock::start(at(1_000), seconds(10), seconds(5));
        let mut rng = ChaCha8Rng::seed_from_u64(0);
        let mut step = Step::<()>::new(at(16_000), &mut rng);
        assert_eq!(clock.check(&step), ClockState::Expired);

        step.serving_since = at(15_000);
        let again = TurnClock {
            restarts: 1,
            ..TurnClock::start(at(16_000), seconds(10), seconds(5))
        };
        let checked = step.nested(|()| (), |inner| clock.check(inner));
        assert_eq!(checked, ClockState::Restarted(again));
    }
}
