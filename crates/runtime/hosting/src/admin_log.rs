//! Passes what operators do in a game's service on to the casino's one admin log.

use std::sync::Arc;
use std::time::Duration;

use croupier_api::accounts::v1::relay_service_client::RelayServiceClient;
use croupier_api::accounts::v1::{AdminAction, AdminActionKind, RelayAdminActionRequest};
use croupier_game::PlayerId;
use croupier_server::{InternalChannel, Operator, Reason, clock, error, random};
use prost::Message;
use sha2::{Digest, Sha256};
use tokio::sync::Semaphore;
use tokio::time::{Instant, sleep, timeout};
use tonic::{Code, Status};
use tracing::warn;

use crate::error::{accounts_unavailable, upgrade_not_finished};

/// How long the operator's call waits. They must be able to act while the accounts service is down.
const PATIENCE: Duration = Duration::from_secs(1);
const FIRST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(10);
/// Outlasts a rollout of the accounts service.
const GIVE_UP_AFTER: Duration = Duration::from_secs(3600);
const MAX_WAITING: usize = 1_000;

/// What an operator did.
pub struct AdminEntry<'a> {
    /// What.
    pub kind: AdminActionKind,
    /// Whose key or secret the call carried.
    pub caller: &'a Operator,
    /// Who they said that they were, if they did.
    pub operator: &'a str,
    /// The id of the table or the hand, if it was done to one.
    pub subject: &'a str,
    /// Their reason, if they gave one.
    pub reason: &'a str,
}

impl AdminEntry<'_> {
    fn request(&self, player: String) -> RelayAdminActionRequest {
        let key_name = self.caller.key_name();
        let operator = Some(self.operator).filter(|name| !name.is_empty());
        RelayAdminActionRequest {
            action_id: random::id(),
            action: Some(AdminAction {
                kind: self.kind.into(),
                reason: self.reason.to_owned(),
                operator: operator.unwrap_or(key_name).to_owned(),
                create_time: Some(clock::to_proto(clock::now())),
                key_name: key_name.to_owned(),
                subject: self.subject.to_owned(),
                ..AdminAction::default()
            }),
            player,
        }
    }

    /// The same for every retry of one call, whichever replica it reaches.
    fn action_id(&self, player: &str, request_id: &str) -> String {
        let mut hash = Sha256::new();
        for part in [self.kind.as_str_name(), self.subject, player, request_id] {
            hash.update(part.to_owned().encode_length_delimited_to_vec());
        }
        let hash = hash.finalize();
        let bits = u128::from_be_bytes(std::array::from_fn(|index| hash[index]));
        format!("{bits:032x}")
    }
}

/// The way to the admin log, which the accounts service keeps. Clones share it.
#[derive(Clone)]
pub struct AdminLog {
    client: RelayServiceClient<InternalChannel>,
    waiting: Arc<Semaphore>,
}

impl AdminLog {
    /// Calls nothing yet.
    pub fn new(accounts: InternalChannel) -> Self {
        Self {
            client: RelayServiceClient::new(accounts),
            waiting: Arc::new(Semaphore::new(MAX_WAITING)),
        }
    }

    /// Logs a change that has been made, once for each `request_id`.
    ///
    /// It waits a second at most, and then goes on trying in the background for an hour, or until
    /// the process ends. The caller should therefore write it to the process's log too.
    pub async fn record(
        &self,
        entry: AdminEntry<'_>,
        player: Option<PlayerId>,
        request_id: Option<&str>,
    ) {
        let person = player.filter(|player| !player.is_bot());
        let mut request = entry.request(person.map(|id| id.to_string()).unwrap_or_default());
        if let Some(request_id) = request_id {
            request.action_id = entry.action_id(&request.player, request_id);
        }
        let (kind, subject) = (entry.kind.as_str_name(), entry.subject.to_owned());
        let Ok(place) = Arc::clone(&self.waiting).try_acquire_owned() else {
            return warn!(
                kind,
                subject, "too many actions wait for the admin log; this one is left out"
            );
        };
        let log = self.clone();
        let delivery = tokio::spawn(async move {
            if let Err(status) = log.deliver(request).await {
                warn!(
                    kind,
                    subject,
                    cause = status.message(),
                    "an action is left out of the admin log"
                );
            }
            drop(place);
        });
        let _or_left_to_go_on = timeout(PATIENCE, delivery).await;
    }

    async fn deliver(mut self, mut request: RelayAdminActionRequest) -> Result<(), Status> {
        let (deadline, mut pause) = (Instant::now() + GIVE_UP_AFTER, FIRST_PAUSE);
        loop {
            let Err(status) = self.client.relay_admin_action(request.clone()).await else {
                return Ok(());
            };
            match status.code() {
                // The action was taken all the same.
                Code::NotFound if !request.player.is_empty() => request.player.clear(),
                Code::InvalidArgument => return Err(status),
                _ if Instant::now() >= deadline => return Err(status),
                _ => {}
            }
            sleep(pause).await;
            pause = LONGEST_PAUSE.min(pause * 2);
        }
    }

    /// Logs a look at a player's data, and gives the id of that player, who may be given by name.
    /// If it fails, the data must not be shown.
    pub async fn record_look(
        &self,
        entry: AdminEntry<'_>,
        player: &str,
    ) -> Result<PlayerId, Status> {
        if player.trim().is_empty() {
            return Err(error::invalid_field(
                "player",
                "must be an id or a registered name",
            ));
        }
        let request = entry.request(player.to_owned());
        match self.client.clone().relay_admin_action(request).await {
            Ok(answer) => answer.get_ref().player_id.parse().map_err(error::internal),
            Err(status) => Err(match status.code() {
                Code::NotFound | Code::InvalidArgument => {
                    let message = "no player has that id or registered name";
                    error::status(Reason::PlayerNotFound, message)
                }
                Code::Unimplemented => upgrade_not_finished(),
                _ => accounts_unavailable(),
            }),
        }
    }
}
