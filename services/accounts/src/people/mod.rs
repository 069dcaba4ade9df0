//! Players among each other: profiles, blocks, abuse reports, and who may chat.

pub mod blocks;
pub mod chat;
pub mod profile;
pub mod reports;

use croupier_game::PlayerId;
use croupier_server::error::invalid_field;
use croupier_server::sql::{Database, Transaction};

use crate::error::Result;
use crate::identity::players;

/// Begins a change that `caller` makes about someone else. Their lock keeps their counts exact.
async fn begin(db: &Database, caller: PlayerId, other: PlayerId) -> Result<Transaction> {
    if caller == other {
        return Err(invalid_field("player_id", "must be someone else's").into());
    }
    let mut tx = db.write().await?;
    players::lock(&mut tx, caller).await?.active()?;
    players::get(&mut tx, other).await?;
    Ok(tx)
}
