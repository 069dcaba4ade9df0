//! The model as a race, which takes polynomial time.
//!
//! Let each player arrive after an exponential wait whose rate is their stack. The order of arrival
//! is then the model's order of finish. A player's equity is the integral, over the time at which
//! they arrive, of the prize for the number who came before. On a logarithmic scale of time that
//! integrand is smooth and vanishes at both ends, so the trapezoid rule converges very fast.

/// A chance below this is dropped.
const NEGLIGIBLE: f64 = 1e-13;
/// The integral starts when this many are expected to have arrived.
const FIRST_ARRIVALS: f64 = 1e-9;
/// It ends once the smallest stack has waited this many times its mean.
const LAST_WAIT: f64 = 25.0;

/// The chances that exactly `fewest`, `fewest + 1` and so on have arrived.
struct Arrivals {
    fewest: usize,
    chances: Vec<f64>,
}

impl Arrivals {
    fn at(time: f64, stacks: &[f64]) -> Self {
        let (mut fewest, mut chances, mut next) = (0, vec![1.0], Vec::new());
        for stack in stacks {
            let came = -(-stack * time).exp_m1();
            next.clear();
            next.push(chances[0] * (1.0 - came));
            let pairs = chances.iter().zip(&chances[1..]);
            next.extend(pairs.map(|(fewer, same)| fewer * came + same * (1.0 - came)));
            next.push(chances[chances.len() - 1] * came);
            let start = next.iter().take_while(|&&it| it < NEGLIGIBLE).count();
            let end = next.iter().rposition(|&it| it >= NEGLIGIBLE);
            fewest += start;
            chances.clear();
            chances.extend(&next[start..=end.unwrap_or(start)]);
        }
        Self { fewest, chances }
    }

    /// The expected prize of a player who arrives now, and who was counted with the chance `came`.
    /// They are taken out of the count from whichever end does not magnify rounding errors.
    fn prize_without(&self, came: f64, prizes: &[f64]) -> f64 {
        let prize = |before: usize| prizes.get(before).copied().unwrap_or(0.0);
        let counts = self.chances.iter().enumerate();
        let counts = counts.map(|(index, chance)| (self.fewest + index, chance));
        let larger = came.max(1.0 - came);
        let (scale, carry) = (1.0 / larger, (1.0 - larger) / larger);
        let (mut others, mut expected) = (0.0, 0.0);
        if came <= 0.5 {
            for (count, chance) in counts {
                others = chance * scale - others * carry;
                expected += others * prize(count);
            }
        } else {
            for (count, chance) in counts.rev().filter(|&(count, _)| count > 0) {
                others = chance * scale - others * carry;
                expected += others * prize(count - 1);
            }
        }
        expected
    }
}

/// The stacks are positive, and there are no more prizes than stacks.
pub fn equities(stacks: &[f64], prizes: &[f64]) -> Vec<f64> {
    let smallest = stacks.iter().copied().fold(f64::INFINITY, f64::min);
    // The time of the k-th arrival varies by about one part in the root of k.
    let step = (1.0 / (prizes.len() as f64).sqrt()).min(0.2);
    let mut time = FIRST_ARRIVALS / stacks.iter().sum::<f64>();
    let mut equities = vec![0.0; stacks.len()];
    while time * smallest < LAST_WAIT {
        let arrivals = Arrivals::at(time, stacks);
        if arrivals.fewest > prizes.len() {
            break;
        }
        for (equity, stack) in equities.iter_mut().zip(stacks) {
            let wait = stack * time;
            if wait < LAST_WAIT {
                let prize = arrivals.prize_without(-(-wait).exp_m1(), prizes);
                *equity += step * wait * (-wait).exp() * prize.max(0.0);
            }
        }
        time *= step.exp();
    }
    equities
}
