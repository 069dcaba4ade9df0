//! Places in a hand, counted from the button.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The most players that one hand takes.
pub const MAX_PLAYERS: usize = 10;

/// A place in a hand: 0 is first left of the button, and the last has the button. Heads-up, 0 is
/// therefore the big blind. Messages for people count from `p1`, as hand histories do.
pub type Position = usize;

/// A set of positions, serialised as a bit mask.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Positions(u16);

impl Positions {
    /// Nobody.
    pub const NONE: Self = Self(0);

    /// Whether `position` is in the set.
    #[inline]
    pub fn contains(self, position: Position) -> bool {
        position < MAX_PLAYERS && self.0 >> position & 1 == 1
    }

    /// How many there are.
    #[inline]
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Whether there are none.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The positions, starting left of the button.
    #[inline]
    pub fn iter(mut self) -> impl Iterator<Item = Position> {
        std::iter::from_fn(move || {
            let position = self.first_from(0)?;
            self = self.without(position);
            Some(position)
        })
    }

    #[inline]
    pub(super) fn without(self, position: Position) -> Self {
        Self(self.0 & !(1 << position))
    }

    /// The first member at or after `start`, going round the table.
    #[inline]
    pub(super) fn first_from(self, start: Position) -> Option<Position> {
        let later = self.0 >> start << start;
        let members = if later == 0 { self.0 } else { later };
        (members != 0).then(|| members.trailing_zeros() as Position)
    }
}

/// Leaves out numbers that are no position.
impl FromIterator<Position> for Positions {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Position>>(positions: I) -> Self {
        let valid = positions.into_iter().filter(|&p| p < MAX_PLAYERS);
        Self(valid.fold(0, |mask, position| mask | 1 << position))
    }
}

impl fmt::Debug for Positions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}
