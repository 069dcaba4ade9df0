//! `croupier icm`: what each stack in a tournament is worth in prizes.

use std::io::{self, Write};

use croupier_tournament::{MAX_EXACT_STACKS, icm};
use serde_json::json;

use crate::terminal::complain;

#[derive(clap::Args)]
pub struct Args {
    /// The chips of each player who is left, for up to 10,000 players
    #[arg(long, value_name = "A,B", required = true, env = "CROUPIER_STACKS")]
    #[arg(value_delimiter = ',', allow_hyphen_values = true, value_parser = number)]
    stacks: Vec<f64>,
    /// The prizes, from first place down
    #[arg(long, value_name = "X,Y", required = true, env = "CROUPIER_PRIZES")]
    #[arg(value_delimiter = ',', allow_hyphen_values = true, value_parser = number)]
    prizes: Vec<f64>,
    /// Print one JSON object
    #[arg(long, env = "CROUPIER_JSON")]
    json: bool,
}

fn number(text: &str) -> Result<f64, &'static str> {
    let parsed = text.trim().parse();
    parsed.map_err(|_| "expected numbers with commas between them, such as 5000,3000,1500")
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let (equities, players) = (icm(&args.stacks, &args.prizes)?, args.stacks.len());
    if args.prizes.len() > players {
        complain(format_args!(
            "there are more prizes than stacks, so those below place {players} count as already paid"
        ));
    }
    let mut out = io::stdout().lock();
    if args.json {
        let exact = args.stacks.iter().filter(|&&it| it > 0.0).count() <= MAX_EXACT_STACKS;
        let report = json!({"equities": equities, "exact": exact});
        return Ok(writeln!(out, "{report}")?);
    }
    let chips: f64 = args.stacks.iter().sum();
    let pool = equities.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    writeln!(
        out,
        "{:<7}{:>14}{:>10}{:>16}{:>11}",
        "Player", "Stack", "Of chips", "Equity", "Of prizes"
    )?;
    for (index, (stack, equity)) in args.stacks.iter().zip(&equities).enumerate() {
        let (player, of_chips, of_prizes) = (index + 1, stack / chips, equity / pool);
        writeln!(
            out,
            "{player:<7}{stack:>14}{:>9.2}%{equity:>16.2}{:>10.2}%",
            100.0 * of_chips,
            100.0 * of_prizes
        )?;
    }
    Ok(())
}
