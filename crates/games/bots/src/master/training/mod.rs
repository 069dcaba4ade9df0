//! Makes the master's weights, in two steps.
//!
//! First the network imitates recorded players. Then it plays itself at tables of every kind, and
//! follows the gradient of its winnings less a charge for straying from that imitation. The charge
//! makes self-play settle near an equilibrium, where it would otherwise go round in circles.

mod deal;
mod game;
mod imitation;
mod learner;
mod self_play;
mod tables;

use croupier_holdem::hand::{History, Position};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use crate::arena::Failure;

/// A hand to learn from.
pub struct Recorded {
    /// Every player whose cards it gives is learnt from.
    pub history: History,
    /// The player whose style to take, where the players differ.
    pub model: Option<Position>,
}

/// The contents of `blueprint.bin`, after imitating `recorded` and then playing `hands` hands.
/// `progress` is told the hands played, now and then.
pub fn train(
    recorded: &[Recorded],
    hands: u64,
    seed: u64,
    progress: impl FnMut(u64),
) -> Result<Vec<u8>, Failure> {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
    let imitation = imitation::fit(recorded, rng)?;
    Ok(self_play::improve(&imitation, hands, rng, progress)?.to_bytes())
}
