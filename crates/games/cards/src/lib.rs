//! Playing cards, the hand evaluator, ranges and equity.
//!
//! ```
//! use croupier_cards::{evaluate, parse_cards};
//!
//! let cards = parse_cards("K♠ Kh Kd, 5c 5h 10d 2s")?;
//! assert_eq!(evaluate(cards.into_iter().collect()).describe(), "Kings full of fives");
//! # Ok::<(), croupier_cards::CardError>(())
//! ```

mod batch;
mod card;
mod equity;
mod evaluate;
mod holding;
mod outs;
mod parse;
mod range;
mod rules;
mod set;
mod seven;
mod strength;

pub use batch::evaluate_batch;
pub use card::{Card, CardError, Rank, Suit};
pub use equity::{
    Calculation, Equity, EquityError, MAX_PLAYERS, MAX_SAMPLES, Method, Options, PlayerEquity,
    Spot, hand_equity,
};
pub use evaluate::{best_five, evaluate};
pub use holding::Holding;
pub use outs::{Outs, outs};
pub use parse::parse_cards;
pub use range::{MAX_RANGE_BYTES, Range, RangeError, RangeWarning};
pub use set::{CardSet, Cards};
pub use seven::{TABLE_BYTES, evaluate_seven};
pub use strength::{Category, Strength};
