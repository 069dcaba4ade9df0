//! Opens the hand histories that `replay` and `verify` are given.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, ensure};
use croupier_phh::{Section, decode, sections};

const MAX_FILE_BYTES: u64 = 1 << 30;

/// The text of a file with at least one hand. `-` is standard input.
pub fn read(path: &Path) -> anyhow::Result<String> {
    read_text(path).and_then(with_hands)
}

/// The text of any file. `-` is standard input.
pub fn read_text(path: &Path) -> anyhow::Result<String> {
    let too_long = "it is larger than the limit of 1 GiB";
    let source: Box<dyn Read> = if path == Path::new("-") {
        Box::new(io::stdin())
    } else {
        let file = File::open(path).context("cannot open it")?;
        ensure!(file.metadata()?.len() <= MAX_FILE_BYTES, too_long);
        Box::new(file)
    };
    let mut bytes = Vec::new();
    (source.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)).context("cannot read it")?;
    ensure!(bytes.len() as u64 <= MAX_FILE_BYTES, too_long);
    Ok(decode(&bytes).into_owned())
}

/// `text`, if it has a hand.
pub fn with_hands(text: String) -> anyhow::Result<String> {
    ensure!(sections(&text).next().is_some(), "it holds no hands");
    Ok(text)
}

/// Names a file, or one hand in it, in a form that is safe to print.
pub fn label(path: &Path, section: Option<&Section>) -> String {
    let label = match section.and_then(|section| section.name.as_ref()) {
        Some(name) => format!("{} [{name}]", path.display()),
        None => path.display().to_string(),
    };
    label.replace(char::is_control, "\u{fffd}")
}

/// The start of the JSON object about a file, or one hand in it.
pub fn identity(path: &Path, section: Option<&Section>) -> serde_json::Value {
    serde_json::json!({
        "file": path.to_string_lossy(),
        "hand": section.and_then(|section| section.name.as_ref()),
    })
}

/// Treats a reader that has gone away, such as `head`, as the end of the work.
pub fn unless_pipe_closed(result: anyhow::Result<()>) -> anyhow::Result<()> {
    let kind = |error: &anyhow::Error| error.downcast_ref().map(io::Error::kind);
    match result {
        Err(error) if kind(&error) == Some(io::ErrorKind::BrokenPipe) => Ok(()),
        result => result,
    }
}
