//! Players among each other: profiles, statistics, blocks, abuse reports, and who may chat.

pub mod blocks;
pub mod chat;
pub mod directory;
pub mod profile;
pub mod reports;
pub mod statistics;

use croupier_game::PlayerId;
use croupier_server::error::invalid_field;
use croupier_server::sql::{Database, Transaction};

use crate::error::Result;
use crate::identity::players::{self, Account};

/// Begins a change that `caller` makes about someone else. It locks both, which keeps their counts
/// exact and their events in order, and gives the other's account.
pub async fn begin(
    db: &Database,
    caller: PlayerId,
    other: PlayerId,
) -> Result<(Transaction, Account)> {
    if caller == other {
        return Err(invalid_field("player_id", "must be someone else's").into());
    }
    let mut tx = db.write().await?;
    let mut ids = [caller, other];
    ids.sort_by_key(|id| id.to_i64());
    let first = players::lock(&mut tx, ids[0]).await?;
    let second = players::lock(&mut tx, ids[1]).await?;
    let (own, theirs) = if first.id == caller {
        (first, second)
    } else {
        (second, first)
    };
    own.active()?;
    Ok((tx, theirs))
}
