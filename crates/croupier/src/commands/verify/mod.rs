//! `croupier verify`: checks offline that an exported hand, spin or round came out as committed.

mod rounds;

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, bail, ensure};
use croupier_fair::{Digest, Entropy, Proof};
use croupier_phh::Section;
use indicatif::ProgressBar;
use serde_json::{Value, json};

use super::slots::verify as spins;
use crate::hand_file;
use crate::round_file::RoundFile;

#[derive(clap::Args)]
pub struct Args {
    /// An exported hand (.phh) or several (.phhs), a proof of spins, or rounds of blackjack or roulette (JSON); - is standard input
    file: PathBuf,
    /// The commitment that you saw beforehand. Of several hands, seeds or rounds, only that one is checked
    #[arg(long, value_name = "HEX", env = "CROUPIER_COMMITMENT")]
    commitment: Option<Digest>,
    /// The entropy that you sent, which must have gone into the shuffle or the round; for spins, your seed
    #[arg(long, value_name = "HEX", env = "CROUPIER_ENTROPY", value_parser = parse_entropy)]
    entropy: Option<Box<[u8]>>,
    /// Print one JSON object for each hand, seed or round
    #[arg(long, env = "CROUPIER_JSON")]
    json: bool,
}

impl Args {
    fn was_entropy_used(&self, used: &Entropy) -> bool {
        let is_used = |own: &[u8]| used.contributions().iter().any(|it| it.bytes == own);
        self.entropy.as_deref().is_none_or(is_used)
    }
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
        if RoundFile::is_meant(&text) {
            return rounds::run(&label, &text, &args);
        }
        let known = spins::Known {
            commitment: args.commitment,
            player_seed: args.entropy.as_deref(),
        };
        return spins::run(&label, &text, known, args.json);
    }
    let mut hands = hand_file::hands(std::iter::once(Ok(start)).chain(text));
    let first_two: Vec<_> = hands.by_ref().take(2).collect();
    let wanted = args.commitment.filter(|_| first_two.len() > 1);

    let (mut out, mut tally) = (
        io::stdout().lock(),
        Tally::new("shuffled with your entropy"),
    );
    for hand in first_two.into_iter().chain(hands) {
        let hand = &hand.with_context(|| label.clone())?;
        if wanted.is_some_and(|seen| commitment(hand) != Some(seen)) {
            continue;
        }
        let mut object = hand_file::identity(&args.file, Some(hand));
        let result = check(hand, &args).map(|proof| {
            let (cards, commitment) = (proof.openings.len(), proof.commitment);
            object["commitment"] = json!(commitment.to_string());
            object["cards"] = json!(cards);
            format!("{cards} cards match commitment {commitment}")
        });
        let name = hand_file::label(&args.file, Some(hand));
        tally.report(&mut out, (&name, object), result, &args)?;
    }
    tally.finish("hand", wanted)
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
    ensure!(
        args.was_entropy_used(&proof.entropy),
        "your entropy did not go into the shuffle"
    );
    Ok(proof.clone())
}

/// Prints the result for each hand or round, and counts them.
struct Tally {
    /// How the line of one that is verified ends.
    entropy_note: &'static str,
    checked: u64,
    failed: u64,
    first_failure: Option<String>,
}

impl Tally {
    fn new(entropy_note: &'static str) -> Self {
        Self {
            entropy_note,
            checked: 0,
            failed: 0,
            first_failure: None,
        }
    }

    /// `result` says what was found to match. With `--json`, `object` is printed in its place.
    fn report(
        &mut self,
        out: &mut impl Write,
        (name, mut object): (&str, Value),
        result: anyhow::Result<String>,
        args: &Args,
    ) -> io::Result<()> {
        self.checked += 1;
        object["verified"] = json!(result.is_ok());
        let text = match result {
            Ok(matches) => {
                object["commitment_checked"] = json!(args.commitment.is_some());
                object["entropy_checked"] = json!(args.entropy.is_some());
                self.describe(&matches, args)
            }
            Err(error) => {
                self.failed += 1;
                self.first_failure.get_or_insert_with(|| error.to_string());
                object["error"] = json!(error.to_string());
                format!("FAILED: {error}")
            }
        };
        match args.json {
            true => writeln!(out, "{object}"),
            false => writeln!(out, "{name}: {text}"),
        }
    }

    /// Claims no more than was checked: a proof alone could have been made up after the play.
    fn describe(&self, matches: &str, args: &Args) -> String {
        let missing = match (&args.commitment, &args.entropy) {
            (Some(_), Some(_)) => return format!("verified: {matches}, {}", self.entropy_note),
            (Some(_), None) => "--entropy",
            (None, Some(_)) => "--commitment",
            (None, None) => "--commitment and --entropy",
        };
        format!("consistent: {matches}; add {missing} to check it against what you saw and sent")
    }

    fn finish(self, noun: &str, wanted: Option<Digest>) -> anyhow::Result<()> {
        let (checked, failed) = (self.checked, self.failed);
        match (self.first_failure, wanted) {
            (Some(first), _) => bail!("{failed} of {checked} failed verification: {first}"),
            (None, Some(seen)) if checked == 0 => bail!("no {noun} has the commitment {seen}"),
            (None, _) => Ok(()),
        }
    }
}
