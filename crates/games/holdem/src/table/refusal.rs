//! Why Hold'em turns a request down.

use croupier_fair::EntropyError;

use super::SeatNumber;
use crate::hand;

/// Why a [`Play`](super::Play) or an [`Order`](super::Order) was turned down, in words for the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum RuleViolation {
    #[error("that turn has passed")]
    TurnPassed,
    #[error("it is seat {0}'s turn")]
    NotYourTurn(SeatNumber),
    #[error("you have no cards in that hand")]
    NotInHand,
    #[error("cards can be shown only in the pause after their hand")]
    CannotShowNow,
    #[error(transparent)]
    Illegal(#[from] hand::Refusal),
    #[error("this table does not allow straddles")]
    StraddleNotAllowed,
    #[error("that is not the commitment to the next deck")]
    CommitmentPassed,
    #[error(transparent)]
    Entropy(#[from] EntropyError),
    #[error("no bot sits in seat {0}")]
    NotABot(SeatNumber),
    #[error("team bots sit only at a table whose bot_style is team")]
    TeamNotAllowed,
    #[error("this table does not allow hints")]
    HintsNotAllowed,
}
