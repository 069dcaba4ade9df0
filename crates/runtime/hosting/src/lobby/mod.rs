//! The public rooms of any game: in pages, and as a stream that follows their changes.
//!
//! A replica keeps one copy of the directory's [`SECTION`], and answers every viewer from it. To
//! refresh the copy it reads only the shards that changed, and decodes only the rows that did. A
//! stream's first page is worked out again only when a changed row passes its filter, and once for
//! all the streams with that filter.

mod heads;
mod page;
mod rows;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use croupier_rooms::Store;
use croupier_server::paging;
use futures::future::join_all;
use futures::stream::{self, BoxStream, StreamExt};
use parking_lot::Mutex;
use tokio::time::{Instant, sleep};
use tonic::Status;

pub use self::heads::Head;
use self::heads::Heads;
pub use self::page::{Filter, MAX_PAGE_SIZE, Page, keys_under, page_size};
use self::rows::Rows;
use crate::error::store_status;

/// A room is in the lobby while its directory key starts with this.
pub const SECTION: &str = "L";
/// How often streams are told of changes.
const FOLLOW_INTERVAL: Duration = Duration::from_secs(1);

/// One replica's lobby. Clones share it. It does no work while nobody asks or watches.
#[derive(Clone)]
pub struct Lobby<F: Filter>(Arc<Shared<F>>);

struct Shared<F: Filter> {
    store: Arc<dyn Store>,
    copy: Mutex<(Rows<F::Row>, Heads<F>)>,
    /// Held for the length of a refresh, so that there is one at a time.
    last_refresh: tokio::sync::Mutex<Option<Refresh>>,
    /// Numbers the calls that ask for a refresh.
    tickets: AtomicU64,
}

struct Refresh {
    /// The calls with a lower ticket had arrived when it started.
    next_ticket: u64,
    started_at: Instant,
    outcome: Result<(), Status>,
}

impl<F: Filter> Lobby<F> {
    /// The lobby of the rooms in `store`.
    pub fn new(store: Arc<dyn Store>) -> Self {
        Self(Arc::new(Shared {
            copy: Mutex::new((Rows::new(store.shard_count()), Heads::default())),
            store,
            last_refresh: tokio::sync::Mutex::default(),
            tickets: AtomicU64::default(),
        }))
    }

    /// Up to `size` rows after the page that gave `token`, with every commit made before this call.
    ///
    /// The rooms of a shard that cannot be reached are left out. It fails if no shard answers.
    pub async fn page(&self, filter: &F, size: usize, token: &str) -> Result<Page<F::Row>, Status> {
        let after: String = paging::position(&filter.scope(), token)?.unwrap_or_default();
        self.refresh(Duration::ZERO).await?;
        Ok(self.0.copy.lock().0.page(filter, &after, size))
    }

    /// The first [`MAX_PAGE_SIZE`] rows: at once, and again within about a second of each change.
    ///
    /// The stream never ends. It holds no lock and no queue, so a reader may stall: it then gets
    /// the latest page.
    pub async fn watch(&self, filter: F) -> Result<BoxStream<'static, Arc<Head<F::Row>>>, Status> {
        self.refresh(FOLLOW_INTERVAL).await?;
        let (rows, heads) = &mut *self.0.copy.lock();
        if heads.is_empty() {
            tokio::spawn(self.clone().follow());
        }
        let mut head = heads.join(filter, rows);
        head.mark_changed();
        let pages = stream::unfold(head, async |mut head| {
            head.changed().await.ok()?;
            let latest = Arc::clone(&head.borrow_and_update());
            Some((latest, head))
        });
        Ok(pages.boxed())
    }

    /// Runs for as long as there are heads. Nothing else removes one.
    async fn follow(self) {
        loop {
            sleep(FOLLOW_INTERVAL).await;
            // While the store is down, streams keep the page that they have.
            let _ = self.refresh(Duration::ZERO).await;
            let (rows, heads) = &mut *self.0.copy.lock();
            heads.publish(rows);
            if heads.is_empty() {
                return;
            }
        }
    }

    /// Makes the copy younger than `max_age`. Callers who arrive during one refresh share the next.
    async fn refresh(&self, max_age: Duration) -> Result<(), Status> {
        let ticket = self.0.tickets.fetch_add(1, Ordering::SeqCst);
        let mut last = self.0.last_refresh.lock().await;
        if let Some(last) = &*last
            && (ticket < last.next_ticket
                || (last.outcome.is_ok() && last.started_at.elapsed() < max_age))
        {
            return last.outcome.clone();
        }
        let refresh = Refresh {
            next_ticket: self.0.tickets.load(Ordering::SeqCst),
            started_at: Instant::now(),
            outcome: self.read_changes().await,
        };
        last.insert(refresh).outcome.clone()
    }

    async fn read_changes(&self) -> Result<(), Status> {
        let (store, revisions) = (&self.0.store, self.0.copy.lock().0.revisions());
        let reads = (0..)
            .zip(revisions)
            .map(|(shard, known)| store.list_shard(shard, SECTION, usize::MAX, known));
        let mut reads = join_all(reads).await;
        if reads.iter().all(Result::is_err)
            && let Some(Err(error)) = reads.pop()
        {
            return Err(store_status(error));
        }
        let (rows, heads) = &mut *self.0.copy.lock();
        for (shard, read) in reads.into_iter().enumerate() {
            heads.note(rows.update(shard, read));
        }
        Ok(())
    }
}
