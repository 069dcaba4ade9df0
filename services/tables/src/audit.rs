//! Compares poker's rooms with the ledger, for `croupier audit`.

use croupier_api::accounts::v1::TableBooks;
use croupier_rooms::{Error, Store};
use croupier_table_host::audit;
use futures::future::BoxFuture;

use crate::poker::Poker;

/// The id of every room.
pub fn room_ids(store: &dyn Store) -> BoxFuture<'_, Result<Vec<String>, Error>> {
    Box::pin(audit::table_ids::<Poker>(store))
}

/// How a table's room differs from the ledger's `books`, in words. Another game's table has no
/// room here, and is passed over.
///
/// On live data a difference is real only if the books are the same after this call as before it.
pub fn compare<'a>(
    store: &'a dyn Store,
    id: &'a str,
    books: &'a TableBooks,
) -> BoxFuture<'a, Result<Vec<String>, Error>> {
    Box::pin(
        async move { Ok((audit::compare::<Poker>(store, id, books).await?).unwrap_or_default()) },
    )
}
