//! Hand histories in the PHH format: reading, replaying, writing and verifying.
//!
//! ```
//! let text = "
//!     variant = 'NT'
//!     antes = [0, 0]
//!     blinds_or_straddles = [0.5, 1]
//!     min_bet = 1
//!     starting_stacks = [100, inf]
//!     actions = ['d dh p1 ????', 'd dh p2 AsKd', 'p2 f']
//! ";
//! for section in croupier_phh::sections(text) {
//!     let outcome = section.read()?.replay()?;
//!     assert_eq!(outcome.finishing_stacks[0].to_string(), "100.5");
//! }
//! # Ok::<(), croupier_phh::Error>(())
//! ```

mod action;
mod amount;
mod concealed;
mod error;
mod export;
mod fields;
mod foreign;
mod proof;
mod rake;
mod record;
mod replay;
mod section;
mod stream;

pub use amount::Amount;
pub use error::Error;
pub use export::{Export, export};
pub use proof::SCRIPTED_MARK;
pub use record::Record;
pub use replay::Outcome;
pub use section::{MAX_HAND_BYTES, Section, sections};
pub use stream::{decode, read_sections};
