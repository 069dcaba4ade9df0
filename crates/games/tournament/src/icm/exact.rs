//! Counts every order of finish, by the set of players who have taken the best places.

/// The stacks are positive, and there are no more prizes than stacks.
pub fn equities(stacks: &[f64], prizes: &[f64]) -> Vec<f64> {
    let mut equities = vec![0.0; stacks.len()];
    let mut chances = vec![0.0; 1 << stacks.len()];
    chances[0] = 1.0;
    for placed in 0..chances.len() {
        let Some(prize) = prizes.get(placed.count_ones() as usize) else {
            continue;
        };
        let rest = || (0..stacks.len()).filter(move |player| placed >> player & 1 == 0);
        let per_chip = chances[placed] / rest().map(|player| stacks[player]).sum::<f64>();
        for player in rest() {
            let chance = per_chip * stacks[player];
            chances[placed | 1 << player] += chance;
            equities[player] += chance * prize;
        }
    }
    equities
}
