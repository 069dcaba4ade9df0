//! Why a table turns a command down.

use std::time::Duration;

use croupier_fair::EntropyError;
use croupier_game::Chips;

use super::SeatNumber;
use crate::hand;

/// Why a [`Command`](super::Command) was turned down, in words for the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum Refusal {
    #[error("there is no such table")]
    NotInvited,
    #[error("the table is closing")]
    Closed,
    #[error("the tables are closed for maintenance")]
    Maintenance,
    #[error("the table is checking its books; try again in a moment")]
    Recovering,
    #[error("the table is full")]
    Full,
    #[error("a bot will give up its seat as soon as it is out of this hand; try again in a moment")]
    BotsInHand,
    #[error("seat {0} is taken")]
    SeatTaken(SeatNumber),
    #[error("the seats are numbered from 1 to {0}")]
    NoSuchSeat(u8),
    #[error("you already sit in seat {0}")]
    AlreadySeated(SeatNumber),
    #[error("you do not sit at this table")]
    NotSeated,
    #[error("you are leaving this table")]
    Leaving,
    #[error("you can bring from {min} to {max} chips")]
    BuyIn { min: Chips, max: Chips },
    #[error("you already have the table's largest buy-in of {0} chips")]
    StackFull(Chips),
    #[error("your last buy-in is still on its way; try again in a moment")]
    BuyInPending,
    #[error("you have no chips; top up first")]
    NoChips,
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
    #[error("you are chatting too fast")]
    ChatTooFast { retry_after: Duration },
    #[error("only the host of an invite-only table may do that")]
    NotHost,
    #[error("no bot sits in seat {0}")]
    NotABot(SeatNumber),
    #[error("team bots sit only at a table whose bot_style is team")]
    TeamNotAllowed,
    #[error("this table does not allow hints")]
    HintsNotAllowed,
}
