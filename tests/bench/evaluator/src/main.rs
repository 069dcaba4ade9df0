//! Times the evaluator beside `pokers` and `rs_poker`, after checking that they all agree.
//!
//! `--json` ends the output with one object. `--no-check` skips the exhaustive comparison.

mod check;
mod peers;
mod speed;

use std::env;

use anyhow::{Result, bail};
use serde_json::{Map, json};

fn main() -> Result<()> {
    let (mut as_json, mut exhaustive) = (false, true);
    for argument in env::args().skip(1) {
        match argument.as_str() {
            "--json" => as_json = true,
            "--no-check" => exhaustive = false,
            _ => bail!("unknown argument {argument:?}: try --json or --no-check"),
        }
    }

    let mut figures = vec![
        ("startup_ms", speed::first_evaluation_ms()),
        ("table_kib", croupier_cards::TABLE_BYTES as f64 / 1024.0),
    ];
    if exhaustive {
        check::every_hand()?;
        check::equities()?;
    }
    figures.extend(speed::hands()?);
    figures.extend(speed::ranges()?);
    figures.extend(speed::sampling()?);

    let mut object = Map::new();
    for (name, value) in figures {
        println!("{name:<32}{value:>10.2}");
        object.insert(name.to_owned(), json!(value));
    }
    if as_json {
        object.insert("checked".to_owned(), json!(exhaustive));
        println!("{}", json!(object));
    }
    Ok(())
}
