//! The master's two networks, and the file that holds them.

use std::sync::LazyLock;

use croupier_holdem::hand::Street;

use super::network::{Network, WEIGHTS};

/// One network for before the flop, and one for after it.
#[derive(Clone)]
pub struct Blueprint(pub [Network; 2]);

/// Written by the example `train_master`.
const FILE: &[u8; 2 * WEIGHTS * size_of::<f32>()] = include_bytes!("blueprint.bin");

pub static TRAINED: LazyLock<Blueprint> = LazyLock::new(|| {
    let mut weights = FILE.as_chunks().0.iter().copied().map(f32::from_le_bytes);
    Blueprint([(); 2].map(|()| Network::from_fn(|_| weights.next().unwrap_or_default())))
});

/// Which of the networks plays a street.
pub fn phase(street: Street) -> usize {
    usize::from(street != Street::Preflop)
}

impl Blueprint {
    pub fn on(&self, street: Street) -> &Network {
        &self.0[phase(street)]
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let weights = self.0.iter().flat_map(Network::weights);
        weights.flat_map(|weight| weight.to_le_bytes()).collect()
    }
}
