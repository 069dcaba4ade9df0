//! Turns the files that people write into text: UTF-8, or UTF-16 after a byte-order mark, with any
//! of the three line endings.
//!
//! ```
//! let saved = b"\xff\xfea\0\r\0\n\0";
//! assert_eq!(croupier_textfile::decode(&saved[..], 1024).into_string()?, "a\n");
//! # Ok::<(), croupier_textfile::Error>(())
//! ```

use std::io::{self, Read};

use encoding_rs::{Decoder, UTF_8};

const PIECE_BYTES: u64 = 64 << 10;

/// Why a file has no text to give.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// It has more than this many bytes.
    #[error("the file is larger than the limit of {}", size(*.0))]
    TooLarge(u64),
    /// It is in another encoding.
    #[error("this is not UTF-8; save the file as UTF-8")]
    NotUtf8 {
        /// Where that first shows, from 1.
        line: usize,
    },
    /// It cannot be read.
    #[error(transparent)]
    Io(#[from] io::Error),
}

fn size(bytes: u64) -> String {
    let power = (bytes.trailing_zeros() / 10).min(3);
    let unit = ["bytes", "KiB", "MiB", "GiB"][power as usize];
    format!("{} {unit}", bytes >> (10 * power))
}

/// The text of `source`, which may have at most `max_bytes`. Every line ends in `\n`.
pub fn decode<'a>(source: impl Read + 'a, max_bytes: u64) -> Text<'a> {
    Text {
        source: Some(Box::new(source)),
        decoder: UTF_8.new_decoder(),
        max_bytes,
        bytes_read: 0,
        ended_in_cr: false,
        line: 1,
        invalid_line: None,
    }
}

/// A file's text, not yet read. As an iterator it gives pieces of bounded size, with U+FFFD for
/// bytes that are not UTF-8, and ends after an error.
pub struct Text<'a> {
    source: Option<Box<dyn Read + 'a>>,
    decoder: Decoder,
    max_bytes: u64,
    bytes_read: u64,
    ended_in_cr: bool,
    line: usize,
    invalid_line: Option<usize>,
}

impl<'a> Text<'a> {
    /// All that is left of it. Bytes that are not UTF-8 are an error.
    pub fn into_string(mut self) -> Result<String, Error> {
        let mut text = String::new();
        while self.invalid_line.is_none()
            && let Some(piece) = self.next().transpose()?
        {
            text.try_reserve(piece.len()).map_err(io::Error::from)?;
            text += &piece;
        }
        self.invalid_line
            .map_or(Ok(text), |line| Err(Error::NotUtf8 { line }))
    }

    fn read_piece(&mut self, mut source: Box<dyn Read + 'a>) -> Result<String, Error> {
        let mut bytes = Vec::new();
        let count = source.by_ref().take(PIECE_BYTES).read_to_end(&mut bytes)? as u64;
        self.bytes_read += count;
        if self.bytes_read > self.max_bytes {
            return Err(Error::TooLarge(self.max_bytes));
        }
        let is_last = count < PIECE_BYTES;
        self.source = (!is_last).then_some(source);

        let room = self.decoder.max_utf8_buffer_length(bytes.len());
        let mut piece = String::with_capacity(room.unwrap_or_default());
        // A shell's `echo >> FILE` leaves half a character at the end of UTF-16, which is let be.
        let (_, _, was_invalid) = self.decoder.decode_to_string(&bytes, &mut piece, false);
        let was_invalid = was_invalid
            || (is_last
                && self.decoder.encoding() == UTF_8
                && self.decoder.decode_to_string(&[], &mut piece, true).2);

        let ends_a_crlf = self.ended_in_cr && piece.starts_with('\n');
        self.ended_in_cr = piece.ends_with('\r');
        if ends_a_crlf || piece.contains('\r') {
            piece = piece[usize::from(ends_a_crlf)..]
                .replace("\r\n", "\n")
                .replace('\r', "\n");
        }
        if was_invalid && self.decoder.encoding() == UTF_8 {
            let before = piece.split('\u{fffd}').next().unwrap_or_default();
            self.invalid_line
                .get_or_insert(self.line + before.matches('\n').count());
        }
        self.line += piece.matches('\n').count();
        Ok(piece)
    }
}

impl Iterator for Text<'_> {
    type Item = Result<String, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let source = self.source.take()?;
        Some(self.read_piece(source))
    }
}

/// `text` with plain spaces for the no-break and wide ones that come with text copied from a page,
/// which TOML does not take.
pub fn plain_spaces(text: &str) -> String {
    match text.is_ascii() {
        true => text.to_owned(),
        false => text.replace(|c: char| c.is_whitespace() && !c.is_ascii(), " "),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(bytes: &[u8]) -> Result<String, String> {
        let text = decode(bytes, 1 << 20).into_string();
        text.map_err(|error| format!("{error:?}"))
    }

    #[test]
    fn no_character_or_line_ending_is_split_between_pieces() {
        for padding in PIECE_BYTES as usize - 8..=PIECE_BYTES as usize {
            let saved = format!("{}\r\n🂡\r\r\n", "a".repeat(padding));
            let clean = format!("{}\n🂡\n\n", "a".repeat(padding));
            assert_eq!(read(saved.as_bytes()), Ok(clean));
        }
    }

    #[test]
    fn a_byte_order_mark_names_the_encoding() {
        for saved in [
            &b"\xef\xbb\xbf\xc3\xa9"[..],
            b"\xff\xfe\xe9\0",
            b"\xfe\xff\0\xe9",
            b"\xff\xfe\xe9\0\n",
        ] {
            assert_eq!(read(saved).unwrap(), "é");
        }
    }

    #[test]
    fn another_encoding_is_refused_at_its_line_or_else_replaced() {
        assert_eq!(read(b"a\nCaf\xc3").unwrap_err(), "NotUtf8 { line: 2 }");
        let saved = [&[b'\n'; 70_000][..], b"Caf\xe9\n"].concat();
        assert_eq!(read(&saved).unwrap_err(), "NotUtf8 { line: 70001 }");
        let pieces: Result<String, _> = decode(&saved[..], 1 << 20).collect();
        assert_eq!(pieces.unwrap().trim(), "Caf\u{fffd}");
    }

    #[test]
    fn an_endless_source_is_refused_at_the_limit() {
        assert_eq!(read(&[b' '; 1 << 20]).unwrap().len(), 1 << 20);
        let error = decode(io::repeat(b' '), 1 << 20).into_string().unwrap_err();
        assert_eq!(
            error.to_string(),
            "the file is larger than the limit of 1 MiB"
        );
    }
}
