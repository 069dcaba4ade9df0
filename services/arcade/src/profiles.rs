//! What the accounts service knows of someone who is about to take a seat.

use std::time::Duration;

use croupier_api::accounts::v1::GetSpeakerRequest;
use croupier_api::accounts::v1::moderation_service_client::ModerationServiceClient;
use croupier_server::{Caller, InternalChannel};
use tokio::time::timeout;
use tonic::Status;

use crate::error::account_closed;

/// Play goes on while the accounts service is down, so a join waits no longer than this for it.
const PATIENCE: Duration = Duration::from_secs(1);

pub(crate) struct Profiles(Option<ModerationServiceClient<InternalChannel>>);

impl Profiles {
    pub fn new(accounts: Option<InternalChannel>) -> Self {
        Self(accounts.map(ModerationServiceClient::new))
    }

    /// Brings the caller's name up to date, or refuses them. Their token has the name that they had
    /// when it was signed, and outlives a ban by a moment.
    pub async fn refresh(&self, caller: &mut Caller) -> Result<(), Status> {
        let request = GetSpeakerRequest {
            player_id: caller.player.to_string(),
            chatting: false,
        };
        if let Some(mut accounts) = self.0.clone()
            && let Ok(Ok(speaker)) = timeout(PATIENCE, accounts.get_speaker(request)).await
        {
            let speaker = speaker.into_inner();
            if speaker.closed {
                return Err(account_closed());
            }
            caller.name = speaker.name.into();
        }
        Ok(())
    }
}
