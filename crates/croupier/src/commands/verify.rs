//! `croupier verify`: checks offline that an exported hand or spin came out as committed.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, bail, ensure};
use croupier_fair::{Digest, Proof};
use croupier_phh::{Section, sections};
use serde_json::json;

use super::slots::verify as spins;
use crate::hand_file;

#[derive(clap::Args)]
pub struct Args {
    /// An exported hand (.phh) or several (.phhs), or a proof of spins; - is standard input
    file: PathBuf,
    /// The commitment that you saw beforehand. Of several hands or seeds, only that one is checked
    #[arg(long, value_name = "HEX", env = "CROUPIER_COMMITMENT")]
    commitment: Option<Digest>,
    /// The entropy that you sent, which must have gone into the shuffle; for spins, your seed
    #[arg(long, value_name = "HEX", env = "CROUPIER_ENTROPY", value_parser = parse_entropy)]
    entropy: Option<Box<[u8]>>,
    /// Print one JSON object for each hand, or each seed
    #[arg(long, env = "CROUPIER_JSON")]
    json: bool,
}

fn parse_entropy(text: &str) -> Result<Box<[u8]>, hex::FromHexError> {
    hex::decode(text.trim()).map(Box::from)
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let label = hand_file::label(&args.file, None);
    let text = hand_file::read_text(&args.file).context(label.clone())?;
    if spins::is_proof(&text) {
        let known = spins::Known {
            commitment: args.commitment,
            player_seed: args.entropy.as_deref(),
        };
        return spins::run(&label, &text, known, args.json);
    }
    let text = hand_file::with_hands(text).context(label)?;
    let mut hands: Vec<_> = sections(&text).collect();
    if let Some(seen) = args.commitment
        && hands.len() > 1
    {
        hands.retain(|hand| commitment(hand) == Some(seen));
        ensure!(!hands.is_empty(), "no hand has the commitment {seen}");
    }

    let mut out = io::stdout().lock();
    let mut failures = Vec::new();
    for hand in &hands {
        let mut object = hand_file::identity(&args.file, Some(hand));
        let result = check(hand, &args);
        object["verified"] = json!(result.is_ok());
        let text = match result {
            Ok(proof) => {
                object["commitment"] = json!(proof.commitment.to_string());
                object["cards"] = json!(proof.openings.len());
                object["commitment_checked"] = json!(args.commitment.is_some());
                object["entropy_checked"] = json!(args.entropy.is_some());
                describe(&proof, &args)
            }
            Err(error) => {
                failures.push(error.to_string());
                object["error"] = json!(error.to_string());
                format!("FAILED: {error}")
            }
        };
        if args.json {
            writeln!(out, "{object}")?;
        } else {
            writeln!(out, "{}: {text}", hand_file::label(&args.file, Some(hand)))?;
        }
    }
    match failures.first() {
        Some(first) => bail!(
            "{} of {} failed verification: {first}",
            failures.len(),
            hands.len()
        ),
        None => Ok(()),
    }
}

fn commitment(hand: &Section) -> Option<Digest> {
    Some(hand.read().ok()?.proof().ok()?.commitment)
}

fn check(hand: &Section, args: &Args) -> anyhow::Result<Proof> {
    let record = hand.read()?;
    let proof = record.verify()?;
    ensure!(
        args.commitment.is_none_or(|seen| seen == proof.commitment),
        "the hand's commitment is {}, not the one that you saw",
        proof.commitment
    );
    let was_used = |own: &[u8]| proof.entropy.contributions().iter().any(|c| c.bytes == own);
    ensure!(
        args.entropy.as_deref().is_none_or(was_used),
        "your entropy did not go into the shuffle"
    );
    Ok(proof.clone())
}

/// Claims no more than was checked: a proof alone could have been made up after the hand.
fn describe(proof: &Proof, args: &Args) -> String {
    let cards = format!(
        "{} cards match commitment {}",
        proof.openings.len(),
        proof.commitment
    );
    let missing = match (&args.commitment, &args.entropy) {
        (Some(_), Some(_)) => return format!("verified: {cards}, shuffled with your entropy"),
        (Some(_), None) => "--entropy",
        (None, Some(_)) => "--commitment",
        (None, None) => "--commitment and --entropy",
    };
    format!("consistent: {cards}; add {missing} to check it against what you saw and sent")
}
