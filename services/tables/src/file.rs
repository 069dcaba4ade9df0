//! Reads the operator's files.

use std::fs::File;
use std::io::Read;
use std::path::Path;

const MAX_FILE_BYTES: u64 = 1 << 20;

/// What is wrong with a tables file or a bots file, and where.
#[derive(Debug, thiserror::Error)]
#[error("{file}: {problem}")]
pub struct FileError {
    file: String,
    problem: String,
}

/// Parses the file at `path`, or else the built-in one called `name`.
pub(crate) fn load<T>(
    path: Option<&Path>,
    name: &str,
    built_in: &str,
    parse: impl FnOnce(&str) -> Result<T, String>,
) -> Result<T, FileError> {
    let text = path.map_or_else(|| Ok(built_in.to_owned()), read);
    text.and_then(|text| parse(&text))
        .map_err(|problem| FileError {
            file: path.unwrap_or(Path::new(name)).display().to_string(),
            // TOML errors quote the file, which must not be able to drive the terminal.
            problem: problem.replace(|c: char| c.is_control() && c != '\n', " "),
        })
}

fn read(path: &Path) -> Result<String, String> {
    let mut bytes = Vec::new();
    let read =
        File::open(path).and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes));
    if read.map_err(|error| error.to_string())? as u64 > MAX_FILE_BYTES {
        return Err(format!("the file may be at most {MAX_FILE_BYTES} bytes"));
    }
    String::from_utf8(bytes).map_err(|_| "the file must be saved as UTF-8".to_owned())
}
