//! The randomness of a round of blackjack or roulette. `docs/games/fairness.md` specifies every byte.

use serde::{Deserialize, Serialize};

use crate::shuffle::sha256;
use crate::{Bytes, Digest, Entropy, EntropyError, ServerSeed};

/// A round's secret and the players' entropy. Once the round has ended, both are its proof.
#[derive(Clone, Serialize, Deserialize)]
pub struct RoundSeed {
    secret: Bytes<32>,
    entropy: Entropy,
}

impl RoundSeed {
    /// The seed with these random bytes, and this entropy so far.
    pub fn new(secret: [u8; 32], entropy: Entropy) -> Self {
        let secret = Bytes(secret);
        Self { secret, entropy }
    }

    /// What is published before any entropy is taken.
    pub fn commitment(&self) -> Digest {
        ServerSeed::new(self.secret.0).commitment()
    }

    /// The secret itself, which tells every card and the number.
    pub fn reveal(&self) -> Bytes<32> {
        self.secret
    }

    /// What the players have added.
    pub fn entropy(&self) -> &Entropy {
        &self.entropy
    }

    /// Sets a seat's entropy, in place of any that it gave before.
    pub fn set_entropy(&mut self, seat: u8, bytes: &[u8]) -> Result<(), EntropyError> {
        self.entropy.set(seat, bytes)
    }

    /// Gives `play` the round's random numbers from the first on, each less than its argument.
    pub fn draw<T>(&self, play: impl FnOnce(&mut dyn FnMut(u32) -> u32) -> T) -> T {
        let (seed, player_seed) = (ServerSeed::new(self.secret.0), self.player_seed());
        let mut draws = seed.draws(&player_seed.0, 0);
        play(&mut |bound| draws.below(bound))
    }

    /// All the entropy, as one hash.
    pub fn player_seed(&self) -> Digest {
        sha256("croupier/v1/round", [&self.entropy.to_bytes()[..]])
    }
}
