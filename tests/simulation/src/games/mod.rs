//! The games that are simulated.

mod blackjack;
pub mod calls;
mod dice;
mod house;
mod poker;
mod roulette;

use croupier_house_games::{HostedBlackjack, HostedRoulette};
use croupier_tables::Tables;

use self::house::Handlers;
use crate::run;

type Blackjack = Handlers<HostedBlackjack>;
type Roulette = Handlers<HostedRoulette>;

pub const SEEDS: u64 = 2_000;

#[test]
#[ignore = "takes minutes"]
fn every_seed_of_poker_keeps_the_promises() {
    run::sweep::<Tables>(run::seeds(SEEDS, 1));
}

#[test]
#[ignore = "takes a minute"]
fn every_seed_of_dice_keeps_the_promises() {
    run::sweep::<dice::DiceService>(run::seeds(SEEDS / 10, 1));
}

#[test]
#[ignore = "takes a minute"]
fn every_seed_of_blackjack_keeps_the_promises() {
    run::sweep::<Blackjack>(run::seeds(SEEDS, 20));
}

#[test]
#[ignore = "takes a minute"]
fn every_seed_of_roulette_keeps_the_promises() {
    run::sweep::<Roulette>(run::seeds(SEEDS, 20));
}

#[test]
#[ignore = "takes a minute"]
fn every_seed_of_three_games_on_one_ledger_keeps_the_promises() {
    run::each(
        run::seeds(SEEDS, 50),
        run::side_by_side::<Tables, Blackjack, Roulette>,
    );
}

#[test]
fn a_seed_replays_exactly() {
    let run = run::one::<Tables>;
    for seed in 0..6 {
        assert_eq!(run(seed), run(seed));
    }
    assert_ne!(run(0), run(1));
}
