//! Cuts a file into hands, so that one broken hand does not take the others with it.

use std::borrow::Cow;

use arrayvec::ArrayVec;
use toml::de::DeTable;
use toml_parser::Source;
use toml_parser::lexer::{Token, TokenKind};

use crate::error::excerpt;
use crate::fields::Fields;
use crate::{Error, Record};

/// The longest text that one hand may have.
pub const MAX_HAND_BYTES: usize = 1 << 20;

/// The fields by which a hand is told from other tables.
const HAND_FIELDS: [&str; 3] = ["variant", "starting_stacks", "actions"];

/// The text of a file: UTF-8, or UTF-16 after a byte-order mark.
///
/// Bytes of any other encoding are replaced. They can only be in names and comments, since
/// everything that decides a hand is ASCII.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let utf16 = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = rest.as_chunks().0.iter().copied().map(unit).collect();
        Cow::Owned(String::from_utf16_lossy(&units))
    };
    let text = match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        _ => String::from_utf8_lossy(bytes),
    };
    // TOML takes LF and CRLF, but not lines that end in CR alone.
    if text.contains('\n') {
        text
    } else {
        Cow::Owned(text.replace('\r', "\n"))
    }
}

/// The text of one hand, not yet read.
#[derive(Clone, Debug)]
pub struct Section<'a> {
    /// The name of its table in a `.phhs` file. It is the file's text: escape it to print it.
    pub name: Option<String>,
    /// The line of the file on which it starts, from 1.
    pub line: usize,
    body: &'a str,
    has_hand_field: bool,
}

impl Section<'_> {
    /// Reads the hand.
    pub fn read(&self) -> Result<Record, Error> {
        if self.body.len() > MAX_HAND_BYTES {
            return Err(Error::TooLong);
        }
        let table = DeTable::parse(self.body).map_err(|error| {
            let before = error.span().and_then(|span| self.body.get(..span.start));
            Error::Syntax {
                line: self.line + before.map_or(0, |text| text.matches('\n').count()),
                message: error.message().replace(char::is_control, " "),
            }
        })?;
        Record::from_fields(Fields(table.get_ref()))
    }
}

/// The hands of a `.phh` file, which is one TOML document, or of a `.phhs` file, which has a table
/// for each. The contents decide which it is. A file with nothing but comments has none.
pub fn sections(text: &str) -> impl Iterator<Item = Section<'_>> {
    let mut tables = tables(text).peekable();
    let top = tables.next();
    let is_single = top.as_ref().is_some_and(|top| top.has_hand_field);
    let is_alone = tables.peek().is_none();
    let says_something = |top: &Section| lines(top.body).any(|(line, _)| !line.is_empty());
    let top = top.filter(|top| is_single || (is_alone && says_something(top)));
    // After a hand at the top level, other tables are unknown fields of that hand.
    (top.into_iter()).chain(tables.filter(move |table| table.has_hand_field || !is_single))
}

/// The text before the first `[header]`, and then the text under each.
fn tables(text: &str) -> impl Iterator<Item = Section<'_>> {
    let slice = |token: &Token| &text[token.span().start()..token.span().end()];
    let mut lines = lines(text);
    let mut next = Some((None, 1, 0));
    let mut counted = (0, 1);
    std::iter::from_fn(move || {
        let (name, line, start) = next.take()?;
        let (mut end, mut has_hand_field) = (text.len(), false);
        let mut in_list = false;
        for (tokens, last) in lines.by_ref() {
            // An indented `[2]` after a comma is an array within an array.
            let is_item = |open: &Token| in_list && !text[..open.span().start()].ends_with('\n');
            match tokens.as_slice() {
                [open, key, close]
                    if open.kind() == TokenKind::LeftSquareBracket
                        && close.kind() == TokenKind::RightSquareBracket
                        && !is_item(open) =>
                {
                    end = open.span().start();
                    counted = (end, counted.1 + text[counted.0..end].matches('\n').count());
                    let name = excerpt(unquote(slice(key)));
                    next = Some((Some(name), counted.1, close.span().end()));
                    break;
                }
                [key, ..] => {
                    let key = unquote(slice(key));
                    has_hand_field |= HAND_FIELDS.iter().any(|f| f.eq_ignore_ascii_case(key));
                }
                [] => continue,
            }
            in_list = matches!(last, TokenKind::Comma | TokenKind::LeftSquareBracket);
        }
        Some(Section {
            name,
            line,
            body: &text[start..end],
            has_hand_field,
        })
    })
}

/// Enough of each line to tell a header: its first few tokens and the kind of its last, not counting
/// spaces and comments.
fn lines(text: &str) -> impl Iterator<Item = (ArrayVec<Token, 4>, TokenKind)> {
    let mut tokens = Source::new(text).lex();
    std::iter::from_fn(move || {
        let (mut line, mut last) = (ArrayVec::new(), TokenKind::Newline);
        loop {
            let token = tokens.next()?;
            match token.kind() {
                TokenKind::Newline | TokenKind::Eof => return Some((line, last)),
                TokenKind::Whitespace | TokenKind::Comment => {}
                kind => {
                    last = kind;
                    if !line.is_full() {
                        line.push(token);
                    }
                }
            }
        }
    })
}

fn unquote(key: &str) -> &str {
    key.trim_matches(['\'', '"'])
}
