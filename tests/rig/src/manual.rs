//! The commands in `docs/`, for tests that run them as they are written.

use std::process::Command;

use crate::{binary, repository};

/// The one block of `language` on a page that includes `words`.
pub fn block(page: &str, language: &str, words: &str) -> String {
    let text = std::fs::read_to_string(repository("docs").join(page)).unwrap();
    let blocks = text.split("```").skip(1).step_by(2);
    let blocks = blocks.filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n'));
    let found: Vec<_> = blocks.filter(|block| block.contains(words)).collect();
    assert_eq!(found.len(), 1, "blocks with {words:?} in {page}");
    found[0].to_owned()
}

/// The one block of shell commands on a page that includes `words`.
pub fn commands(page: &str, words: &str) -> String {
    block(page, "sh", words)
}

/// A shell with our binaries on its path. It stops at the first failure, and ends its own jobs.
pub fn shell(commands: &str) -> Command {
    let croupier = binary("croupier");
    let binaries = std::path::Path::new(croupier.get_program())
        .parent()
        .unwrap();
    let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
    let start = "set -eo pipefail; trap 'kill $(jobs -p) 2>/dev/null || true; wait' EXIT";
    let mut bash = Command::new("bash");
    bash.arg("-c")
        .arg(format!("{start}\n{commands}"))
        .env("PATH", path);
    bash
}
