//! What is settled before the first card.

use croupier_game::Chips;
use serde::{Deserialize, Serialize};

use super::{MAX_PLAYERS, Rake, Street};

/// The stakes and the players of a hand, not yet checked.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Setup {
    /// How much may be bet.
    pub structure: Structure,
    /// The players, by [`Position`](super::Position).
    pub entrants: Vec<Entrant>,
    /// Whether a player short of the ante wins only that much from each other ante. Set it when
    /// everybody antes. Unset, as for a big-blind ante, all antes go whole into the main pot.
    pub trim_antes: bool,
    /// What the house takes, if anything.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rake: Option<Rake>,
}

/// How much may be bet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Structure {
    /// Up to the whole stack.
    NoLimit {
        /// The smallest bet, usually the big blind.
        min_bet: Chips,
    },
    /// Up to the size of the pot after calling.
    PotLimit {
        /// The smallest bet, usually the big blind.
        min_bet: Chips,
    },
    /// One bet and four raises a round, all of one size.
    FixedLimit {
        /// The size before the flop and on it.
        small_bet: Chips,
        /// The size on the turn and the river.
        big_bet: Chips,
    },
}

/// One player's stack and forced bets. A short stack pays the ante first, then what it can.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entrant {
    /// The chips before anything is posted.
    pub stack: Chips,
    /// Dead money: it does not count toward a call.
    pub ante: Chips,
    /// Live money. For a dead small blind, give nobody one.
    pub blind: Option<Blind>,
}

/// A live bet made before the deal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Blind {
    /// Why it is posted.
    pub kind: BlindKind,
    /// Its full size, even if the player has less.
    pub amount: Chips,
}

/// Why a blind is posted. Of two equal blinds, the later kind acts last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum BlindKind {
    /// A newcomer's payment to be dealt in at once. It leaves the order of play alone.
    Post,
    /// The small blind.
    Small,
    /// The big blind.
    Big,
    /// A further blind, which acts last before the flop and sets the smallest raise there.
    Straddle,
}

/// Why a [`Setup`] cannot be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SetupError {
    /// Too few or too many players.
    #[error("a hand takes 2 to {MAX_PLAYERS} players, not {0}")]
    Players(usize),
    /// An amount is zero where it may not be, negative or too large.
    #[error("{what} of {amount} is out of range: it must be from {min} to {max}", max = Chips::MAX_AMOUNT)]
    Amount {
        /// Such as "a stack".
        what: &'static str,
        /// The amount given.
        amount: Chips,
        /// The least allowed.
        min: Chips,
    },
    /// The rake, in basis points, is more than the pot.
    #[error("a rake of {0} basis points is more than the whole pot, which is {whole}", whole = Rake::WHOLE)]
    Rake(u16),
}

impl Setup {
    pub(super) fn check(&self) -> Result<(), SetupError> {
        if !(2..=MAX_PLAYERS).contains(&self.entrants.len()) {
            return Err(SetupError::Players(self.entrants.len()));
        }
        let check = |what, amount, min| {
            if (min..=Chips::MAX_AMOUNT).contains(&amount) {
                Ok(())
            } else {
                Err(SetupError::Amount { what, amount, min })
            }
        };
        for street in [Street::Preflop, Street::River] {
            check("a bet size", self.structure.bet_size(street), Chips(1))?;
        }
        if let Some(rake) = self.rake {
            if rake.basis_points > Rake::WHOLE {
                return Err(SetupError::Rake(rake.basis_points));
            }
            check("a rake's cap", rake.cap.unwrap_or(Chips(1)), Chips(1))?;
        }
        for entrant in &self.entrants {
            check("a stack", entrant.stack, Chips(1))?;
            check("an ante", entrant.ante, Chips::ZERO)?;
            if let Some(blind) = entrant.blind {
                check("a blind", blind.amount, Chips(1))?;
            }
        }
        Ok(())
    }
}

impl Structure {
    /// The smallest full bet on `street`.
    #[inline]
    pub fn bet_size(self, street: Street) -> Chips {
        match self {
            Self::NoLimit { min_bet } | Self::PotLimit { min_bet } => min_bet,
            Self::FixedLimit { small_bet, .. } if street <= Street::Flop => small_bet,
            Self::FixedLimit { big_bet, .. } => big_bet,
        }
    }

    #[inline]
    pub(super) fn is_fixed(self) -> bool {
        matches!(self, Self::FixedLimit { .. })
    }
}

impl Blind {
    /// A small blind.
    pub fn small(amount: Chips) -> Self {
        let kind = BlindKind::Small;
        Self { kind, amount }
    }

    /// A big blind.
    pub fn big(amount: Chips) -> Self {
        let kind = BlindKind::Big;
        Self { kind, amount }
    }

    /// A straddle.
    pub fn straddle(amount: Chips) -> Self {
        let kind = BlindKind::Straddle;
        Self { kind, amount }
    }

    /// A newcomer's live post.
    pub fn post(amount: Chips) -> Self {
        let kind = BlindKind::Post;
        Self { kind, amount }
    }
}
