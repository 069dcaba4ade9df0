//! The first page of each filter that streams are following.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use bytes::Bytes;
use tokio::sync::watch;

use super::rows::{Change, Rows};
use super::{Filter, MAX_PAGE_SIZE, Page};

/// A filter's first page, as shared by every stream with that filter on this replica.
pub struct Head<Row> {
    page: Page<Row>,
    message: OnceLock<Bytes>,
}

impl<Row> Head<Row> {
    fn new(page: Page<Row>) -> Arc<Self> {
        let message = OnceLock::new();
        Arc::new(Self { page, message })
    }

    /// The page.
    pub fn page(&self) -> &Page<Row> {
        &self.page
    }

    /// The page in wire form. `encode` runs once for all viewers, so it must depend on none.
    pub fn message(&self, encode: impl FnOnce(&Page<Row>) -> Bytes) -> Bytes {
        self.message.get_or_init(|| encode(&self.page)).clone()
    }
}

pub(super) struct Heads<F: Filter> {
    by_filter: HashMap<F, watch::Sender<Arc<Head<F::Row>>>>,
    unpublished: Vec<Change<F::Row>>,
}

impl<F: Filter> Default for Heads<F> {
    fn default() -> Self {
        Self {
            by_filter: HashMap::new(),
            unpublished: Vec::new(),
        }
    }
}

impl<F: Filter> Heads<F> {
    pub fn is_empty(&self) -> bool {
        self.by_filter.is_empty()
    }

    pub fn join(&mut self, filter: F, rows: &Rows<F::Row>) -> watch::Receiver<Arc<Head<F::Row>>> {
        let first =
            |filter: &F| watch::Sender::new(Head::new(rows.page(filter, "", MAX_PAGE_SIZE)));
        let head = self.by_filter.entry(filter).or_insert_with_key(first);
        head.subscribe()
    }

    /// Keeps changes for the next [`Self::publish`].
    pub fn note(&mut self, changes: Vec<Change<F::Row>>) {
        if !self.is_empty() {
            self.unpublished.extend(changes);
        }
    }

    /// Sends the pages that have changed, and forgets the filters that no stream has any more.
    pub fn publish(&mut self, rows: &Rows<F::Row>) {
        self.by_filter.retain(|_, head| !head.is_closed());
        let changes = std::mem::take(&mut self.unpublished);
        if changes.is_empty() {
            return;
        }
        for (filter, head) in &self.by_filter {
            let keys = filter.keys();
            let concerns = |(key, row): &Change<F::Row>| keys.contains(key) && filter.passes(row);
            if changes.iter().any(concerns) {
                let page = rows.page(filter, "", MAX_PAGE_SIZE);
                if head.borrow().page != page {
                    head.send_replace(Head::new(page));
                }
            }
        }
    }
}
