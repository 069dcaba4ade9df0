//! Follows edits of the tables file.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use tracing::{info, warn};

use crate::metrics::METRICS;
use crate::{HouseTables, Tables};

/// Reading beats file notifications here, as Kubernetes swaps a ConfigMap by a symbolic link.
const READ_INTERVAL: Duration = Duration::from_secs(1);

impl Tables {
    /// Adopts each version of the file that reads the same twice running, so never one that an
    /// editor has half written. A version with a mistake changes nothing.
    pub(crate) async fn follow_file(self, path: PathBuf) {
        let mut settled = Ok(Arc::clone(&self.house.borrow()));
        let mut previous = settled.clone();
        loop {
            tokio::time::sleep(READ_INTERVAL).await;
            let (path, roster) = (path.clone(), Arc::clone(&self.roster));
            let load = tokio::task::spawn_blocking(move || HouseTables::load(Some(&path), &roster));
            let Ok(read) = load.await else { continue };
            let read = read.map(Arc::new).map_err(|problem| problem.to_string());
            if read != std::mem::replace(&mut previous, read.clone()) || read == settled {
                continue;
            }
            METRICS.file_refused.set(read.is_err().into());
            match &read {
                Err(problem) => warn!(problem, "the tables stay as they are"),
                Ok(house) => {
                    self.house.send_replace(Arc::clone(house));
                    if let Err(error) = self.adopt_house_tables().await {
                        warn!(%error, "cannot adopt the edited tables file yet");
                        continue;
                    }
                    info!(tables = house.0.len(), "adopted the edited tables file");
                }
            }
            settled = read;
        }
    }
}
