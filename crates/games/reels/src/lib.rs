//! Slot machines: their files, their exact odds, and the proof of a spin.
//!
//! ```
//! use croupier_fair::ServerSeed;
//! use croupier_reels::{CLASSIC, Machine};
//!
//! let machine = Machine::parse(CLASSIC)?;
//! assert_eq!(machine.odds().expected_net(), -6.39);
//!
//! let outcome = machine.spin(&ServerSeed::new([1; 32]), b"a player's seed", 0);
//! assert!(outcome.net() >= -machine.odds().max_loss);
//! # Ok::<(), croupier_reels::FileError>(())
//! ```

mod definition;
mod file;
mod machine;
mod odds;
pub mod proof;
mod text;

pub use machine::{Line, Machine, Outcome, Reel, Symbol};
pub use odds::Odds;
pub use text::{FileError, MAX_FILE_BYTES};

/// The file of the classic machine.
pub const CLASSIC: &str = include_str!("../../../../deploy/games/machines/classic.toml");

/// The id and the file of each machine that comes with Croupier.
pub const BUILT_IN: [(&str, &str); 2] = [
    (
        "bells",
        include_str!("../../../../deploy/games/machines/bells.toml"),
    ),
    ("classic", CLASSIC),
];
