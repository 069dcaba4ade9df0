//! One player's part in a hand.

use croupier_game::Chips;
use serde::{Deserialize, Serialize};

use super::Hole;

/// One player's chips and cards.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Player {
    pub(super) stack: Chips,
    pub(super) bet: Chips,
    /// What earlier rounds collected, which decides the pots that the player can win.
    pub(super) staked: Chips,
    pub(super) status: Status,
    pub(super) hole: Option<Hole>,
    pub(super) shown: bool,
    /// Whether the player has acted in this round. Posting is not acting.
    pub(super) acted: bool,
}

/// Whether a player still has a claim to the pot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Status {
    /// In the hand, perhaps all-in.
    In,
    /// Gave up during the betting.
    Folded,
    /// Gave up at the showdown.
    Mucked,
}

impl Player {
    pub(super) fn new(stack: Chips) -> Self {
        Self {
            stack,
            bet: Chips::ZERO,
            staked: Chips::ZERO,
            status: Status::In,
            hole: None,
            shown: false,
            acted: false,
        }
    }

    /// The chips behind.
    #[inline]
    pub fn stack(&self) -> Chips {
        self.stack
    }

    /// The chips bet in this round.
    #[inline]
    pub fn bet(&self) -> Chips {
        self.bet
    }

    /// The bets that have been collected from the player.
    pub fn staked(&self) -> Chips {
        self.staked
    }

    /// Whether the player is in, or how they left.
    pub fn status(&self) -> Status {
        self.status
    }

    /// Whether the player has neither folded nor mucked.
    #[inline]
    pub fn is_in(&self) -> bool {
        self.status == Status::In
    }

    /// Whether the player is in with no chips behind.
    #[inline]
    pub fn is_all_in(&self) -> bool {
        self.is_in() && !self.stack.is_positive()
    }

    /// The hole cards once dealt, for their owner's eyes only.
    pub fn hole(&self) -> Option<Hole> {
        self.hole
    }

    /// The hole cards, if everyone may see them.
    pub fn shown(&self) -> Option<Hole> {
        self.hole.filter(|_| self.shown)
    }

    #[inline]
    pub(super) fn can_bet(&self) -> bool {
        self.is_in() && self.stack.is_positive()
    }

    /// The largest bet that the player can make in this round.
    #[inline]
    pub(super) fn reach(&self) -> Chips {
        self.bet + self.stack
    }

    /// Adds up to `amount` to the bet, and says how much that was.
    #[inline]
    pub(super) fn pay(&mut self, amount: Chips) -> Chips {
        let paid = amount.min(self.stack);
        self.stack -= paid;
        self.bet += paid;
        paid
    }
}
