//! The entries: their stacks, and the order in which they finish.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use croupier_game::{Chips, PlayerId};

use crate::prizes::apportion;
use crate::{Damaged, Entry, EntryId, EntryState, Finish, Prizes, TableId};

#[derive(Clone, Debug, Default)]
pub(crate) struct Field {
    rows: Vec<Entry>,
    latest: BTreeMap<PlayerId, EntryId>,
    /// The entries that were not refunded.
    size: u32,
    /// The sum of the stacks. Damaged rows cannot overflow it.
    chips: i128,
    knocked_out: BTreeSet<(TableId, Reverse<Chips>, EntryId)>,
    /// Those who are out with no final place, by how many they outlasted.
    out: BTreeSet<(u32, EntryId)>,
    changed: Vec<EntryId>,
}

impl Field {
    pub fn rows(&self) -> &[Entry] {
        &self.rows
    }

    pub fn get(&self, id: EntryId) -> Option<&Entry> {
        self.rows.get(id.0 as usize)
    }

    pub fn latest(&self, player: PlayerId) -> Option<&Entry> {
        self.get(*self.latest.get(&player)?)
    }

    pub fn size(&self) -> u32 {
        self.size
    }

    pub fn chips(&self) -> i128 {
        self.chips
    }

    pub fn stack(&self, id: EntryId) -> Option<Chips> {
        match self.get(id)?.state {
            EntryState::Seated { stack, .. } => Some(stack),
            _ => None,
        }
    }

    pub fn registered(&self) -> Vec<EntryId> {
        let waiting = (self.rows.iter()).filter(|entry| entry.state == EntryState::Registered);
        waiting.map(|entry| entry.id).collect()
    }

    pub fn register(&mut self, player: PlayerId) -> EntryId {
        let next = EntryId(self.rows.len() as u32);
        let (id, reentry) = match self.latest(player) {
            Some(entry) if entry.state == EntryState::Refunded => (entry.id, entry.reentry),
            Some(entry) => (next, entry.reentry + 1),
            None => (next, 0),
        };
        self.put(Entry {
            id,
            player,
            reentry,
            absent: false,
            state: EntryState::Registered,
        });
        self.changed.push(id);
        id
    }

    pub fn edit(&mut self, id: EntryId, change: impl FnOnce(&mut Entry)) -> Entry {
        let mut entry = self.rows[id.0 as usize];
        change(&mut entry);
        if entry != self.rows[id.0 as usize] {
            self.put(entry);
            self.changed.push(id);
        }
        entry
    }

    /// Every change of an entry passes through here, which keeps the totals and indexes true.
    fn put(&mut self, entry: Entry) {
        let id = entry.id;
        let before = match self.rows.get_mut(id.0 as usize) {
            Some(row) => std::mem::replace(row, entry).state,
            None => {
                self.rows.push(entry);
                self.latest.insert(entry.player, id);
                EntryState::Refunded
            }
        };
        self.size += u32::from(entry.state != EntryState::Refunded);
        self.size -= u32::from(before != EntryState::Refunded);
        match before {
            EntryState::Seated { stack, .. } => self.chips -= i128::from(stack.0),
            EntryState::KnockedOut { table, last_stack } => {
                self.knocked_out.remove(&(table, Reverse(last_stack), id));
            }
            EntryState::Out { outlasted } => _ = self.out.remove(&(outlasted, id)),
            _ => {}
        }
        match entry.state {
            EntryState::Seated { stack, .. } => self.chips += i128::from(stack.0),
            EntryState::KnockedOut { table, last_stack } => {
                self.knocked_out.insert((table, Reverse(last_stack), id));
            }
            EntryState::Out { outlasted } => _ = self.out.insert((outlasted, id)),
            _ => {}
        }
    }

    /// How many were knocked out in the round of hands that is being played.
    pub fn unranked(&self) -> u32 {
        self.knocked_out.len() as u32
    }

