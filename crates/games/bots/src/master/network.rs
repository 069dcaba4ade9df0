//! A small neural network, from what a player sees to a score for each slot of the menu.

use super::menu::SLOTS;

pub const INPUTS: usize = 136;
const FIRST: usize = 96;
const SECOND: usize = 48;
/// The slots, rounded up to whole vectors.
const OUTPUTS: usize = SLOTS.next_multiple_of(8);

const SECOND_START: usize = (INPUTS + 1) * FIRST;
const THIRD_START: usize = SECOND_START + (FIRST + 1) * SECOND;
pub const WEIGHTS: usize = THIRD_START + (SECOND + 1) * OUTPUTS;

pub type Inputs = [f32; INPUTS];
pub type Scores = [f32; SLOTS];

/// Three layers, one after another. Each has a row of weights for every input, then one of biases.
#[derive(Clone)]
pub struct Network(Vec<f32>);

/// What each layer made of some inputs.
pub struct Pass {
    first: [f32; FIRST],
    second: [f32; SECOND],
    pub scores: Scores,
}

impl Network {
    /// Takes each weight from `weight`, which is told whether it is one of the first layer's.
    pub fn from_fn(mut weight: impl FnMut(bool) -> f32) -> Self {
        Self((0..WEIGHTS).map(|at| weight(at < SECOND_START)).collect())
    }

    pub fn weights(&self) -> &[f32] {
        &self.0
    }

    pub fn weights_mut(&mut self) -> &mut [f32] {
        &mut self.0
    }

    pub fn run(&self, inputs: &Inputs) -> Pass {
        let first = layer(&self.0, inputs).map(|sum: f32| sum.max(0.0));
        let second = layer(&self.0[SECOND_START..], &first).map(|sum: f32| sum.max(0.0));
        let outputs: [f32; OUTPUTS] = layer(&self.0[THIRD_START..], &second);
        Pass {
            first,
            second,
            scores: std::array::from_fn(|slot| outputs[slot]),
        }
    }

    /// Adds to `gradient` the change of weights that would move the scores towards `wish`.
    pub fn blame(&self, inputs: &Inputs, pass: &Pass, wish: &Scores, gradient: &mut [f32]) {
        let mut outputs = [0.0; OUTPUTS];
        outputs[..SLOTS].copy_from_slice(wish);
        let second = back(&self.0[THIRD_START..], &pass.second, &outputs);
        let first = back(&self.0[SECOND_START..], &pass.first, &second);
        gather(&mut gradient[THIRD_START..], &pass.second, &outputs);
        gather(&mut gradient[SECOND_START..], &pass.first, &second);
        gather(gradient, inputs, &first);
    }
}

/// Most inputs are zero. Listing the rest without a branch is what makes a layer quick.
fn active<const N: usize>(inputs: &[f32; N]) -> impl Iterator<Item = usize> {
    let (mut list, mut count) = ([0_u8; 256], 0_u8);
    for (index, &input) in inputs.iter().enumerate() {
        list[usize::from(count)] = index as u8;
        count += u8::from(input != 0.0);
    }
    (0..count).map(move |nth| list[usize::from(nth)].into())
}

fn layer<const IN: usize, const OUT: usize>(weights: &[f32], inputs: &[f32; IN]) -> [f32; OUT] {
    let rows = weights.as_chunks::<OUT>().0;
    let mut sums = rows[IN];
    for index in active(inputs) {
        add(&mut sums, &rows[index], inputs[index]);
    }
    sums
}

fn back<const IN: usize, const OUT: usize>(
    weights: &[f32],
    inputs: &[f32; IN],
    wish: &[f32; OUT],
) -> [f32; IN] {
    let (rows, mut wishes) = (weights.as_chunks::<OUT>().0, [0.0; IN]);
    for index in active(inputs) {
        let mut lanes = [0.0; 8];
        for (row, wish) in rows[index]
            .as_chunks::<8>()
            .0
            .iter()
            .zip(wish.as_chunks::<8>().0)
        {
            lanes = std::array::from_fn(|lane| lanes[lane] + row[lane] * wish[lane]);
        }
        wishes[index] = lanes.iter().sum();
    }
    wishes
}

fn gather<const IN: usize, const OUT: usize>(
    gradient: &mut [f32],
    inputs: &[f32; IN],
    wish: &[f32; OUT],
) {
    let rows = gradient.as_chunks_mut::<OUT>().0;
    add(&mut rows[IN], wish, 1.0);
    for index in active(inputs) {
        add(&mut rows[index], wish, inputs[index]);
    }
}

#[inline(always)]
fn add<const N: usize>(sums: &mut [f32; N], row: &[f32; N], factor: f32) {
    for (sum, weight) in sums.iter_mut().zip(row) {
        *sum += weight * factor;
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn the_gradient_is_the_slope_of_the_scores() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let network = Network::from_fn(|_| rng.random_range(-0.2..0.2));
        let inputs = [(); INPUTS].map(|()| rng.random_range(-1.0..1.0_f32).max(0.0));
        let mut gradient = vec![0.0; WEIGHTS];
        let wish = [0.0, 1.0, 0.0, 0.0, 0.0, 0.0];
        network.blame(&inputs, &network.run(&inputs), &wish, &mut gradient);
        assert!(gradient.iter().any(|slope| slope.abs() > 0.1));
        for at in (0..WEIGHTS).step_by(7) {
            let mut moved = network.clone();
            moved.0[at] += 1e-3;
            let slope = (moved.run(&inputs).scores[1] - network.run(&inputs).scores[1]) / 1e-3;
            assert!((slope - gradient[at]).abs() < 5e-3, "weight {at}");
        }
    }
}
