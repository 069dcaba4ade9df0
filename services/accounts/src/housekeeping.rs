//! Periodic chores. Every replica does them, and doing one twice is harmless.

use std::sync::Arc;
use std::time::Duration;

use croupier_server::sql::Database;

use crate::controls::account_changes;
use crate::error::Result;
use crate::events::places;
use crate::friends::invitations;
use crate::identity::{Identity, revocations};
use crate::leaderboard::past::Past;
use crate::{changes, limits};

const INTERVAL: Duration = Duration::from_mins(1);

pub async fn run(db: Database, identity: Arc<Identity>, past: Past) {
    loop {
        tokio::time::sleep(INTERVAL).await;
        if let Err(error) = chores(&db, &identity, &past).await {
            tracing::warn!(%error, "housekeeping failed, and will be tried again");
        }
    }
}

async fn chores(db: &Database, identity: &Identity, past: &Past) -> Result<()> {
    changes::prune(db).await?;
    account_changes::prune(db).await?;
    limits::prune(db).await?;
    revocations::prune(db).await?;
    invitations::prune(db).await?;
    places::assign_all(db).await?;
    identity.keys.maintain(db).await?;
    past.close_latest().await
}
