//! Blackjack: a [`Round`] by a table's [`HouseRules`], and the [`Odds`] of those rules. [`table`]
//! plays it for chips.
//!
//! ```
//! use croupier_blackjack::{HouseRules, Odds};
//!
//! let edge = Odds::new(HouseRules::default()).house_edge();
//! assert_eq!(format!("{:.2}%", edge * 100.0), "0.33%");
//! ```

mod holding;
mod odds;
mod round;
mod rules;
mod shoe;
pub mod table;

pub use holding::{Counts, Holding, Value};
pub use odds::{ChartRow, DealerOutcomes, Odds, Play, RowKind, Situation, Values};
pub use round::{Hand, Next, Player, Refusal, Round};
pub use rules::{Action, Actions, Doubling, HouseRules, Payout};
pub use shoe::Shoe;
