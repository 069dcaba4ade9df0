//! Follows what holds for every game: the switches, the limits, maintenance, and changes to players.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use croupier_api::accounts::v1::control_service_client::ControlServiceClient;
use croupier_api::accounts::v1::{
    self as pb, GetControlsRequest, ListPlayerChangesRequest, MaintenanceNotice,
    RelayMaintenanceRequest,
};
use croupier_game::{Chips, PlayerId};
use croupier_rooms::WorkError;
use croupier_server::{InternalChannel, error};
use tokio::sync::watch;
use tokio::time::sleep;
use tonic::{Code, Status};

const POLL_INTERVAL: Duration = Duration::from_secs(1);
/// Until the first answer, as no play starts without it.
const FIRST_POLL_INTERVAL: Duration = Duration::from_millis(100);

/// The casino's switches and limits, as last read from the accounts service. Clones share them.
///
/// Until that service answers, or while it is of the first release, every switch reads as off.
/// Whatever starts play must therefore [wait to hear](Self::require_known) from it.
#[derive(Clone)]
pub struct Controls {
    client: ControlServiceClient<InternalChannel>,
    known: watch::Sender<pb::Controls>,
    is_known: Arc<AtomicBool>,
}

/// A player whose account changed.
pub struct PlayerChange {
    /// Who.
    pub player: PlayerId,
    /// Their name now.
    pub name: String,
    /// Whether they are banned or deleted.
    pub is_closed: bool,
}

impl Controls {
    /// Knows nothing until it is [refreshed](Self::refresh).
    pub fn new(accounts: InternalChannel) -> Self {
        Self {
            client: ControlServiceClient::new(accounts),
            known: watch::Sender::default(),
            is_known: Arc::default(),
        }
    }

    /// Fails unless the controls have been read at least once, or can be now.
    pub async fn require_known(&self) -> Result<(), Status> {
        match self.is_known() {
            true => Ok(()),
            false => Box::pin(self.refresh()).await,
        }
    }

    /// Whether the controls have been read at least once.
    pub fn is_known(&self) -> bool {
        self.is_known.load(Relaxed)
    }

    /// Whether the operator has switched off a game, or one of [`croupier_api::features`].
    pub fn is_disabled(&self, feature: &str) -> bool {
        (self.known.borrow().disabled.iter()).any(|disabled| disabled == feature)
    }

    /// Refuses what the operator has switched off.
    pub fn check_enabled(&self, feature: &str) -> Result<(), Status> {
        match self.is_disabled(feature) {
            true => Err(error::feature_disabled(feature)),
            false => Ok(()),
        }
    }

    /// What a table that a player makes must keep to.
    pub fn player_tables(&self) -> pb::PlayerTableLimits {
        self.known.borrow().player_tables.unwrap_or_default()
    }

    /// Whether the casino has an event feed.
    pub fn has_event_feed(&self) -> bool {
        self.known.borrow().event_feed
    }

    /// Whether rooms may store what the first release cannot read.
    pub fn is_upgrade_finished(&self) -> bool {
        self.known.borrow().upgrade_finished
    }

    /// Refuses a feature that needs the upgrade switch, unless that is on.
    pub async fn require_upgrade(&self) -> Result<(), Status> {
        if !self.is_upgrade_finished() {
            // It may have been turned on since the last poll.
            let _as_last_known = self.refresh().await;
        }
        match self.is_upgrade_finished() {
            true => Ok(()),
            false => Err(crate::error::upgrade_not_finished()),
        }
    }

    /// The maintenance that the casino is under, if any.
    pub fn maintenance(&self) -> Option<MaintenanceNotice> {
        self.known.borrow().maintenance.clone()
    }

    /// The most chips that one seat may buy, if that is known.
    pub fn max_stake(&self) -> Option<Chips> {
        Some(Chips(self.known.borrow().max_stake)).filter(|most| most.is_positive())
    }

    /// Is told of each change.
    pub fn subscribe(&self) -> watch::Receiver<pb::Controls> {
        self.known.subscribe()
    }

    /// Reads the controls now.
    pub async fn refresh(&self) -> Result<(), Status> {
        let answer = self
            .client
            .clone()
            .get_controls(GetControlsRequest {})
            .await;
        let mut latest = match answer {
            Ok(answer) => answer.into_inner().controls.unwrap_or_default(),
            Err(status) => {
                return unless_unimplemented(status).map(|()| self.is_known.store(true, Relaxed));
            }
        };
        self.known.send_if_modified(|known| {
            // An answer that was slow to arrive must not turn the switch off again.
            latest.upgrade_finished |= known.upgrade_finished;
            std::mem::replace(known, latest.clone()) != latest
        });
        self.is_known.store(true, Relaxed);
        Ok(())
    }

    /// Refreshes the controls every second, until dropped.
    pub async fn follow(self) {
        while self.require_known().await.is_err() {
            sleep(FIRST_POLL_INTERVAL).await;
        }
        loop {
            sleep(POLL_INTERVAL).await;
            // The feed of keys logs an outage of the accounts service.
            let _as_last_known = self.refresh().await;
        }
    }

    /// Passes the maintenance switch on to the other games.
    pub async fn relay_maintenance(
        &self,
        maintenance: Option<MaintenanceNotice>,
    ) -> Result<(), Status> {
        let request = RelayMaintenanceRequest { maintenance };
        match self.client.clone().relay_maintenance(request).await {
            Ok(_) => self.refresh().await,
            Err(status) => unless_unimplemented(status),
        }
    }

    /// Hands each change of the last hour to `apply`, and then each new one, until dropped.
    ///
    /// Every replica sees every change, so `apply` must be safe to repeat. A change that fails is
    /// tried again, and does not hold up those that follow it.
    pub async fn follow_players<F>(self, apply: impl Fn(PlayerChange) -> F)
    where
        F: Future<Output = Result<(), WorkError>>,
    {
        let mut after_sequence = 0;
        loop {
            let request = ListPlayerChangesRequest { after_sequence };
            let listed = self.client.clone().list_player_changes(request).await;
            let mut has_failed = false;
            for change in listed.map_or(Vec::new(), |listed| listed.into_inner().changes) {
                if let Ok(player) = change.player_id.parse() {
                    let (name, is_closed) = (change.name, change.closed);
                    let applied = apply(PlayerChange {
                        player,
                        name,
                        is_closed,
                    });
                    if let Err(error) = applied.await {
                        tracing::warn!(%player, %error, "cannot bring a player's seats up to date");
                        has_failed = true;
                    }
                }
                if !has_failed {
                    after_sequence = change.sequence;
                }
            }
            sleep(POLL_INTERVAL).await;
        }
    }
}

/// During a rollout, a call may reach a replica of the first release, which has no controls.
fn unless_unimplemented(status: Status) -> Result<(), Status> {
    match status.code() {
        Code::Unimplemented => Ok(()),
        _ => Err(crate::error::accounts_unavailable()),
    }
}
