//! Prints, as JSON, how long the odds take to work out, and whether real rounds bear them out.

#![allow(clippy::disallowed_methods, reason = "a benchmark needs the clock")]

use std::collections::HashMap;
use std::error::Error;
use std::time::Instant;

use croupier_blackjack::{Counts, HouseRules, Next, Odds, Round, Shoe, Situation};
use croupier_game::Chips;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// No payout on it has a part of a chip.
const BET: Chips = Chips(10);

fn main() -> Result<(), Box<dyn Error>> {
    let rounds: u32 = std::env::args()
        .nth(1)
        .map_or(Ok(100_000_000), |n| n.parse())?;
    let (rules, start) = (HouseRules::default(), Instant::now());
    let odds = Odds::new(rules);
    let (edge, solve_ms) = (odds.house_edge(), start.elapsed().as_millis());

    let (mut rng, mut best) = (ChaCha8Rng::seed_from_u64(1), HashMap::new());
    let (mut sum, mut squares, start) = (0.0, 0.0, Instant::now());
    for _ in 0..rounds {
        let mut shoe = Shoe::new(&rules, |bound| rng.random_range(0..bound));
        let draw = &mut || shoe.draw();
        let mut round = Round::deal(rules, &[(BET, BET * 100)], draw);
        if matches!(round.next(), Next::Insurance { .. }) {
            round.insure(0, false, draw)?;
        }
        while let Some(seen) = round.situation() {
            // As the edge has it, a split hand is played without regard to the others.
            let others: Counts = seen.hand.split_from.into_iter().collect();
            let seen = Situation { others, ..seen };
            let action = *best.entry(seen).or_insert_with(|| odds.values(&seen)[0].0);
            round.act(0, action, draw)?;
        }
        let lost = -round.nets().ok_or("the round has not ended")?[0].0 as f64 / BET.0 as f64;
        (sum, squares) = (sum + lost, squares + lost * lost);
    }
    let (count, seconds) = (f64::from(rounds), start.elapsed().as_secs_f64());
    let mean = sum / count;
    let interval = 1.96 * ((squares / count - mean * mean) / count).sqrt();
    println!(
        r#"{{"solve_ms": {solve_ms}, "house_edge": {edge:.6}, "rounds": {rounds}, "played_edge": {mean:.6}, "interval_95": {interval:.6}, "rounds_per_second": {:.0}}}"#,
        count / seconds,
    );
    Ok(())
}
