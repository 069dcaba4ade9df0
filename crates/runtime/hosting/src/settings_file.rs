//! The TOML files that operators write.

use std::fs::File;
use std::path::Path;
use std::time::Duration;

use croupier_textfile::{self as textfile, plain_spaces};
use serde::de::DeserializeOwned;

const MAX_BYTES: u64 = 1 << 20;

/// What is wrong with a file, and where.
#[derive(Debug, thiserror::Error)]
#[error("{file}: {problem}")]
pub struct Error {
    file: String,
    problem: String,
}

/// Hands `parse` the text of the file at `path`, or else the built-in text.
pub fn load<T>(
    path: Option<&Path>,
    built_in: &str,
    parse: impl FnOnce(&str) -> Result<T, String>,
) -> Result<T, Error> {
    let text = path.map_or_else(|| Ok(built_in.to_owned()), read);
    text.and_then(|text| parse(&text)).map_err(|problem| Error {
        file: path.map_or("the built-in file".to_owned(), |path| {
            path.display().to_string()
        }),
        // TOML errors quote the file, which must not be able to drive the terminal.
        problem: problem.replace(|c: char| c.is_control() && c != '\n', " "),
    })
}

fn read(path: &Path) -> Result<String, String> {
    let file = File::open(path).map_err(|error| error.to_string())?;
    let text = textfile::decode(file, MAX_BYTES).into_string();
    text.map_err(|error| match error {
        textfile::Error::NotUtf8 { line } => format!("line {line}: {error}"),
        _ => error.to_string(),
    })
}

/// Reads TOML, with or without a byte-order mark.
pub fn from_toml<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    toml::from_str(&plain_spaces(text.trim_start_matches('\u{feff}')))
        .map_err(|error| error.to_string())
}

/// A setting that is a length of time, if it was given.
pub fn duration(setting: &str, text: Option<String>) -> Result<Option<Duration>, String> {
    let parse = |text: String| {
        humantime::parse_duration(&text.trim().to_lowercase()).map_err(|_| {
            format!("{setting} must be a time such as \"30s\" or \"5m\", not {text:?}")
        })
    };
    text.map(parse).transpose()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn load_saved(bytes: &[u8]) -> Result<toml::Table, String> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        load(Some(file.path()), "", from_toml).map_err(|error| error.problem)
    }

    #[test]
    fn a_file_reads_the_same_however_it_was_saved() {
        let clean = "seats = 6\nname = 'Café'\n";
        let utf16 = format!("\u{feff}{clean}");
        for saved in [
            utf16.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            clean.replace('\n', "\r").into_bytes(),
            clean.replace(' ', "\u{a0}").into_bytes(),
        ] {
            assert_eq!(load_saved(&saved), Ok(clean.parse().unwrap()));
        }
        let latin = load_saved(b"seats = 6\nname = 'Caf\xe9'").unwrap_err();
        assert_eq!(latin, "line 2: this is not UTF-8; save the file as UTF-8");
    }
}
