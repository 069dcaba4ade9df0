//! Gradient ascent by Adam, with weight decay.

use crate::master::network::{Inputs, Network, Pass, Scores, WEIGHTS};

const MOMENTUM: f32 = 0.9;
const SMOOTHING: f32 = 0.998;

/// Gathers wishes for one network, and moves its weights once there is a batch of them.
pub struct Learner {
    batch: usize,
    decay: f32,
    gathered: usize,
    steps: i32,
    gradient: Vec<f32>,
    /// The running means of the gradient, and of its square.
    means: Vec<f32>,
    squares: Vec<f32>,
}

impl Learner {
    pub fn new(batch: usize, decay: f32) -> Self {
        Self {
            batch,
            decay,
            gathered: 0,
            steps: 0,
            gradient: vec![0.0; WEIGHTS],
            means: vec![0.0; WEIGHTS],
            squares: vec![0.0; WEIGHTS],
        }
    }

    pub fn wish(&mut self, network: &Network, inputs: &Inputs, pass: &Pass, wish: &Scores) {
        network.blame(inputs, pass, wish, &mut self.gradient);
        self.gathered += 1;
    }

    pub fn step_if_due(&mut self, network: &mut Network, rate: f32) {
        if self.gathered < self.batch {
            return;
        }
        (self.gathered, self.steps) = (0, self.steps.saturating_add(1));
        let warmth = (1.0 - SMOOTHING.powi(self.steps)).sqrt();
        let moments = self.means.iter_mut().zip(&mut self.squares);
        let weights = network.weights_mut().iter_mut().zip(&mut self.gradient);
        for ((weight, slope), (mean, square)) in weights.zip(moments) {
            // The small terms keep unused weights clear of subnormal numbers, which are slow.
            *mean += (1.0 - MOMENTUM) * (*slope - *mean) + 1e-20;
            *square += (1.0 - SMOOTHING) * (*slope * *slope - *square) + 1e-12;
            *weight += rate * (warmth * *mean / square.sqrt() - self.decay * *weight);
            *slope = 0.0;
        }
    }
}
