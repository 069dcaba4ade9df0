//! The seeds behind slot spins. `docs/games/slots.md` specifies every byte.

use std::fmt;

use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

use crate::shuffle::sha256;
use crate::{Bytes, Digest};

/// The longest seed that a player may send.
pub const MAX_PLAYER_SEED_BYTES: usize = 64;

/// The server's secret behind a run of spins. `Debug` shows only its commitment.
#[derive(Clone)]
pub struct ServerSeed {
    secret: Bytes<32>,
    keyed: Hmac<Sha256>,
}

impl ServerSeed {
    /// The seed with these random bytes.
    pub fn new(secret: [u8; 32]) -> Self {
        Self {
            secret: Bytes(secret),
            keyed: Hmac::new_from_slice(&secret).expect("HMAC takes a key of any length"),
        }
    }

    /// What is published before any player's seed is taken.
    pub fn commitment(&self) -> Digest {
        sha256("", [&self.secret.0[..]])
    }

    /// The bytes themselves, which tell the result of every spin to come.
    pub fn reveal(&self) -> Bytes<32> {
        self.secret
    }

    /// The random numbers of one spin.
    pub fn draws<'a>(&'a self, player_seed: &'a [u8], counter: u64) -> Draws<'a> {
        Draws {
            seed: self,
            player_seed,
            counter,
            block: [0; 32],
            drawn: 0,
        }
    }
}

impl fmt::Debug for ServerSeed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ServerSeed({})", self.commitment())
    }
}

/// An endless run of random numbers, fixed by two seeds and a counter.
pub struct Draws<'a> {
    seed: &'a ServerSeed,
    player_seed: &'a [u8],
    counter: u64,
    block: [u8; 32],
    drawn: u32,
}

impl Draws<'_> {
    /// A number less than `bound`, each as likely as any other.
    ///
    /// # Panics
    ///
    /// If `bound` is zero.
    pub fn below(&mut self, bound: u32) -> u32 {
        // Words past the last whole multiple of `bound` would favour the low numbers.
        let limit = (1 << 32) - (1 << 32) % u64::from(bound);
        loop {
            let word = self.word();
            if u64::from(word) < limit {
                return word % bound;
            }
        }
    }

    fn word(&mut self) -> u32 {
        let (block, index) = (self.drawn / 8, self.drawn % 8);
        if index == 0 {
            let mut mac = self.seed.keyed.clone();
            mac.update(b"croupier/v1/spin");
            mac.update(&self.counter.to_be_bytes());
            mac.update(&block.to_be_bytes());
            mac.update(self.player_seed);
            self.block = mac.finalize().into_bytes().into();
        }
        self.drawn += 1;
        u32::from_be_bytes(self.block.as_chunks().0[index as usize])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// With a bare remainder, half of these draws would fall in the lowest third.
    #[test]
    fn a_bound_that_does_not_divide_the_word_has_no_bias() {
        let seed = ServerSeed::new([1; 32]);
        let mut draws = seed.draws(b"", 0);
        let low = (0..30_000)
            .filter(|_| draws.below(3 << 30) < 1 << 30)
            .count();
        assert!((9_700..10_300).contains(&low), "{low}");
    }

    #[test]
    fn debug_hides_the_secret() {
        assert!(!format!("{:?}", ServerSeed::new([1; 32])).contains("010101"));
    }
}
