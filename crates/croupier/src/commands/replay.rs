//! `croupier replay`: runs hand histories through the engine.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::bail;
use croupier_phh::{Amount, Error, Section};
use indicatif::ProgressBar;
use serde_json::{Value, json};

use crate::hand_file;

#[derive(clap::Args)]
pub struct Args {
    /// PHH files, with one hand (.phh) or many (.phhs); - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print one JSON object for each hand
    #[arg(long, env = "CROUPIER_JSON")]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let mut report = Report {
        out: BufWriter::new(io::stdout().lock()),
        json: args.json,
        paid: 0,
        differing: 0,
        failed: 0,
        first_failure: None,
    };
    for path in &args.files {
        report.file(path)?;
    }
    report.finish()
}

struct Payout {
    stacks: Vec<Amount>,
    /// The file's own stacks, if they are different.
    contradicted: Option<Vec<Amount>>,
}

fn replay(section: &Section) -> anyhow::Result<Payout> {
    let record = section.read()?;
    let outcome = record.replay()?;
    let differs = outcome.matches_record == Some(false);
    Ok(Payout {
        stacks: outcome.finishing_stacks,
        contradicted: record.recorded_stacks().filter(|_| differs).map(Vec::from),
    })
}

struct Report<W> {
    out: W,
    json: bool,
    paid: u64,
    differing: u64,
    failed: u64,
    first_failure: Option<String>,
}

impl<W: Write> Report<W> {
    fn file(&mut self, path: &Path) -> io::Result<()> {
        // On a terminal, the lines going by are the progress.
        let progress = if io::stdout().is_terminal() {
            ProgressBar::hidden()
        } else {
            hand_file::progress_bar()
        };
        let text = match hand_file::open(path, &progress) {
            Ok(text) => text,
            Err(error) => return self.hand(path, None, Err(error)),
        };
        for section in hand_file::hands(text) {
            match section {
                Ok(section) => self.hand(path, Some(&section), replay(&section))?,
                Err(error) => self.hand(path, None, Err(error))?,
            }
        }
        Ok(())
    }

    fn hand(
        &mut self,
        path: &Path,
        section: Option<&Section>,
        result: anyhow::Result<Payout>,
    ) -> io::Result<()> {
        let mut object = hand_file::identity(path, section);
        let text = match result {
            Ok(payout) => {
                self.paid += 1;
                object["finishing_stacks"] = to_json(&payout.stacks);
                let mut text = to_text(&payout.stacks);
                if let Some(recorded) = payout.contradicted {
                    self.differing += 1;
                    object["recorded_stacks"] = to_json(&recorded);
                    text += &format!(" (but the file records {})", to_text(&recorded));
                }
                text
            }
            Err(error) => {
                self.failed += 1;
                self.first_failure.get_or_insert_with(|| {
                    format!("{}: {error:#}", hand_file::label(path, section))
                });
                if matches!(error.downcast_ref(), Some(Error::Incomplete(_))) {
                    object["unfinished"] = json!(true);
                }
                object["error"] = json!(format!("{error:#}"));
                format!("error: {error:#}")
            }
        };
        if self.json {
            writeln!(self.out, "{object}")
        } else {
            writeln!(self.out, "{}: {text}", hand_file::label(path, section))
        }
    }

    fn finish(mut self) -> anyhow::Result<()> {
        let (paid, differing, failed) = (self.paid, self.differing, self.failed);
        if !self.json {
            writeln!(
                self.out,
                "{paid} paid out, {differing} of them not as recorded; {failed} failed"
            )?;
        }
        self.out.flush()?;
        match self.first_failure {
            Some(first) => bail!(
                "{failed} of {} could not be replayed, starting with {first}",
                paid + failed
            ),
            None => Ok(()),
        }
    }
}

fn to_text(stacks: &[Amount]) -> String {
    let stacks: Vec<_> = stacks.iter().map(Amount::to_string).collect();
    stacks.join(" ")
}

/// JSON has no infinity, so an unknown stack stays the string `inf`.
fn to_json(stacks: &[Amount]) -> Value {
    let value = |text: String| text.parse().map_or(Value::String(text), Value::Number);
    stacks.iter().map(Amount::to_string).map(value).collect()
}
