//! The text of a machine file, and errors that point into it.

use croupier_textfile::{self as textfile, plain_spaces};

/// The largest machine file.
pub const MAX_FILE_BYTES: usize = 128 << 10;

/// What is wrong with a machine file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct FileError {
    /// From 1.
    pub line: usize,
    /// In words, with nothing that a terminal would act on.
    pub cause: String,
}

impl FileError {
    /// An error at whatever comes after `before`.
    pub(crate) fn after(before: &[u8], cause: &str) -> Self {
        Self {
            line: 1 + before.iter().filter(|&&byte| byte == b'\n').count(),
            cause: cause
                .trim()
                .replace('\n', ": ")
                .replace(is_unprintable, "\u{fffd}"),
        }
    }
}

/// Control characters, and those that reorder the text around them.
pub(crate) fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

pub(crate) fn decode(bytes: &[u8]) -> Result<String, FileError> {
    match textfile::decode(bytes, MAX_FILE_BYTES as u64).into_string() {
        Ok(text) => Ok(plain_spaces(text.trim_start_matches('\u{feff}'))),
        Err(error) => Err(FileError {
            line: match error {
                textfile::Error::NotUtf8 { line } => line,
                _ => 1,
            },
            cause: error.to_string(),
        }),
    }
}
