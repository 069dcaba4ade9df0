//! What the players add to a shuffle.

use serde::{Deserialize, Serialize};

/// The most bytes that one seat may add.
pub const MAX_ENTROPY_BYTES: usize = 32;

/// One seat's bytes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Contribution {
    /// The seat, as the table numbers it.
    pub seat: u8,
    /// From 1 to [`MAX_ENTROPY_BYTES`] bytes.
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
}

/// The contributions to one shuffle: at most one for each seat, in seat order. There may be none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Vec<Contribution>", into = "Vec<Contribution>")]
pub struct Entropy(Vec<Contribution>);

/// Why some entropy was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EntropyError {
    /// It is empty or too long.
    #[error("entropy must be 1 to {MAX_ENTROPY_BYTES} bytes, not {0}")]
    Length(usize),
    /// A list names this seat twice.
    #[error("seat {0} has entropy twice")]
    RepeatedSeat(u8),
}

impl Entropy {
    /// Sets a seat's bytes, in place of any that it gave before.
    pub fn set(&mut self, seat: u8, bytes: &[u8]) -> Result<(), EntropyError> {
        if !(1..=MAX_ENTROPY_BYTES).contains(&bytes.len()) {
            return Err(EntropyError::Length(bytes.len()));
        }
        let bytes = bytes.to_vec();
        match self.0.binary_search_by_key(&seat, |given| given.seat) {
            Ok(index) => self.0[index].bytes = bytes,
            Err(index) => self.0.insert(index, Contribution { seat, bytes }),
        }
        Ok(())
    }

    /// A seat's bytes.
    pub fn get(&self, seat: u8) -> Option<&[u8]> {
        let given = self.0.iter().find(|given| given.seat == seat)?;
        Some(&given.bytes)
    }

    /// Every contribution, in seat order.
    pub fn contributions(&self) -> &[Contribution] {
        &self.0
    }

    /// As it is hashed: each seat, its length and its bytes.
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        for given in &self.0 {
            bytes.extend([given.seat, given.bytes.len() as u8]);
            bytes.extend(&given.bytes);
        }
        bytes
    }
}

impl TryFrom<Vec<Contribution>> for Entropy {
    type Error = EntropyError;

    fn try_from(contributions: Vec<Contribution>) -> Result<Self, EntropyError> {
        let mut entropy = Self::default();
        for Contribution { seat, bytes } in contributions {
            if entropy.get(seat).is_some() {
                return Err(EntropyError::RepeatedSeat(seat));
            }
            entropy.set(seat, &bytes)?;
        }
        Ok(entropy)
    }
}

impl From<Entropy> for Vec<Contribution> {
    fn from(entropy: Entropy) -> Self {
        entropy.0
    }
}
