//! The order in which claimants take turns.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use tokio::time::Instant;

use super::Claimant;

/// The most rounds that a claimant can save up by sitting them out.
const MAX_SAVED_ROUNDS: u64 = 8;
/// A claimant whose turns take up less than one part in this many of the time is always light.
const REST_FACTOR: u32 = 20;
const MAX_REST: Duration = Duration::from_secs(30);
/// Past this many claimants with nothing open, their past turns are forgotten.
const MAX_REMEMBERED: usize = 10_000;

/// A queue that is served in rounds, with one item of each claimant to a round.
///
/// A claimant with no other item may use a round that they sat out. Such an item is *light*, and
/// goes ahead of the current round, unless they add another while it waits. So if A has ten items
/// waiting and B has five, they alternate, and an item that C then adds is the next to go.
pub struct FairQueue<T> {
    round: u64,
    arrivals: u64,
    shares: HashMap<Claimant, Share>,
    /// By round, and then by arrival.
    waiting: BTreeMap<(u64, Ticket), (Claimant, T)>,
    /// The round of each item that is waiting.
    rounds: HashMap<Ticket, u64>,
}

#[derive(Default)]
struct Share {
    /// The first round that the claimant has not used.
    next_round: u64,
    /// Items that are waiting, or started and not finished.
    open: usize,
    /// Their latest item, if it was light.
    light: Option<Ticket>,
    /// When their past turns stop counting. Rounds can be too slow to save any up.
    rested_at: Option<Instant>,
}

/// Names an item of a [`FairQueue`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ticket(u64);

impl<T> Default for FairQueue<T> {
    fn default() -> Self {
        Self {
            round: MAX_SAVED_ROUNDS,
            arrivals: 0,
            shares: HashMap::new(),
            waiting: BTreeMap::new(),
            rounds: HashMap::new(),
        }
    }
}

impl<T> FairQueue<T> {
    /// Adds an item, after any others of the same claimant.
    pub fn push(&mut self, claimant: Claimant, item: T) -> Ticket {
        if self.shares.len() > self.waiting.len() + MAX_REMEMBERED {
            self.forget_past_turns();
        }
        let share = self.shares.entry(claimant).or_default();
        if share.open == 0 && share.rested_at.is_some_and(|at| at < Instant::now()) {
            *share = Share::default();
        }
        // Otherwise the first items of many bursts would all go ahead of someone who asks for one.
        if let Some(light) = share.light.take()
            && let Some(round) = self.rounds.get_mut(&light)
            && let Some(entry) = self.waiting.remove(&(*round, light))
        {
            (*round, share.next_round) = (self.round, self.round + 1);
            self.waiting.insert((self.round, light), entry);
        }
        let earliest = match share.open {
            0 => self.round - MAX_SAVED_ROUNDS,
            _ => self.round,
        };
        let (round, ticket) = (share.next_round.max(earliest), Ticket(self.arrivals));
        (share.next_round, share.open) = (round + 1, share.open + 1);
        share.light = (round < self.round).then_some(ticket);
        self.arrivals += 1;
        self.rounds.insert(ticket, round);
        self.waiting.insert((round, ticket), (claimant, item));
        ticket
    }

    /// Takes the item whose turn it is.
    pub fn pop(&mut self) -> Option<T> {
        let (_, claimant, item) = self.start()?;
        self.shares.entry(claimant).or_default().open -= 1;
        Some(item)
    }

    /// Like [`Self::pop`], but the item counts against its claimant until [`Self::finish`].
    pub(super) fn start(&mut self) -> Option<(Ticket, Claimant, T)> {
        let ((round, ticket), (claimant, item)) = self.waiting.pop_first()?;
        self.rounds.remove(&ticket);
        self.round = self.round.max(round);
        Some((ticket, claimant, item))
    }

    /// Ends a turn that was started, and took so long.
    pub(super) fn finish(&mut self, claimant: Claimant, time: Duration) {
        let (share, now) = (self.shares.entry(claimant).or_default(), Instant::now());
        let from = share.rested_at.map_or(now, |at| at.max(now));
        share.rested_at = Some((from + time * REST_FACTOR).min(now + MAX_REST));
        share.open -= 1;
    }

    /// Whether nothing is waiting.
    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    /// Whether the next item is light, if there is one.
    pub(super) fn next_is_light(&self) -> Option<bool> {
        let (&(round, _), _) = self.waiting.first_key_value()?;
        Some(round < self.round)
    }

    /// Takes an item out, if it is still waiting, and gives its claimant the turn back.
    pub(super) fn cancel(&mut self, ticket: Ticket) -> Option<T> {
        let round = self.rounds.remove(&ticket)?;
        let (claimant, item) = self.waiting.remove(&(round, ticket))?;
        let share = self.shares.entry(claimant).or_default();
        share.open -= 1;
        share.next_round -= 1;
        Some(item)
    }

    /// Lets those with nothing open start afresh.
    pub(super) fn forget_past_turns(&mut self) {
        self.shares.retain(|_, share| share.open > 0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fair::player;

    fn add(queue: &mut FairQueue<char>, names: &str) {
        for name in names.chars() {
            queue.push(player(name.into()), name);
        }
    }

    fn take(queue: &mut FairQueue<char>, count: usize) -> String {
        let items = std::iter::from_fn(|| queue.pop());
        items.take(count).collect()
    }

    #[test]
    fn claimants_alternate_and_a_newcomer_goes_next() {
        let mut queue = FairQueue::default();
        add(&mut queue, "aaaaaabbbb");
        assert_eq!(take(&mut queue, 5), "ababa");
        add(&mut queue, "c");
        assert_eq!(take(&mut queue, 9), "cbabaa");
    }

    #[test]
    fn asking_for_one_at_a_time_gains_only_the_saved_rounds() {
        let mut queue = FairQueue::default();
        add(&mut queue, "aaaaab");
        let mut served = String::new();
        while served.len() < 15 {
            served += &take(&mut queue, 1);
            if served.ends_with('b') {
                add(&mut queue, "b");
            }
        }
        assert_eq!(served, "bbbbbbbbabababa");
    }

    #[test]
    fn one_item_goes_ahead_of_bursts_that_have_only_just_begun() {
        let mut queue = FairQueue::default();
        add(&mut queue, "abcabcd");
        assert_eq!(take(&mut queue, 9), "dabcabc");
        assert!(queue.rounds.is_empty());
    }
}
