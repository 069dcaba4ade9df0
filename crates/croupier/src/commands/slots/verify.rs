//! The part of `croupier verify` that checks spins.

use std::io::{self, Write};

use anyhow::ensure;
use croupier_fair::Digest;
use croupier_reels::proof::{self, Proven};
use serde_json::json;

use crate::terminal::grouped;

/// What the player knows for themselves.
#[derive(Clone, Copy)]
pub struct Known<'a> {
    pub commitment: Option<Digest>,
    pub player_seed: Option<&'a [u8]>,
}

/// A proof of spins is JSON, which no hand history is.
pub fn is_proof(text: &str) -> bool {
    text.trim_start_matches('\u{feff}')
        .trim_start()
        .starts_with('{')
}

pub fn run(label: &str, text: &str, known: Known, json: bool) -> anyhow::Result<()> {
    let mut out = io::stdout().lock();
    let seeds = match check(text, known) {
        Ok(seeds) => seeds,
        Err(error) => {
            match json {
                true => writeln!(
                    out,
                    "{}",
                    json!({"file": label, "verified": false, "error": error.to_string()})
                )?,
                false => writeln!(out, "{label}: FAILED: {error}")?,
            }
            anyhow::bail!("the spins failed verification: {error}");
        }
    };
    for (commitment, proven) in &seeds {
        let results = || proven.spins.iter().filter_map(|spin| spin.result.as_ref());
        let (spins, net) = (
            results().count(),
            results().map(|result| i128::from(result.net)).sum::<i128>(),
        );
        let (refused, own) = (proven.spins.len() - spins, with_own_seed(proven, known));
        let first = proven.spins.first().map_or(0, |spin| spin.counter);
        if json {
            let object = json!({
                "file": label,
                "verified": true,
                "commitment": commitment.to_string(),
                "first_counter": first,
                "spins": spins,
                "refused": refused,
                "net": net,
                "machines": proven.machines.keys().collect::<Vec<_>>(),
                "commitment_checked": known.commitment.is_some(),
                "entropy_checked": own > 0,
                "with_your_entropy": own,
            });
            writeln!(out, "{object}")?;
            continue;
        }
        let (word, rest) = match (known.commitment, own) {
            (Some(_), 1..) => ("verified", format!("{own} used your seed")),
            _ => (
                "consistent",
                "give both --commitment and --entropy to check it against what you saw and sent"
                    .to_owned(),
            ),
        };
        writeln!(
            out,
            "{label}: {word}: {spins} spins from counter {first} match commitment {commitment}; {rest}"
        )?;
        writeln!(
            out,
            "  Net {}, with {refused} more spins refused.",
            grouped(net)
        )?;
        for (version, machine) in &proven.machines {
            writeln!(out, "  On {}, version {version}.", machine.name())?;
        }
    }
    Ok(())
}

/// What the proof holds, or just the part for the commitment that the player saw.
pub fn check(text: &str, known: Known) -> anyhow::Result<Vec<(Digest, Proven)>> {
    let mut seeds = proof::verify(text)?;
    if let Some(seen) = known.commitment {
        seeds.retain(|(commitment, _)| *commitment == seen);
        ensure!(!seeds.is_empty(), "no seed in it has the commitment {seen}");
    }
    let used = seeds
        .iter()
        .any(|(_, proven)| with_own_seed(proven, known) > 0);
    ensure!(
        used || known.player_seed.is_none(),
        "no spin used your seed"
    );
    Ok(seeds)
}

fn with_own_seed(proven: &Proven, known: Known) -> usize {
    proven
        .spins
        .iter()
        .filter(|spin| spin.result.is_some() && known.player_seed == Some(&spin.player_seed))
        .count()
}
