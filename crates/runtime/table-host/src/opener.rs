//! Opens players' tables.

use std::sync::Arc;

use croupier_api::features::{LISTED_PLAYER_TABLES, PLAYER_TABLE_BOTS, PLAYER_TABLES};
use croupier_game::PlayerId;
use croupier_hosting::invite;
use croupier_rooms::{Room, RoomId};
use croupier_server::rate::{Rate, RateLimiter};
use croupier_server::{Failure, Reason};
use croupier_table::{Door, Refusal, Rules};
use tonic::Status;

use crate::error::{refusal_status, room_status};
use crate::game::{Hosted, SettingsOf};
use crate::maintenance::Maintainer;
use crate::rooms::TableRooms;

/// Opens tables for players, within their rate and the casino's switches and limits.
pub struct Opener<G: Hosted> {
    rooms: TableRooms<G>,
    maintainer: Arc<Maintainer<G>>,
    openings: RateLimiter<PlayerId>,
}

impl<G: Hosted> Opener<G> {
    pub(crate) fn new(rooms: TableRooms<G>, maintainer: Arc<Maintainer<G>>, rate: Rate) -> Self {
        Self {
            rooms,
            maintainer,
            openings: RateLimiter::new("new tables", rate),
        }
    }

    /// Gives the table with this id, ready to be joined. If there is none, it first opens one.
    pub async fn open(
        &self,
        id: &RoomId,
        host: PlayerId,
        settings: &SettingsOf<G>,
        is_invite_only: bool,
    ) -> Result<Arc<Room<G::Game>>, Status> {
        if self.maintainer.last_read().is_some() {
            return Err(refusal_status::<G>(Refusal::Maintenance));
        }
        if self.rooms.find(id).await.map_err(room_status)?.is_none() {
            self.check_switches(settings, is_invite_only).await?;
            self.check(settings).await?;
            self.openings.check(&host)?;
            let code = is_invite_only.then(|| invite::new_code(self.rooms.runtime().random()));
            let door = Door::hosted(host).with_invite_code(code);
            let created = self.rooms.create(id, settings.clone(), door).await;
            created.map_err(room_status)?;
        }
        self.rooms.flush_outbox(id).await;
        self.rooms.read(id).await
    }

    async fn check_switches(
        &self,
        settings: &SettingsOf<G>,
        is_invite_only: bool,
    ) -> Result<(), Status> {
        let controls = self.rooms.controls();
        controls.require_known().await?;
        let needed = [
            Some(G::NAME),
            Some(PLAYER_TABLES),
            (!is_invite_only).then_some(LISTED_PLAYER_TABLES),
            G::wants_bots(settings).then_some(PLAYER_TABLE_BOTS),
        ];
        (needed.into_iter().flatten()).try_for_each(|feature| controls.check_enabled(feature))
    }

    async fn check(&self, settings: &SettingsOf<G>) -> Result<(), Status> {
        let (terms, controls) = (G::Rules::terms(settings), self.rooms.controls());
        if let Some(most) = controls.max_stake().filter(|most| terms.min_buy_in > *most) {
            let problem = format_args!("must be at most {most}, the most that one seat may buy");
            let failure = Failure::of_field(Reason::SettingsInvalid, "min_buy_in", problem);
            return Err(failure.with("max", most).into());
        }
        match G::IS_IN_FIRST_RELEASE && !terms.return_window.is_zero() {
            true => controls.require_upgrade().await,
            false => Ok(()),
        }
    }
}
