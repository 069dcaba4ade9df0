//! Follows edits of the tables file.

use std::path::PathBuf;
use std::sync::Arc;

use croupier_server::reload;
use tracing::{info, warn};

use crate::metrics::METRICS;
use crate::{HouseTables, Tables};

impl Tables {
    pub(crate) async fn follow_file(self, path: PathBuf) {
        let (current, roster) = (Arc::clone(&self.house.borrow()), Arc::clone(&self.roster));
        let read = move || {
            let house = HouseTables::load(Some(&path), &roster);
            house.map(Arc::new).map_err(|problem| problem.to_string())
        };
        reload::follow(Ok(current), read, |version| self.adopt_file(version)).await;
    }

    async fn adopt_file(&self, version: Result<Arc<HouseTables>, String>) -> anyhow::Result<()> {
        METRICS.file_refused.set(version.is_err().into());
        match version {
            Err(problem) => warn!(problem, "the tables stay as they are"),
            Ok(house) => {
                self.house.send_replace(Arc::clone(&house));
                self.adopt_house_tables().await?;
                info!(tables = house.0.len(), "adopted the edited tables file");
            }
        }
        Ok(())
    }
}
