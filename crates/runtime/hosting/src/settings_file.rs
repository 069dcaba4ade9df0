//! The TOML files that operators write.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::time::Duration;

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
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes));
    if read.map_err(|error| error.to_string())? as u64 > MAX_BYTES {
        return Err(format!("the file may be at most {MAX_BYTES} bytes"));
    }
    String::from_utf8(bytes).map_err(|_| "the file must be saved as UTF-8".to_owned())
}

/// Reads TOML, with or without a byte-order mark.
pub fn from_toml<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    toml::from_str(text.trim_start_matches('\u{feff}')).map_err(|error| error.to_string())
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
