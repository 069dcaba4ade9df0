//! `croupier slots`: a machine's odds, a spin of it, and what many spins do to many players.

mod odds;
mod simulate;
mod spin;
pub mod verify;

use std::path::PathBuf;

use clap::Subcommand;
use croupier_reels::{BUILT_IN, Machine};

#[derive(Subcommand)]
pub enum Command {
    /// Work out a machine's exact odds
    Odds(odds::Args),
    /// Spin a machine in a casino, as a new guest, and check the result
    Spin(spin::Args),
    /// Plot many players' balances over many spins
    Simulate(simulate::Args),
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Odds(args) => odds::run(args),
            Self::Spin(args) => super::block_on(spin::run(args)),
            Self::Simulate(args) => simulate::run(args),
        }
    }
}

#[derive(clap::Args)]
struct MachineArg {
    /// A machine file, or one that is built in: classic or bells
    #[arg(default_value = "classic")]
    file: PathBuf,
}

impl MachineArg {
    fn read(&self) -> anyhow::Result<Machine> {
        let built_in = BUILT_IN
            .iter()
            .find(|(id, _)| self.file.as_os_str().eq_ignore_ascii_case(id));
        Ok(match built_in {
            Some((_, text)) if !self.file.is_file() => Machine::parse(text)?,
            _ => croupier_slots::read_machine(&self.file)?,
        })
    }
}

/// A fraction, with up to six decimals and no trailing zeros.
fn decimal(number: f64) -> String {
    format!("{number:.6}")
        .trim_end_matches('0')
        .trim_end_matches('.')
        .to_owned()
}

/// What an expected net per spin means.
fn verdict(expected_net: f64) -> String {
    let chips = decimal(expected_net.abs());
    if expected_net < 0.0 {
        format!("On average the player loses {chips} a spin. The house wins in the end.")
    } else if expected_net > 0.0 {
        format!("On average the player wins {chips} a spin. The house loses in the end.")
    } else {
        "On average neither the player nor the house wins.".to_owned()
    }
}
