//! Cuts a file into hands, so that one broken hand does not take the others with it.

use std::borrow::Cow;
use std::convert::Infallible;

use arrayvec::ArrayVec;
use toml::de::DeTable;
use toml_parser::Source;
use toml_parser::lexer::{Token, TokenKind};

use crate::error::excerpt;
use crate::fields::Fields;
use crate::{Error, Record, foreign};

/// The longest text that one hand may have.
pub const MAX_HAND_BYTES: usize = 1 << 20;

/// The fields by which a hand is told from other tables.
const HAND_FIELDS: [&str; 3] = ["variant", "starting_stacks", "actions"];

/// The text of one hand, not yet read.
#[derive(Clone, Debug)]
pub struct Section<'a> {
    /// The name of its table in a `.phhs` file. It is the file's text: escape it to print it.
    pub name: Option<String>,
    /// The line of the file on which it starts, from 1.
    pub line: usize,
    /// Of a hand that is too long, this may be only the start.
    pub(crate) body: Cow<'a, str>,
    pub(crate) has_hand_field: bool,
}

impl Section<'_> {
    /// Reads the hand.
    pub fn read(&self) -> Result<Record, Error> {
        let table = self.parse().map_err(|error| match self.has_hand_field {
            true => error,
            false => foreign::recognise(&self.body).map_or(error, Error::NotPhh),
        })?;
        Record::from_fields(Fields(&table))
    }

    fn parse(&self) -> Result<DeTable<'_>, Error> {
        if self.body.len() > MAX_HAND_BYTES {
            return Err(Error::TooLong);
        }
        let table = DeTable::parse(&self.body).map_err(|error| {
            let before = error.span().and_then(|span| self.body.get(..span.start));
            Error::Syntax {
                line: self.line + before.map_or(0, |text| text.matches('\n').count()),
                message: error.message().replace(char::is_control, " "),
            }
        })?;
        Ok(table.into_inner())
    }
}

/// The hands of a `.phh` file, which is one TOML document, or of a `.phhs` file, which has a table
/// for each. The contents decide which it is. A file with nothing but comments has none.
pub fn sections(text: &str) -> impl Iterator<Item = Section<'_>> {
    hands(tables(text).map(Ok::<_, Infallible>)).flatten()
}

/// Those of a file's tables that are hands.
pub(crate) fn hands<'a, E>(
    mut tables: impl Iterator<Item = Result<Section<'a>, E>>,
) -> impl Iterator<Item = Result<Section<'a>, E>> {
    let top = tables.next();
    let says_something = |top: &Section| lines(&top.body).any(|(line, _)| !line.is_empty());
    let is_single = matches!(&top, Some(Ok(top)) if top.has_hand_field);
    // A long file of another kind is refused on its start alone.
    let is_foreign = matches!(&top, Some(Ok(top)) if top.body.len() > MAX_HAND_BYTES
        && !is_single && foreign::recognise(&top.body).is_some() && says_something(top));
    let mut tables = tables
        .take(if is_foreign { 0 } else { usize::MAX })
        .peekable();
    let is_alone = tables.peek().is_none();
    let is_hand = |top: &Section| is_single || (is_alone && says_something(top));
    let top = top.filter(|top| top.as_ref().map_or(true, is_hand));
    // After a hand at the top level, other tables are unknown fields of that hand.
    let is_field = move |table: &Section| is_single && !table.has_hand_field;
    (top.into_iter()).chain(tables.filter(move |table| !table.as_ref().is_ok_and(is_field)))
}

/// The text before the first `[header]`, and then the text under each.
pub(crate) fn tables(text: &str) -> impl Iterator<Item = Section<'_>> {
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
            body: text[start..end].into(),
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
