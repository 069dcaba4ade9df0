//! `croupier verify`: checks offline that an exported hand or spin came out as committed.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, bail, ensure};
use croupier_fair::{Digest, Proof};
use croupier_phh::Section;
use indicatif::ProgressBar;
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
    let mut text = hand_file::open(&args.file, &ProgressBar::hidden()).context(label.clone())?;
    let start = text
        .next()
        .transpose()
        .context(label.clone())?
        .unwrap_or_default();
    if spins::is_proof(&start) {
        let mut text = text.into_string().context(label.clone())?;
        text.try_reserve(start.len()).context(label.clone())?;
        text.insert_str(0, &start);
        let known = spins::Known {
            commitment: args.commitment,
            player_seed: args.entropy.as_deref(),
        };
        return spins::run(&label, &text, known, args.json);
    }
    let mut hands = hand_file::hands(std::iter::once(Ok(start)).chain(text));
    let first_two: Vec<_> = hands.by_ref().take(2).collect();
    let wanted = args.commitment.filter(|_| first_two.len() > 1);

    let mut out = io::stdout().lock();
    let (mut checked, mut failed, mut first_failure) = (0_u64, 0_u64, None);
    for hand in first_two.into_iter().chain(hands) {
        let hand = &hand.with_context(|| label.clone())?;
        if wanted.is_some_and(|seen| commitment(hand) != Some(seen)) {
            continue;
        }
        checked += 1;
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
                failed += 1;
                first_failure.get_or_insert_with(|| error.to_string());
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
    match (first_failure, wanted) {
        (Some(first), _) => bail!("{failed} of {checked} failed verification: {first}"),
        (None, Some(seen)) if checked == 0 => bail!("no hand has the commitment {seen}"),
        (None, _) => Ok(()),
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
