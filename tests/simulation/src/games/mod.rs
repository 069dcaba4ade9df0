//! The games that are simulated.

mod dice;
mod poker;

use crate::run;

const SEEDS: u64 = 2_000;

#[test]
#[ignore = "takes minutes"]
fn every_seed_of_poker_keeps_the_promises() {
    run::sweep::<croupier_tables::Tables>(SEEDS);
}

#[test]
#[ignore = "takes a minute"]
fn every_seed_of_dice_keeps_the_promises() {
    run::sweep::<dice::DiceService>(SEEDS / 10);
}

#[test]
fn a_seed_replays_exactly() {
    let run = run::one::<croupier_tables::Tables>;
    for seed in 0..6 {
        assert_eq!(run(seed), run(seed));
    }
    assert_ne!(run(0), run(1));
}
