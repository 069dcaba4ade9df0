//! Compares the rooms of blackjack and roulette with the ledger, for `croupier audit`.

use croupier_api::accounts::v1::TableBooks;
use croupier_rooms::{Error, Store};
use croupier_table_host::{Hosted, audit};
use futures::future::BoxFuture;

use crate::games::{HostedBlackjack, HostedRoulette};

/// The ledger's id of every room in the store of `game`, which is one of [`GAMES`](crate::GAMES).
pub fn room_ids<'a>(game: &str, store: &'a dyn Store) -> BoxFuture<'a, Result<Vec<String>, Error>> {
    match game {
        HostedBlackjack::NAME => Box::pin(audit::table_ids::<HostedBlackjack>(store)),
        _ => Box::pin(audit::table_ids::<HostedRoulette>(store)),
    }
}

/// How a table's room differs from the ledger's `books`, in words; `None` for another game's table.
///
/// On live data a difference is real only if the books are the same after this call as before it.
pub fn compare<'a>(
    game: &str,
    store: &'a dyn Store,
    id: &'a str,
    books: &'a TableBooks,
) -> BoxFuture<'a, Result<Option<Vec<String>>, Error>> {
    match game {
        HostedBlackjack::NAME => Box::pin(audit::compare::<HostedBlackjack>(store, id, books)),
        _ => Box::pin(audit::compare::<HostedRoulette>(store, id, books)),
    }
}
