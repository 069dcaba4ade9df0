//! Bounds how much is in progress, without letting a few claimants take it all.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;

use super::Claimant;

/// The last quarter of the places is kept for claimants who hold few.
const RESERVE_DIVISOR: usize = 4;
/// It takes at least this many claimants to use up that reserve, or one for each place in it.
const RESERVE_SHARES: usize = 16;

/// A fixed number of places, which are taken or refused at once.
pub struct Places {
    total: usize,
    max_each: usize,
    taken: Arc<Mutex<Taken>>,
}

#[derive(Default)]
struct Taken {
    count: usize,
    by: HashMap<Claimant, usize>,
}

/// Why a place was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoPlace {
    /// The claimant holds as many as one may, which is this many.
    OwnLimit(usize),
    /// None is left, or none but those that are kept for others.
    Full,
}

/// One place, until it is dropped.
pub struct Place {
    taken: Arc<Mutex<Taken>>,
    claimant: Claimant,
    is_first: bool,
}

impl Places {
    /// So many places.
    pub fn new(total: usize) -> Self {
        Self {
            total,
            max_each: usize::MAX,
            taken: Arc::default(),
        }
    }

    /// Also holds each claimant to a number, however many are free.
    #[must_use]
    pub fn at_most_each(self, max_each: usize) -> Self {
        Self { max_each, ..self }
    }

    /// [`Claimant::Service`] stands for many players, so it may take any place that is free.
    pub fn take(&self, claimant: Claimant) -> Result<Place, NoPlace> {
        let mut taken = self.taken.lock();
        let held = taken.by.get(&claimant).copied().unwrap_or(0);
        let (free, reserve) = (self.total - taken.count, self.total / RESERVE_DIVISOR);
        let is_limited = claimant != Claimant::Service;
        let holds_many = is_limited && held >= (reserve / RESERVE_SHARES).max(1);
        if is_limited && held >= self.max_each {
            return Err(NoPlace::OwnLimit(self.max_each));
        } else if free == 0 || (free <= reserve && holds_many) {
            return Err(NoPlace::Full);
        }
        taken.count += 1;
        taken.by.insert(claimant, held + 1);
        Ok(Place {
            taken: Arc::clone(&self.taken),
            claimant,
            is_first: held == 0,
        })
    }
}

impl Place {
    /// Whether the claimant held no other when this one was taken.
    pub fn is_first(&self) -> bool {
        self.is_first
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        let mut taken = self.taken.lock();
        taken.count -= 1;
        match taken.by.get_mut(&self.claimant) {
            Some(held) if *held > 1 => *held -= 1,
            _ => drop(taken.by.remove(&self.claimant)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fair::player;

    fn take_all(places: &Places, claimant: Claimant) -> Vec<Place> {
        std::iter::from_fn(|| places.take(claimant).ok()).collect()
    }

    #[test]
    fn fifteen_who_take_all_that_they_can_leave_room_for_another() {
        for (total, left) in [(64, 2), (128, 4), (4096, 128)] {
            let places = Places::new(total);
            let greedy: Vec<_> = (0..15).map(|n| take_all(&places, player(n))).collect();
            let bystander = take_all(&places, player(99));
            assert_eq!(bystander.len(), left / 2);
            assert_eq!(take_all(&places, Claimant::Service).len(), left / 2);
            drop((greedy, bystander));
            assert_eq!(take_all(&places, Claimant::Service).len(), total);
            assert!(places.taken.lock().by.is_empty());
        }
    }
}
