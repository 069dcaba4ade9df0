//! Keeps one tournament of each series open for entries.

use std::convert::Infallible;
use std::future::ready;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use croupier_game::Timestamp;
use croupier_rooms::RoomId;
use croupier_server::reload;
use croupier_table_host::Hosted;
use croupier_tournament::{Command, Stage};
use tokio::time::timeout;
use tonic::Status;
use tracing::{info, warn};

use super::{GAME, Head, List, Plan, Schedule, Tournaments, load_schedule};
use crate::metrics::METRICS;
use crate::poker::Poker;

const SYNC_INTERVAL: Duration = Duration::from_secs(5);
/// Replicas with different files, as in a rollout, replace each other's tournaments no more often.
const LEFT_TO_OTHERS: Duration = Duration::from_secs(600);
/// How many starts in a row an operator can cancel ahead of time, and still see the next.
const MAX_STARTS_SKIPPED: usize = 8;
const UNUSED_KEPT_FOR: Duration = Duration::from_hours(24);
const MAX_SERIES: usize = 10_000;

impl Tournaments {
    pub(super) fn new_head(&self, plan: Plan) -> Head {
        let id = RoomId::from_bits(self.host.rooms.runtime().random());
        Head::new(id, plan, self.now())
    }

    /// What follows a tournament of a series that an operator made by a call.
    pub(super) fn successor(&self, head: &Head) -> Option<Head> {
        head.plan.series.as_ref().filter(|it| !it.is_from_file)?;
        Some(self.new_head(head.plan.next_after(self.now())?))
    }

    /// Puts a version of the tournaments file in force.
    pub fn adopt(&self, schedule: Arc<Schedule>) {
        *self.schedule.lock() = (schedule, self.now());
        self.series_due.notify_one();
    }

    /// Adopts each edit of the file, until dropped.
    pub(crate) async fn follow_file(self, path: PathBuf) {
        let current = Ok(Arc::clone(&self.schedule.lock().0));
        let read = move || {
            load_schedule(Some(&path))
                .map(Arc::new)
                .map_err(|it| it.to_string())
        };
        let adopt = |version: Result<Arc<Schedule>, String>| {
            METRICS
                .tournaments_file_refused
                .set(version.is_err().into());
            match version {
                Err(problem) => warn!(problem, "the tournaments stay as they are"),
                Ok(schedule) => {
                    info!(
                        series = schedule.0.len(),
                        "adopted the edited tournaments file"
                    );
                    self.adopt(schedule);
                }
            }
            ready(Ok::<(), Infallible>(()))
        };
        reload::follow(current, read, adopt).await;
    }

    pub(super) async fn series_loop(self) {
        loop {
            let _or_time_to_look = timeout(SYNC_INTERVAL, self.series_due.notified()).await;
            if let Err(status) = self.sync_series().await {
                warn!(
                    cause = status.message(),
                    "cannot open the house's tournaments"
                );
            }
        }
    }

    /// Brings the open tournaments into line with the file. One that has entries is left as it is.
    pub async fn sync_series(&self) -> Result<(), Status> {
        let controls = self.host.rooms.controls();
        if !controls.is_upgrade_finished() {
            return Ok(());
        }
        let (schedule, read_at) = self.schedule.lock().clone();
        let is_on = ![GAME, Poker::NAME]
            .iter()
            .any(|it| controls.is_disabled(it));
        let mut wanted = schedule.0.clone();
        wanted.retain(|_, _| is_on);
        let now = self.now();
        for (_, head) in self
            .storage
            .list(List::OpenInSeries, None, MAX_SERIES)
            .await?
        {
            let Some(series) = head.plan.series.as_ref().filter(|it| it.is_from_file) else {
                continue;
            };
            let before_start = head.plan.start_time().unwrap_or(now) - Duration::from_millis(1);
            let filed = wanted
                .get(&series.id)
                .and_then(|it| it.next_after(before_start));
            let may_replace =
                head.created_at < read_at || now.since(head.created_at) > LEFT_TO_OTHERS;
            let is_outdated = filed.as_ref() != Some(&head.plan) && head.status.entries == 0;
            if !(is_outdated && may_replace && self.call_off(&head.id).await?) {
                wanted.remove(&series.id);
            }
        }
        for (id, plan) in wanted {
            self.open_next(&id, &plan, now).await?;
        }
        Ok(())
    }

    /// Gives whether it still had no entries, and so has been cancelled.
    pub(super) async fn call_off(&self, id: &RoomId) -> Result<bool, Status> {
        let calling_off = self.step(id, |step| {
            let (head, payments) = (&step.live.head, &step.live.payments);
            let is_empty = head.status.entries == 0 && payments.waiting_count() == 0;
            let is_off = is_empty
                && head.stage() == Stage::Registering
                && step.apply(Command::Cancel).is_ok();
            step.live.head.status.is_replaced |= is_off;
            is_off
        });
        calling_off.await
    }

    /// A start that has had its tournament, which an operator then cancelled, is skipped.
    async fn open_next(
        &self,
        series: &str,
        plan: &Plan,
        mut after: Timestamp,
    ) -> Result<(), Status> {
        for _ in 0..=MAX_STARTS_SKIPPED {
            let Some(plan) = plan.next_after(after) else {
                break;
            };
            let start = plan.start_time();
            let origin = start.map(|start| format!("series {series} {}", start.as_millis()));
            if self
                .storage
                .create(&self.new_head(plan), origin.as_deref())
                .await?
            {
                return self.storage.prune(self.now() - UNUSED_KEPT_FOR).await;
            }
            let Some(start) = start else { break };
            after = start;
        }
        Ok(())
    }
}
