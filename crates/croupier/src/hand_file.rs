//! Opens the hand histories that `replay` and `verify` are given.

use std::fs::File;
use std::io;
use std::path::Path;

use anyhow::{Context, anyhow, ensure};
use croupier_phh::{Section, read_sections};
use croupier_textfile::{self as textfile, Text};
use indicatif::{ProgressBar, ProgressFinish};

const MAX_FILE_BYTES: u64 = 1 << 30;

/// The text of a file, which moves `progress` as it is read. `-` is standard input.
pub fn open(path: &Path, progress: &ProgressBar) -> anyhow::Result<Text<'static>> {
    if path == Path::new("-") {
        return Ok(textfile::decode(io::stdin(), MAX_FILE_BYTES));
    }
    let file = File::open(path).context("cannot open it")?;
    let length = file.metadata()?.len();
    ensure!(
        length <= MAX_FILE_BYTES,
        textfile::Error::TooLarge(MAX_FILE_BYTES)
    );
    progress.set_length(length);
    Ok(textfile::decode(progress.wrap_read(file), MAX_FILE_BYTES))
}

/// A bar for [`open`], which clears itself when it is dropped.
pub fn progress_bar() -> ProgressBar {
    ProgressBar::no_length().with_finish(ProgressFinish::AndClear)
}

/// The hands in some text, one at a time. An error is the last item, and no hands at all is one.
pub fn hands(
    text: impl Iterator<Item = Result<String, textfile::Error>>,
) -> impl Iterator<Item = anyhow::Result<Section<'static>>> {
    let mut hands = read_sections(text).map(|hand| hand.context("cannot read it"));
    let first = hands
        .next()
        .unwrap_or_else(|| Err(anyhow!("it holds no hands")));
    std::iter::once(first).chain(hands)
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
