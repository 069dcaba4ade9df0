//! What this replica knows of the operator's maintenance.
//!
//! Nothing of it is stored in a match, so replicas of any release can serve the same matches.

use croupier_api::accounts::v1::{Controls, MaintenanceNotice};
use croupier_game::Timestamp;
use tokio::sync::watch;
use tonic::Status;

/// Clones share it.
#[derive(Clone, Default)]
pub(crate) struct Maintenance(watch::Sender<State>);

#[derive(Default)]
enum State {
    #[default]
    NeverSeen,
    On(MaintenanceNotice),
    EndedAt(Timestamp),
}

impl Maintenance {
    /// Refuses what would start a match or a bout.
    pub fn check(&self) -> Result<(), Status> {
        match &*self.0.borrow() {
            State::On(notice) => Err(croupier_hosting::error::maintenance(notice)),
            State::NeverSeen | State::EndedAt(_) => Ok(()),
        }
    }

    /// When the last maintenance ended, or `now` while it lasts.
    pub fn lasted_until(&self, now: Timestamp) -> Option<Timestamp> {
        match *self.0.borrow() {
            State::NeverSeen => None,
            State::On(_) => Some(now),
            State::EndedAt(end) => Some(end),
        }
    }

    pub fn update(&self, controls: &Controls, now: Timestamp) {
        self.0.send_modify(|state| match &controls.maintenance {
            Some(notice) => *state = State::On(notice.clone()),
            None if matches!(state, State::On(_)) => *state = State::EndedAt(now),
            None => {}
        });
    }
}