    /// Ranks those who went out in one hand, or in one round of hands, behind the `seated`. At each
    /// table the larger stack ranks higher. The best of each table tie, and so do the next best.
    pub fn rank_knockouts(&mut self, seated: u32) {
        let knocked_out: Vec<_> = self.knocked_out.iter().copied().collect();
        let mut ranked = Vec::new();
        for table in knocked_out.chunk_by(|a, b| a.0 == b.0) {
            for (rank, equals) in table.chunk_by(|a, b| a.1 == b.1).enumerate() {
                ranked.extend(equals.iter().map(|&(.., id)| (rank, id)));
            }
        }
        ranked.sort_unstable();
        let mut outlasted = self.size.saturating_sub(seated);
        for tied in ranked.chunk_by(|a, b| a.0 == b.0) {
            outlasted = outlasted.saturating_sub(tied.len() as u32);
            for &(_, id) in tied {
                self.edit(id, |entry| entry.state = EntryState::Out { outlasted });
            }
        }
    }

    /// Gives those who are out their places and prizes. The field must be complete.
    pub fn settle(&mut self, prizes: &Prizes, finishes: &mut Vec<Finish>) {
        let out: Vec<_> = self.out.iter().copied().collect();
        for tied in out.chunk_by(|a, b| a.0 == b.0) {
            let last = self.size.saturating_sub(tied[0].0);
            let place = last.saturating_sub(tied.len() as u32) + 1;
            let shares = apportion(prizes.total(place, last), &vec![Chips(1); tied.len()]);
            for (&(_, id), prize) in tied.iter().zip(shares) {
                finishes.push(self.finish(id, place, prize));
            }
        }
    }

    /// Ranks all who still have chips by them, and shares out the prizes that are left. A lone
    /// winner thus gets first prize.
    pub fn settle_survivors(&mut self, prizes: &Prizes, finishes: &mut Vec<Finish>) {
        let with_stack = |entry: &Entry| Some((self.stack(entry.id)?, entry.id));
        let mut left: Vec<_> = self.rows.iter().filter_map(with_stack).collect();
        left.sort_by_key(|&(stack, _)| Reverse(stack));
        let stacks: Vec<_> = left.iter().map(|&(stack, _)| stack).collect();
        for ((stack, id), prize) in left.into_iter().zip(prizes.on_cancellation(&stacks)).rev() {
            let place = stacks.partition_point(|&other| other > stack) as u32 + 1;
            finishes.push(self.finish(id, place, prize));
        }
    }

    fn finish(&mut self, id: EntryId, place: u32, prize: Chips) -> Finish {
        let state = EntryState::Finished { place, prize };
        Finish {
            entry: id,
            player: self.edit(id, |entry| entry.state = state).player,
            place,
            prize,
        }
    }

    /// The entries that were not refunded, best first.
    pub fn standings(&self) -> Vec<Entry> {
        let mut entries = self.rows.clone();
        entries.retain(|entry| entry.state != EntryState::Refunded);
        entries.sort_by_key(|entry| match entry.state {
            EntryState::Registered | EntryState::Refunded => (0, 0),
            EntryState::Seated { stack, .. } => (1, -stack.0),
            EntryState::KnockedOut { .. } => (2, 0),
            EntryState::Out { outlasted } => (3, -i64::from(outlasted)),
            EntryState::Finished { place, .. } => (4, place.into()),
        });
        entries
    }

    pub fn take_changed(&mut self) -> Vec<Entry> {
        self.changed.sort_unstable();
        self.changed.dedup();
        (self.changed.drain(..).map(|id| self.rows[id.0 as usize])).collect()
    }

    pub fn load(&mut self, entry: Entry) -> Result<(), Damaged> {
        if entry.id.0 as usize > self.rows.len() {
            return Err(Damaged("an entry is missing"));
        } else if matches!(entry.state, EntryState::Seated { stack, .. } if !stack.is_positive()) {
            return Err(Damaged("a seated player has no chips"));
        }
        self.put(entry);
        Ok(())
    }
}
