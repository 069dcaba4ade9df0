//! Randomness that players can check. `docs/games/fairness.md` specifies every byte.
//!
//! ```
//! use croupier_fair::{Entropy, SealedDeck, hole_indices};
//!
//! let deck = SealedDeck::from_secret([7; 32]);
//! let commitment = deck.commitment(); // Published before any entropy is taken.
//!
//! let mut entropy = Entropy::default();
//! entropy.set(3, b"a player's dice")?;
//! let deal = deck.shuffle(&entropy);
//!
//! let proof = deal.proof(hole_indices(0));
//! proof.verify()?;
//! assert_eq!(proof.commitment, commitment);
//! assert_eq!(proof.card(0), Some(deal.hole(0)[0]));
//! assert_eq!(proof.card(2), None);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bytes;
mod deck;
mod entropy;
mod proof;
mod round;
mod seed;
mod shuffle;

pub use bytes::{Bytes, Digest, InvalidBytes, Salt};
pub use deck::{DECK_SIZE, Deal, SealedDeck, board_index, hole_indices};
pub use entropy::{Contribution, Entropy, EntropyError, MAX_ENTROPY_BYTES};
pub use proof::{Opening, Proof, ProofError};
pub use round::RoundSeed;
pub use seed::{Draws, MAX_PLAYER_SEED_BYTES, ServerSeed};
