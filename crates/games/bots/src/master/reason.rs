//! Why an action makes sense, as a code to translate.

use croupier_holdem::hand::{Action, Street};

use crate::Situation;
use crate::landscape::outs;

/// With this many big blinds or fewer, a stack is short.
const SHORT_STACK: f64 = 20.0;

/// The kind of play that an action is with these cards. It describes the master's choice in a
/// player's terms, and is worked out after that choice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reason {
    /// The starting hand is good enough to raise from this seat.
    StrongStart,
    /// The starting hand is worth a flop at this price.
    PlayableStart,
    /// The starting hand is too weak for this seat and this action.
    WeakStart,
    /// A raise with a modest hand, to win the blinds.
    Steal,
    /// The stack is too short for a smaller raise.
    ShortStack,
    /// A bet that worse hands will call.
    Value,
    /// A bet with a fair hand, so that others do not draw for free.
    Protection,
    /// A bet with a draw, which can win now or later.
    SemiBluff,
    /// A bet that wins only if better hands fold.
    Bluff,
    /// A check or call with a strong hand, which keeps worse hands in.
    Trap,
    /// A check with a fair hand, which keeps the pot small.
    PotControl,
    /// A check or call with a draw.
    Draw,
    /// A call with a hand that beats the bluffs.
    BluffCatch,
    /// A call with a weak hand, as it costs little beside the pot.
    GoodPrice,
    /// A check with a weak hand.
    NothingToBet,
    /// A fold, as the hand wins too seldom for the price.
    BadPrice,
    /// The opponent's habits call for it: against a stranger it is much rarer.
    OpponentHabit,
}

impl Reason {
    /// A name that never changes, such as `SEMI_BLUFF`.
    pub fn code(self) -> &'static str {
        match self {
            Self::StrongStart => "STRONG_START",
            Self::PlayableStart => "PLAYABLE_START",
            Self::WeakStart => "WEAK_START",
            Self::Steal => "STEAL",
            Self::ShortStack => "SHORT_STACK",
            Self::Value => "VALUE",
            Self::Protection => "PROTECTION",
            Self::SemiBluff => "SEMI_BLUFF",
            Self::Bluff => "BLUFF",
            Self::Trap => "TRAP",
            Self::PotControl => "POT_CONTROL",
            Self::Draw => "DRAW",
            Self::BluffCatch => "BLUFF_CATCH",
            Self::GoodPrice => "GOOD_PRICE",
            Self::NothingToBet => "NOTHING_TO_BET",
            Self::BadPrice => "BAD_PRICE",
            Self::OpponentHabit => "OPPONENT_HABIT",
        }
    }

    /// `standing` is the share of all holdings that the player's is ahead of.
    pub(super) fn of(situation: &Situation, standing: f32, action: Action) -> Self {
        let spot = situation.spot();
        if spot.street == Street::Preflop {
            let is_all_in = |to| situation.story.blinds(to) >= spot.depth - 1e-9;
            return match action {
                Action::RaiseTo(to) if spot.depth <= SHORT_STACK && is_all_in(to) => {
                    Self::ShortStack
                }
                Action::RaiseTo(_) if spot.raises == 0 && standing < 0.75 => Self::Steal,
                Action::RaiseTo(_) if spot.raises > 0 && standing < 0.88 => Self::SemiBluff,
                Action::RaiseTo(_) => Self::StrongStart,
                Action::Call | Action::Check if standing > 0.98 => Self::Trap,
                Action::Call | Action::Check if standing > 0.5 => Self::PlayableStart,
                Action::Call => Self::GoodPrice,
                Action::Check | Action::Fold => Self::WeakStart,
            };
        }
        let draws = outs(situation.hole, situation.board()) >= 4;
        let (is_strong, is_fair) = (standing > 0.8, standing > 0.55);
        match action {
            Action::Fold => Self::BadPrice,
            Action::RaiseTo(_) if is_strong => Self::Value,
            Action::RaiseTo(_) if draws => Self::SemiBluff,
            Action::RaiseTo(_) if !is_fair || spot.raises > 0 => Self::Bluff,
            Action::RaiseTo(_) if spot.street == Street::River => Self::Value,
            Action::RaiseTo(_) => Self::Protection,
            Action::Check if standing > 0.92 && !(spot.last && spot.street == Street::River) => {
                Self::Trap
            }
            Action::Call if standing > 0.92 && spot.street != Street::River => situation
                .legal
                .raise
                .map_or(Self::BluffCatch, |_| Self::Trap),
            Action::Check if is_fair => Self::PotControl,
            _ if draws && !is_strong => Self::Draw,
            Action::Check => Self::NothingToBet,
            Action::Call if is_fair || spot.price() > 0.25 => Self::BluffCatch,
            Action::Call => Self::GoodPrice,
        }
    }
}
