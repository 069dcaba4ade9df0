//! Cuts a file of any length into hands, holding only a few times the longest hand in memory.

use std::borrow::Cow;
use std::collections::VecDeque;

use croupier_textfile::plain_spaces;

use crate::section::{hands, tables};
use crate::{MAX_HAND_BYTES, Section};

/// Twice the longest hand, so that each window gets well past the hand that it starts with.
const WINDOW_BYTES: usize = 2 * MAX_HAND_BYTES;

/// The whole text of a file that is in memory.
///
/// Bytes that are not UTF-8 or UTF-16 are replaced. They can only be in names and comments, since
/// everything that decides a hand is ASCII.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    Cow::Owned(
        croupier_textfile::decode(bytes, u64::MAX)
            .flatten()
            .collect(),
    )
}

/// Like [`sections`](crate::sections), for text that comes in pieces. It ends after an error.
pub fn read_sections<E>(
    pieces: impl Iterator<Item = Result<String, E>>,
) -> impl Iterator<Item = Result<Section<'static>, E>> {
    let (mut pieces, mut cutter) = (Some(pieces), Cutter::default());
    hands(std::iter::from_fn(move || {
        while cutter.ready.is_empty() {
            match pieces.as_mut()?.next() {
                Some(Ok(piece)) => cutter.push(&piece),
                Some(Err(error)) => {
                    pieces = None;
                    return Some(Err(error));
                }
                None => {
                    pieces = None;
                    cutter.finish();
                }
            }
        }
        cutter.ready.pop_front().map(Ok)
    }))
}

/// Takes a file's text, and gives its tables.
#[derive(Default)]
struct Cutter {
    /// The text under the last header seen, or what has come since text was skipped.
    window: String,
    /// That header's name.
    name: Option<String>,
    lines_before: usize,
    /// Whether the window is within a table that was too long.
    is_skipping: bool,
    ready: VecDeque<Section<'static>>,
}

impl Cutter {
    fn push(&mut self, piece: &str) {
        self.window += &plain_spaces(piece);
        if self.window.len() >= WINDOW_BYTES {
            self.cut(false);
        }
    }

    fn finish(&mut self) {
        self.cut(true);
    }

    fn cut(&mut self, is_end: bool) {
        let window = std::mem::take(&mut self.window);
        // Half a line could be mistaken for a header, so it waits, unless it alone is too long.
        let line_end = window.rfind('\n').map_or(0, |at| at + 1);
        let waits = !is_end && window.len() - line_end <= MAX_HAND_BYTES;
        let (mut text, rest) = window.split_at(if waits { line_end } else { window.len() });
        let was_skipping = self.is_skipping;
        if was_skipping {
            let before_header = text
                .split_inclusive('\n')
                .take_while(|line| !is_header(line));
            let skipped;
            (skipped, text) = text.split_at(before_header.map(str::len).sum());
            self.lines_before += skipped.matches('\n').count();
            self.is_skipping = text.is_empty();
        }

        let (first_line, mut name) = (self.lines_before, self.name.take());
        let mut tables = tables(text).skip(usize::from(was_skipping)).peekable();
        while let Some(table) = tables.next() {
            let table = Section {
                name: name.take().or(table.name),
                line: first_line + table.line,
                body: table.body.into_owned().into(),
                has_hand_field: table.has_hand_field,
            };
            let is_open = !is_end && tables.peek().is_none();
            if is_open && table.body.len() <= MAX_HAND_BYTES {
                (self.name, self.lines_before) = (table.name, table.line - 1);
                self.window = table.body.into_owned();
                break;
            }
            self.is_skipping = is_open;
            self.lines_before = table.line - 1 + table.body.matches('\n').count();
            self.ready.push_back(table);
        }
        self.window += rest;
    }
}

fn is_header(line: &str) -> bool {
    line.trim_start().starts_with('[') && tables(line).nth(1).is_some()
}
