//! A replica's clients for keys, friends and profiles.

use croupier_api::accounts::v1::friend_service_client::FriendServiceClient;
use croupier_api::accounts::v1::key_service_client::KeyServiceClient;
use croupier_api::accounts::v1::people_service_client::PeopleServiceClient;
use croupier_api::accounts::v1::*;
use croupier_server::InternalChannel;

use crate::casino::*;

impl Replica {
    /// Makes a key, and gives its secret.
    pub async fn key(&self, name: &str, scopes: &[Scope]) -> String {
        let scopes = scopes.iter().map(|&scope| scope.into()).collect();
        let mut keys = KeyServiceClient::new(self.internal.clone());
        call!(
            keys,
            create_key,
            CreateKeyRequest {
                name: name.into(),
                scopes
            }
        )
        .unwrap()
        .secret
    }

    pub fn with_key(&self, secret: &str) -> InternalChannel {
        let url = format!("http://{}", self.internal_address).parse().unwrap();
        InternalChannel::connect(url, &secret.parse().unwrap())
    }

    pub fn friends(&self, user: &User) -> FriendServiceClient<Wire> {
        FriendServiceClient::with_interceptor(self.public.clone(), user.clone())
    }

    pub fn people(&self, user: &User) -> PeopleServiceClient<Wire> {
        PeopleServiceClient::with_interceptor(self.public.clone(), user.clone())
    }

    pub async fn befriend(&self, sender: &User, player: &User) {
        call!(
            self.friends(sender),
            request_friend,
            RequestFriendRequest {
                player_id: player.id()
            }
        )
        .unwrap();
        call!(
            self.friends(player),
            accept_friend,
            AcceptFriendRequest {
                player_id: sender.id()
            }
        )
        .unwrap();
    }

    pub async fn export(&self, user: &User) -> AccountSummary {
        let mut parts = call!(self.account(user), export_account, ExportAccountRequest {}).unwrap();
        next(&mut parts).await.unwrap().summary.unwrap()
    }
}
