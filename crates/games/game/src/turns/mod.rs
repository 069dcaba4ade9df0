//! Turn-based games for any number of players, with nothing hidden.
//!
//! A game supplies its [`Rules`]. [`Turns`] keeps the order of play, and [`Turns::play_out`] runs
//! a whole game with no server. [`TurnBased`] adds the clock, to make a contest for a
//! [`Match`](crate::matches::Match).

mod contest;
mod level;
mod order;

use rand::Rng;
use serde::{Deserialize, Serialize};

pub use contest::{Pace, Play, Turn, TurnBased, TurnEvent, TurnRefusal, TurnView};
pub use level::{Level, UnknownLevel};
pub use order::Order;

use crate::matches::Ending;

/// A position, and how it may change. Seats count from 0.
pub trait Rules: Clone {
    /// What a player does on a turn.
    type Move: Clone;
    /// Why a move is not allowed.
    type Illegal;

    /// Makes a move for `seat`, or refuses it and changes nothing.
    fn play(&mut self, seat: usize, chosen: Self::Move) -> Result<(), Self::Illegal>;

    /// How the game has ended, if it has. It is asked after every move.
    fn ending(&self) -> Option<Ending>;

    /// A legal move for `order.current()`, as the computer would choose it. It is asked only
    /// while the game has not ended.
    fn choose(&self, level: Level, order: &Order, rng: &mut (impl Rng + ?Sized)) -> Self::Move;
}

/// A game in progress: the position, and whose turn it is.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Turns<R> {
    position: R,
    order: Order,
    ending: Option<Ending>,
}

/// Why a move was not made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MoveError<I> {
    /// The game has ended.
    #[error("the game has ended")]
    Ended,
    /// The rules do not allow it.
    #[error("{0}")]
    Illegal(I),
}

impl<R: Rules> Turns<R> {
    /// Starts from `position`.
    pub fn new(position: R, order: Order) -> Self {
        Self {
            ending: position.ending(),
            position,
            order,
        }
    }

    /// The position now.
    pub fn position(&self) -> &R {
        &self.position
    }

    /// Who is to move, and in which round. Once the game has ended, who moved last.
    pub fn order(&self) -> &Order {
        &self.order
    }

    /// How the game has ended, if it has.
    pub fn ending(&self) -> Option<Ending> {
        self.ending
    }

    /// Moves for whoever is to move, checks for an end, and passes the turn.
    #[inline]
    pub fn play(&mut self, chosen: R::Move) -> Result<(), MoveError<R::Illegal>> {
        if self.ending.is_some() {
            return Err(MoveError::Ended);
        }
        let seat = self.order.current();
        (self.position.play(seat, chosen)).map_err(MoveError::Illegal)?;
        self.ending = self.position.ending();
        if self.ending.is_none() {
            self.order.advance();
        }
        Ok(())
    }

    /// The computer's move for whoever is to move, or `None` if the game has ended.
    #[inline]
    pub fn suggest(&self, level: Level, rng: &mut (impl Rng + ?Sized)) -> Option<R::Move> {
        let choose = || self.position.choose(level, &self.order, rng);
        self.ending.is_none().then(choose)
    }

    /// Plays to the end, asking `player` for every move. It stops at an illegal one.
    pub fn play_out(
        &mut self,
        mut player: impl FnMut(&R, &Order) -> R::Move,
    ) -> Result<Ending, MoveError<R::Illegal>> {
        loop {
            match self.ending {
                Some(ending) => return Ok(ending),
                None => self.play(player(&self.position, &self.order))?,
            }
        }
    }
}
