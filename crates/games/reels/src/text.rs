//! The text of a machine file, and errors that point into it.

use std::borrow::Cow;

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

/// UTF-8, or UTF-16 after a byte-order mark, with any of the three line endings.
/// No-break spaces, as in text copied from a page, are spaces.
pub(crate) fn decode(bytes: &[u8]) -> Result<String, FileError> {
    if bytes.len() > MAX_FILE_BYTES {
        let cause = format!(
            "the file is larger than the limit of {} KiB",
            MAX_FILE_BYTES >> 10
        );
        return Err(FileError::after(&[], &cause));
    }
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        let units = bytes.as_chunks().0.iter().copied().map(unit);
        char::decode_utf16(units)
            .map(|c| c.unwrap_or('\u{fffd}'))
            .collect()
    };
    let text: Cow<str> = match bytes {
        [0xff, 0xfe, ..] => utf16(u16::from_le_bytes),
        [0xfe, 0xff, ..] => utf16(u16::from_be_bytes),
        _ => str::from_utf8(bytes).map(Cow::from).map_err(|invalid| {
            FileError::after(
                &bytes[..invalid.valid_up_to()],
                "this is not UTF-8; save the file as UTF-8",
            )
        })?,
    };
    Ok(text
        .trim_start_matches('\u{feff}')
        .replace("\r\n", "\n")
        .replace('\r', "\n")
        .replace(|c: char| c.is_whitespace() && !c.is_ascii(), " "))
}
