//! Trains the master, and writes `src/master/blueprint.bin`.
//!
//! ```sh
//! cargo run --profile dist -p croupier-bots --example train_master -- pluribus.phhs \
//!   crates/games/bots/src/master/blueprint.bin
//! ```

use std::{env, fs};

use croupier_bots::arena::Failure;
use croupier_bots::training::{Recorded, train};

/// The rest of the file is kept for `croupier arena agree --skip 4061`.
const RECORDED_HANDS: usize = 4_061;
const MODEL: &str = "Pluribus";
const SELF_PLAY_HANDS: u64 = 9_600_000;
const SEED: u64 = 1;

fn main() -> Result<(), Failure> {
    let arguments: Vec<_> = env::args().skip(1).collect();
    let [input, output] = &arguments[..] else {
        return Err("usage: train_master HANDS.phhs OUTPUT".into());
    };
    let text =
        fs::read_to_string(input).map_err(|error| format!("cannot read {input}: {error}"))?;
    let sections = croupier_phh::sections(&text).take(RECORDED_HANDS);
    let recorded = sections.map(|section| {
        let record = section.read()?;
        Ok(Recorded {
            history: record.history()?,
            model: record.players().iter().position(|name| name == MODEL),
        })
    });
    let recorded = recorded.collect::<Result<Vec<_>, croupier_phh::Error>>()?;
    let weights = train(&recorded, SELF_PLAY_HANDS, SEED, |played| {
        if played % (SELF_PLAY_HANDS / 100) == 0 {
            eprint!("\r{}%", 100 * played / SELF_PLAY_HANDS);
        }
    })?;
    eprintln!("\r100%");
    Ok(fs::write(output, weights).map_err(|error| format!("cannot write {output}: {error}"))?)
}
