//! Players in order of score, with any rank found quickly.

use std::cmp::Reverse;
use std::collections::HashMap;

use croupier_game::PlayerId;

/// Finding a rank adds up the lengths of the runs, and moving a player shifts part of one. At this
/// size both take about a microsecond for a million players.
const MAX_RUN: usize = if cfg!(test) { 4 } else { 2048 };

/// A place in the order: highest score first, and then lowest id.
pub type Key = (Reverse<i64>, PlayerId);

#[derive(Default)]
pub struct Ranking {
    scores: HashMap<PlayerId, i64>,
    /// Every key in order, cut into runs, none of them empty.
    runs: Vec<Vec<Key>>,
}

impl Ranking {
    pub fn len(&self) -> usize {
        self.scores.len()
    }

    pub fn set(&mut self, player: PlayerId, score: i64) {
        match self.scores.insert(player, score) {
            Some(old) if old == score => return,
            Some(old) => self.unlink((Reverse(old), player)),
            None => {}
        }
        let key = (Reverse(score), player);
        let index = self.run_of(key).min(self.runs.len().saturating_sub(1));
        let Some(run) = self.runs.get_mut(index) else {
            return self.runs.push(vec![key]);
        };
        run.insert(run.partition_point(|other| *other < key), key);
        if run.len() >= MAX_RUN {
            let upper = run.split_off(MAX_RUN / 2);
            self.runs.insert(index + 1, upper);
        }
    }

    pub fn score(&self, player: PlayerId) -> Option<i64> {
        self.scores.get(&player).copied()
    }

    pub fn remove(&mut self, player: PlayerId) {
        if let Some(score) = self.scores.remove(&player) {
            self.unlink((Reverse(score), player));
        }
    }

    /// How many players are ahead of `player`, if they are ranked.
    pub fn position(&self, player: PlayerId) -> Option<usize> {
        self.scores
            .get(&player)
            .map(|&score| self.count_through((Reverse(score), player)) - 1)
    }

    /// How many players are at or ahead of `key`, which need not be anyone's now.
    pub fn count_through(&self, key: Key) -> usize {
        let index = self.run_of(key);
        let within = self
            .runs
            .get(index)
            .map_or(0, |run| run.partition_point(|other| *other <= key));
        self.runs[..index].iter().map(Vec::len).sum::<usize>() + within
    }

    /// The players in order, without the first `skip`.
    pub fn iter_from(&self, mut skip: usize) -> impl Iterator<Item = Key> {
        let mut runs = &self.runs[..];
        while let Some((run, rest)) = runs.split_first()
            && run.len() <= skip
        {
            skip -= run.len();
            runs = rest;
        }
        runs.iter().flatten().skip(skip).copied()
    }

    /// The first run that does not end before `key`.
    fn run_of(&self, key: Key) -> usize {
        self.runs
            .partition_point(|run| run.last().is_some_and(|last| *last < key))
    }

    fn unlink(&mut self, key: Key) {
        let index = self.run_of(key);
        let run = &mut self.runs[index];
        run.remove(run.partition_point(|other| *other < key));
        let left = run.len();
        if left == 0 {
            self.runs.remove(index);
        } else if self
            .runs
            .get(index + 1)
            .is_some_and(|next| left + next.len() <= MAX_RUN / 2)
        {
            let next = self.runs.remove(index + 1);
            self.runs[index].extend(next);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn it_agrees_with_sorting(changes in prop::collection::vec((0..40_u64, prop::option::weighted(0.7, -5..5_i64)), 0..200)) {
            let (mut ranking, mut model) = (Ranking::default(), HashMap::new());
            for (player, score) in changes {
                let player = PlayerId::person(player);
                match score {
                    Some(score) => { ranking.set(player, score); model.insert(player, score); }
                    None => { ranking.remove(player); model.remove(&player); }
                }
                let mut sorted: Vec<Key> = model.iter().map(|(&player, &score)| (Reverse(score), player)).collect();
                sorted.sort();
                prop_assert_eq!(ranking.len(), sorted.len());
                prop_assert_eq!(ranking.iter_from(sorted.len()).next(), None);
                for (position, &key) in sorted.iter().enumerate() {
                    prop_assert_eq!(ranking.position(key.1), Some(position));
                    prop_assert_eq!(ranking.iter_from(position).next(), Some(key));
                }
                let probe = (Reverse(0), player);
                prop_assert_eq!(ranking.count_through(probe), sorted.partition_point(|key| *key <= probe));
            }
        }
    }
}
