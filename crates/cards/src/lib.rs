//! Playing cards, the hand evaluator, ranges and equity.
//!
//! ```
//! use croupier_cards::{evaluate, parse_cards};
//!
//! let cards = parse_cards("K♠ Kh Kd, 5c 5h 10d 2s")?;
//! assert_eq!(evaluate(cards.into_iter().collect()).describe(), "Kings full of fives");
//! # Ok::<(), croupier_cards::CardError>(())
//! ```

mod card;
mod evaluate;
mod parse;
mod set;
mod strength;

pub use card::{Card, CardError, Rank, Suit};
pub use evaluate::{best_five, evaluate};
pub use parse::parse_cards;
pub use set::{CardSet, Cards};
pub use strength::{Category, Strength};
