//! What the handlers of one replica share.

use std::collections::BTreeMap;
use std::sync::Arc;

use croupier_game::PlayerId;
use croupier_hosting::lobby::Lobby;
use croupier_hosting::{Attendance, Controls};
use croupier_rooms::Rooms;
use croupier_server::Lifecycle;
use croupier_server::fair::FairPool;
use croupier_server::rate::RateLimiter;
use tonic::Status;

use crate::catalog::Catalog;
use crate::directory::MatchFilter;
use crate::host::ArcadeHost;
use crate::maintenance::Maintenance;
use crate::match_index::MatchIndex;
use crate::profiles::Profiles;

/// Keeps this service's rooms apart from those of others.
pub const NAME: &str = "arcade";

pub(crate) struct Arcade {
    pub rooms: Arc<Rooms<ArcadeHost>>,
    pub lobby: Lobby<MatchFilter>,
    pub index: MatchIndex,
    pub maintenance: Maintenance,
    /// `None` in an arcade with no accounts service.
    pub controls: Option<Controls>,
    pub profiles: Profiles,
    pub catalog: Catalog,
    /// By game. A replica's own quick matches take turns, rather than race for the same seat.
    pub queues: BTreeMap<String, FairPool>,
    pub openings: RateLimiter<PlayerId>,
    pub exhibitions: RateLimiter<PlayerId>,
    pub hints: RateLimiter<PlayerId>,
    pub attendance: Attendance,
}

impl Arcade {
    /// Refuses what would start a match or a bout, if the operator has stopped that.
    pub async fn check_open(&self) -> Result<(), Status> {
        if let Some(controls) = &self.controls {
            controls.require_known().await?;
            controls.check_enabled(NAME)?;
        }
        self.maintenance.check()
    }

    /// Takes on the maintenance that `controls` know of, and follows them from now on.
    pub fn follow(&self, controls: Controls, lifecycle: &Lifecycle) {
        let (maintenance, rooms) = (self.maintenance.clone(), Arc::clone(&self.rooms));
        let mut latest = controls.subscribe();
        maintenance.update(&latest.borrow_and_update(), rooms.now());
        lifecycle.spawn(async move {
            while latest.changed().await.is_ok() {
                maintenance.update(&latest.borrow_and_update(), rooms.now());
            }
        });

        let index = self.index.clone();
        lifecycle.spawn(controls.clone().follow_players(move |change| {
            let index = index.clone();
            async move { Ok(index.update_seats(change).await?) }
        }));
        lifecycle.spawn(controls.follow());
    }
}
