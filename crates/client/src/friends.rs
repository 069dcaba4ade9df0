//! A stream of the player's friends, requests and invitations that outlives its connections.

use croupier_api::accounts::v1::friend_service_client::FriendServiceClient;
use croupier_api::accounts::v1::{Friends, WatchFriendsRequest, WatchFriendsResponse};
use tonic::{Status, Streaming};

use crate::Client;
use crate::reconnect::Reconnecting;

/// Follows `WatchFriends` through any number of reconnections.
///
/// The player is online while the stream is open, so keep a call to [`Self::next`] waiting: only
/// that opens it again.
pub struct FriendsWatcher {
    client: Client,
    stream: Reconnecting<WatchFriendsResponse>,
    friends: Option<Friends>,
}

impl Client {
    /// Follows the player's friends. The stream opens on the first [`FriendsWatcher::next`].
    pub fn watch_friends(&self) -> FriendsWatcher {
        FriendsWatcher {
            client: self.clone(),
            stream: Reconnecting::new(self.0.options.patience),
            friends: None,
        }
    }
}

impl FriendsWatcher {
    /// What [`Self::next`] last gave.
    pub fn friends(&self) -> Option<&Friends> {
        self.friends.as_ref()
    }

    /// The whole list: at once the first time, and then when it has changed. Dropping the future
    /// loses no change.
    pub async fn next(&mut self) -> Result<&Friends, Status> {
        loop {
            let open = || open(self.client.clone());
            let message = self.stream.next(&self.client.0.accounts, open).await?;
            if let Some(friends) = message.friends
                && self.friends.as_ref() != Some(&friends)
            {
                return Ok(self.friends.insert(friends));
            }
        }
    }
}

async fn open(client: Client) -> Result<Streaming<WatchFriendsResponse>, Status> {
    let call = |channel| async move {
        FriendServiceClient::new(channel)
            .watch_friends(WatchFriendsRequest {})
            .await
    };
    client.call(&client.0.accounts, call).await
}
