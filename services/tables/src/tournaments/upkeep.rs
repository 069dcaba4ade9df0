//! The timer: starts, levels, pauses, lost tables and unfinished payments.
//!
//! Every replica looks for tournaments that are due, and doing any of it twice is harmless.

use std::collections::BTreeSet;
use std::time::Duration;

use croupier_rooms::RoomId;
use croupier_table_host::{Hosted, directory};
use croupier_tournament::{Command, HEARTBEAT, Pause, TableRow};
use futures::stream::{self, StreamExt};
use tokio::task::JoinSet;
use tokio::time::{MissedTickBehavior, interval};
use tonic::Status;
use tracing::warn;

use super::step::Step;
use super::{Head, Payment, Tournaments, tables};
use crate::poker::Poker;

const POLL_INTERVAL: Duration = Duration::from_millis(500);
/// A replica that cannot reach the tables leaves a tournament to the others for this long.
const OUTAGE_GRACE: Duration = Duration::from_secs(2);
const MAX_TOURNAMENTS: usize = 32;
const CONCURRENT_PAYMENTS: usize = 16;

/// What a replica has found out before it wakes a tournament.
struct Findings {
    /// Whether the casino has stopped play, if that could be read.
    is_stopped: Option<bool>,
    /// The open tables that have no room, as their rows were before it looked. `None` if they cannot
    /// all be reached.
    missing: Option<Vec<TableRow>>,
}

impl Step<'_> {
    fn wake(
        &mut self,
        Findings {
            is_stopped,
            missing,
        }: Findings,
    ) {
        let mut pauses = [
            (Pause::Maintenance, is_stopped),
            (Pause::Outage, Some(missing.is_none())),
        ];
        // So that play does not go on between the end of one pause and the start of another.
        pauses.sort_by_key(|(_, is_on)| *is_on != Some(true));
        for (reason, is_on) in pauses {
            let _unless_over = is_on.map(|is_on| self.set_pause(reason, is_on));
        }
        for row in missing.into_iter().flatten() {
            // A table that had never finished a hand may only have been slow to open.
            let (table, epoch, has_played) = (row.id, row.epoch, row.last.is_some());
            if !has_played || self.apply(Command::Rebuild { table, epoch }).is_ok() {
                self.news.tables.insert(table, true);
            }
        }
        let head = &self.live.head;
        let has_expired = !head.is_paused() && head.expiry().is_some_and(|at| at <= self.now);
        let command = match has_expired && head.fill_time().is_none() {
            true => Command::Cancel,
            false => Command::Wake,
        };
        let _never_refused = self.apply(command);
        self.live.head.status.swept_at = self.now;
    }
}

impl Tournaments {
    pub(super) async fn wake_loop(self) {
        let mut ticks = interval(POLL_INTERVAL);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        // Each goes on by itself, so that a tournament which waits holds up no other.
        let (mut running, mut busy) = (JoinSet::new(), BTreeSet::new());
        let (mut queue, mut was_stopped) = (Vec::new(), false);
        loop {
            while busy.len() < MAX_TOURNAMENTS
                && let Some((id, is_forced)) = queue.pop()
            {
                if busy.insert(RoomId::clone(&id)) {
                    running.spawn(self.clone().attend_to(id, is_forced));
                }
            }
            tokio::select! {
                biased;
                Some(done) = running.join_next() => match done {
                    Ok(id) => _ = busy.remove(&id),
                    Err(_) => busy.clear(),
                },
                _ = ticks.tick(), if queue.is_empty() => {
                    self.drop_unused_copies();
                    let controls = self.host.rooms.controls();
                    let is_stopped = controls.maintenance().is_some() || controls.is_disabled(Poker::NAME);
                    let is_forced = is_stopped != was_stopped;
                    // An outage of the database is logged where it is found.
                    let time = (!is_forced).then(|| self.now());
                    if let Ok(due) = self.storage.due(time).await {
                        queue = due.into_iter().rev().map(|id| (id, is_forced)).collect();
                        was_stopped = is_stopped;
                    }
                }
            }
        }
    }

    async fn attend_to(self, id: RoomId, is_forced: bool) -> RoomId {
        if let Err(status) = self.wake(&id, is_forced).await {
            warn!(tournament = %id, cause = status.message(), "the tournament will be woken again");
        }
        id
    }

    /// Does whatever is due. With `is_forced` it does not wait for the tournament's time.
    pub(super) async fn wake(&self, id: &RoomId, is_forced: bool) -> Result<(), Status> {
        let (head, open) = (self.read(id, |live| {
            let open = live.director.open_tables().cloned();
            (live.head.clone(), open.collect::<Vec<_>>())
        }))
        .await?;
        let now = self.now();
        let due = head.wake_at().filter(|at| *at <= now);
        if due.is_none() && !is_forced {
            return Ok(());
        }
        let missing = self.missing_tables(&head, open).await;
        if missing.is_none() && due.is_none_or(|due| now < due + OUTAGE_GRACE) {
            return Ok(());
        }
        let is_off = self.host.rooms.controls().is_disabled(Poker::NAME);
        let maintenance = self.host.maintainer.read().await;
        let findings = Findings {
            is_stopped: maintenance.ok().map(|switch| switch.is_some() || is_off),
            missing,
        };
        let woken = self.step(id, move |step| {
            step.wake(findings);
            let waiting = step.live.payments.waiting();
            let left = waiting.take_while(|payment| payment.asked_at + HEARTBEAT <= step.now);
            (step.live.head.clone(), left.cloned().collect())
        });
        let (head, payments) = woken.await?;
        // In a task, so that the clock does not wait for the ledger.
        self.finish_payments(head, payments);
        Ok(())
    }

    async fn missing_tables(&self, head: &Head, mut open: Vec<TableRow>) -> Option<Vec<TableRow>> {
        if !head.is_over() {
            let (store, prefix) = (self.host.rooms.runtime().store(), tables::prefix(&head.id));
            let rooms = directory::in_tournament(store, &prefix).await.ok()?;
            let found: BTreeSet<_> = rooms
                .iter()
                .filter_map(tables::locate)
                .map(|it| it.1)
                .collect();
            open.retain(|row| !found.contains(&row.id));
        }
        Some(open)
    }

    /// Takes up the payments whose call was cut short, or found the ledger down.
    fn finish_payments(&self, head: Head, payments: Vec<Payment>) {
        let (this, handle) = (self.clone(), self.handle(&head.id));
        if payments.is_empty() {
            return;
        }
        tokio::spawn(async move {
            let Ok(_alone) = handle.paying.try_lock() else {
                return;
            };
            let (pending, owed): (Vec<_>, _) = payments.into_iter().partition(Payment::is_pending);
            let (this, head) = (&this, &head);
            if let Err(status) = this.pay(head, owed).await {
                warn!(tournament = %head.id, cause = status.message(), "payments will be tried again");
            }
            let collect = |payment: Payment| async move {
                let _refused_or_left_to_the_next_sweep =
                    this.collect(head, payment.id, payment.player).await;
            };
            (stream::iter(pending).for_each_concurrent(CONCURRENT_PAYMENTS, collect)).await;
        });
    }
}
