//! Periodic chores. Every replica does them, and doing one twice is harmless.

use std::sync::Arc;
use std::time::Duration;

use croupier_server::sql::Database;

use crate::controls::account_changes;
use crate::error::Result;
use crate::identity::{Identity, revocations};
use crate::{changes, limits};

const INTERVAL: Duration = Duration::from_mins(1);

pub async fn run(db: Database, identity: Arc<Identity>) {
    loop {
        tokio::time::sleep(INTERVAL).await;
        if let Err(error) = chores(&db, &identity).await {
            tracing::warn!(%error, "housekeeping failed, and will be tried again");
        }
    }
}

async fn chores(db: &Database, identity: &Identity) -> Result<()> {
    changes::prune(db).await?;
    account_changes::prune(db).await?;
    limits::prune(db).await?;
    revocations::prune(db).await?;
    identity.keys.maintain(db).await
}
