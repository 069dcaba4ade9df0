//! What a viewer asks of the lobby, and what they get.

use std::hash::Hash;
use std::ops::Range;
use std::sync::Arc;

use croupier_server::paging;
use prost::Message;
use tonic::Status;

const DEFAULT_PAGE_SIZE: usize = 50;
/// The most rows in a page, and the size of the page that a stream follows.
pub const MAX_PAGE_SIZE: usize = 100;

/// The size of the page that a request's `page_size` asks for.
pub fn page_size(requested: i32) -> Result<usize, Status> {
    paging::size(requested, DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE)
}

/// Which rows a viewer wants. Equal filters must pass the same rows, as they share one page.
pub trait Filter: Clone + Eq + Hash + Send + Sync + 'static {
    /// The summary in a room's directory entry.
    type Row: Message + Default + Clone + PartialEq + 'static;

    /// Names the list in page tokens, so that a token is refused under another filter.
    fn scope(&self) -> String;

    /// The directory keys of the rows that can pass. Rows are given in the order of their keys.
    fn keys(&self) -> Range<String> {
        keys_under(super::SECTION)
    }

    /// Whether a row with such a key passes.
    fn passes(&self, _row: &Self::Row) -> bool {
        true
    }
}

/// The keys that start with `prefix`.
pub fn keys_under(prefix: &str) -> Range<String> {
    prefix.to_owned()..format!("{prefix}{}", char::MAX)
}

/// Rows that pass a filter.
#[derive(Debug, PartialEq)]
pub struct Page<Row> {
    pub(super) rows: Vec<Arc<Row>>,
    pub(super) next_page_token: String,
}

impl<Row: Clone> Page<Row> {
    /// The rows, in the order of their keys.
    pub fn rows(&self) -> Vec<Row> {
        self.rows.iter().map(|row| Row::clone(row)).collect()
    }

    /// The same, with none copied.
    pub fn iter(&self) -> impl Iterator<Item = &Row> {
        self.rows.iter().map(Arc::as_ref)
    }

    /// Empty on the last page.
    pub fn next_page_token(&self) -> String {
        self.next_page_token.clone()
    }
}
