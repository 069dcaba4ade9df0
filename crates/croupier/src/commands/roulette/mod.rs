//! `croupier roulette`: a wheel's odds, and what betting systems make of them.

mod odds;
mod simulate;

use clap::{Subcommand, ValueEnum};
use croupier_roulette::Wheel;

#[derive(Subcommand)]
pub enum Command {
    /// Work out the house's edge on every kind of bet
    Odds(odds::Args),
    /// Plot flat betting beside the martingale and other systems
    Simulate(simulate::Args),
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Odds(args) => odds::run(args),
            Self::Simulate(args) => simulate::run(args),
        }
    }
}

#[derive(clap::Args)]
struct WheelArg {
    /// The wheel; la-partage has one zero, which takes half of an even-money bet
    #[arg(
        long,
        value_name = "WHEEL",
        default_value = "single-zero",
        ignore_case = true
    )]
    wheel: WheelName,
}

#[derive(Clone, Copy, ValueEnum)]
enum WheelName {
    SingleZero,
    DoubleZero,
    LaPartage,
}

impl WheelArg {
    fn get(&self) -> Wheel {
        match self.wheel {
            WheelName::SingleZero => Wheel::SingleZero,
            WheelName::DoubleZero => Wheel::DoubleZero,
            WheelName::LaPartage => Wheel::LaPartage,
        }
    }
}
