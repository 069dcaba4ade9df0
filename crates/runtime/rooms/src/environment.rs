//! The clock and the randomness that a replica runs on.

use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};

use croupier_game::Timestamp;
use rand_chacha::ChaCha20Rng;

/// Everything that a replica takes from the world besides its store. A simulation fixes both.
pub struct Environment {
    /// This machine's wall clock. Rooms run on it unless the store [has its own](crate::Store::now).
    pub clock: Arc<dyn Fn() -> Timestamp + Send + Sync>,
    /// Seeds every shuffle and tag.
    pub seed: [u8; 32],
}

impl Environment {
    /// The system's clock, and a seed from the operating system.
    pub fn system() -> Self {
        let clock = || {
            let elapsed = SystemTime::now().duration_since(UNIX_EPOCH);
            Timestamp::default() + elapsed.unwrap_or_default()
        };
        Self {
            clock: Arc::new(clock),
            seed: rand::make_rng::<ChaCha20Rng>().get_seed(),
        }
    }
}
