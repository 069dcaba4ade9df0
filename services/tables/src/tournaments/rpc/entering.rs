//! Registering and unregistering.

use std::time::Duration;

use croupier_api::tournaments::v1::{RegisterRequest, TournamentView, UnregisterRequest};
use croupier_game::{Chips, PlayerId};
use croupier_holdem::table::Refusal;
use croupier_hosting::{Call, new_room_id};
use croupier_server::text;
use croupier_table_host::Hosted;
use tokio::time::timeout;
use tonic::Status;

use crate::poker::Poker;
use crate::tournaments::error::refusal_status;
use crate::tournaments::{GAME, Tournaments};

/// How long a call waits for a refund that the timer would pay anyway.
const REFUND_PATIENCE: Duration = Duration::from_secs(2);

impl Tournaments {
    /// Names a player's request: the same for each retry, and random if it has no id.
    pub(super) fn request_key(&self, player: PlayerId, request_id: &str) -> Result<i64, Status> {
        let id = new_room_id(self.host.rooms.runtime(), player, request_id)?;
        let bits =
            u64::from_str_radix(id.as_str(), 16).map_err(croupier_server::error::internal)?;
        Ok(bits.cast_signed())
    }

    /// Refuses what the operator has switched off, or stopped for maintenance.
    pub(crate) async fn check_in_service(&self, features: &[&str]) -> Result<(), Status> {
        let controls = self.host.rooms.controls();
        controls.require_known().await?;
        let mut needed = [Poker::NAME, GAME]
            .into_iter()
            .chain(features.iter().copied());
        needed.try_for_each(|feature| controls.check_enabled(feature))?;
        // Another replica may have set the switch since this one last read it.
        match self.host.maintainer.last_read().is_some() || controls.maintenance().is_some() {
            true if self.host.maintainer.read().await?.is_some() => Err(
                croupier_table_host::error::refusal_status::<Poker>(Refusal::Maintenance),
            ),
            _ => Ok(()),
        }
    }

    pub(super) async fn enter(
        &self,
        Call { caller, message }: Call<RegisterRequest>,
    ) -> Result<TournamentView, Status> {
        let (player, named) = (
            caller.player,
            (&*message.tournament_id, &*message.invite_code),
        );
        let payment = self.request_key(player, &message.request_id)?;
        let found = self.read_as(player, named, |live| {
            let is_repeat = live.payments.get(payment).is_some();
            (
                live.head.clone(),
                is_repeat,
                live.director.may_enter(player),
            )
        });
        let (head, is_repeat, verdict) = found.await?;
        if !is_repeat {
            self.check_in_service(&[]).await?;
            verdict.map_err(refusal_status)?;
            self.registrations.check(&player)?;
            let who = self.host.people.appearance(player, &caller.name).await;
            (self.step(&head.id, move |step| step.reserve(payment, player, who))).await??;
        }
        self.collect(&head, payment, player).await?;
        self.read(&head.id, |live| live.view(Some(player))).await
    }

    /// Gives what is paid back.
    pub(super) async fn leave(
        &self,
        Call { caller, message }: Call<UnregisterRequest>,
    ) -> Result<Chips, Status> {
        let player = caller.player;
        let request = text::request_id(&message.request_id)?;
        let request = request.map(|id| self.request_key(player, id)).transpose()?;
        let found = self.read_as(player, (&message.tournament_id, ""), |live| {
            live.head.clone()
        });
        let head = found.await?;
        let withdrawn = self.step(&head.id, move |step| step.withdraw(player, request));
        let payment = withdrawn.await?.map_err(refusal_status)?;
        let paying = self.pay(&head, payment.into_iter().collect());
        let _or_left_to_the_timer = timeout(REFUND_PATIENCE, paying).await;
        Ok(head.plan.cost())
    }
}
