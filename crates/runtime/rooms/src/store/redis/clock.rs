//! The masters' time, carried forward on this machine's monotonic clock.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use croupier_game::Timestamp;

use super::dial::Address;

/// What a master's clock showed, at some moment between a question and its answer.
#[derive(Clone, Copy)]
pub(super) struct Reading {
    pub since_epoch: Duration,
    pub asked_at: Instant,
    pub answered_at: Instant,
}

/// A master's time at a moment on this machine.
#[derive(Clone, Copy)]
struct Anchor(Duration, Instant);

impl Anchor {
    fn at(self, moment: Instant) -> Duration {
        self.0 + moment.saturating_duration_since(self.1)
    }
}

/// Follows the median of the masters' clocks, so that all replicas agree, and one wrong master of
/// three counts for nothing. A master that stops answering keeps its vote.
#[derive(Default)]
pub(super) struct Clock {
    masters: BTreeMap<Address, Anchor>,
    median: Option<Anchor>,
}

impl Clock {
    pub fn at(&self, moment: Instant) -> Option<Timestamp> {
        Some(Timestamp::default() + self.median?.at(moment))
    }

    /// Moves the master's time only as far as the reading proves, so a slow answer moves nothing.
    pub fn note(&mut self, master: &Address, reading: Reading) {
        let (earliest, moment) = (reading.since_epoch, reading.answered_at);
        let latest = earliest + moment.saturating_duration_since(reading.asked_at);
        let known = self.masters.get(master);
        let time = known.map_or(earliest, |anchor| anchor.at(moment).clamp(earliest, latest));
        self.masters.insert(master.clone(), Anchor(time, moment));

        let mut times: Vec<_> = self.masters.values().map(|each| each.at(moment)).collect();
        times.sort_unstable();
        self.median = Some(Anchor(times[(times.len() - 1) / 2], moment));
    }

    /// Forgets the servers that are masters no more, as of the next reading.
    pub fn retain(&mut self, masters: &[Address]) {
        self.masters.retain(|address, _| masters.contains(address));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The clock's time after each reading: a master, what it showed, when asked and when answered.
    fn times<const N: usize>(readings: [(u16, u64, u64, u64); N]) -> [u64; N] {
        let (mut clock, start) = (Clock::default(), Instant::now());
        readings.map(|(port, shown, asked, answered)| {
            let reading = Reading {
                since_epoch: Duration::from_millis(shown),
                asked_at: start + Duration::from_millis(asked),
                answered_at: start + Duration::from_millis(answered),
            };
            clock.note(&(String::new(), port), reading);
            clock.at(reading.answered_at).unwrap().as_millis()
        })
    }

    #[test]
    fn a_slow_answer_moves_nothing_and_a_clock_that_was_set_is_followed() {
        let slow_answer = (1, 51_000, 1_000, 2_500);
        let set_back = (1, 20_000, 3_000, 3_000);
        let readings = [(1, 50_000, 0, 0), slow_answer, set_back];
        assert_eq!(times(readings), [50_000, 52_500, 20_000]);
    }

    #[test]
    fn one_wrong_master_of_three_is_outvoted() {
        for wrong in [35_000, 65_000] {
            let readings = [(1, wrong, 0, 0), (2, 50_000, 0, 0), (3, 50_000, 0, 0)];
            assert_eq!(times(readings)[2], 50_000);
        }
    }
}
