//! Roulette: the [`Wheel`]s, every [`Bet`] on their layouts, and betting [`System`]s. [`table`]
//! plays it for chips.
//!
//! ```
//! use croupier_game::Chips;
//! use croupier_roulette::{Pocket, Wheel};
//!
//! let wheel = Wheel::SingleZero;
//! let split = wheel.bet_on([Pocket::ZERO, Pocket::number(2).unwrap()]).unwrap();
//! assert_eq!(wheel.net(split, Chips(10), Pocket::ZERO), Chips(170));
//! ```

mod layout;
mod system;
pub mod table;
mod wheel;

pub use layout::{Bet, BetKind};
pub use system::{Bettor, System};
pub use wheel::{Pocket, Wheel};

#[cfg(test)]
mod tests;
