//! Keys, the event feed, friends and ranked boards, on both sides of the switch.

use croupier_api::accounts::v1::account_service_client::AccountServiceClient;
use croupier_api::accounts::v1::key_service_client::KeyServiceClient;
use croupier_api::accounts::v1::*;
use croupier_api::error::reason;
use croupier_api::events::v1::event::Detail;
use croupier_api::events::v1::event_service_client::EventServiceClient;
use croupier_api::events::v1::{EventKind, WatchEventsRequest};
use croupier_client::{Client, Options};
use croupier_rig::{Deployment, FeedReader, Replica, until};
use tonic::Status;

/// Two players from the release before, who use only the accounts replica that is upgraded first.
pub struct Studio {
    registered: Client,
    guest: Client,
}

async fn open_feed(replica: &Replica) -> Result<(), Status> {
    let mut feed = EventServiceClient::new(replica.internal_with_secret());
    let opened = feed.watch_events(WatchEventsRequest::default()).await?;
    opened.into_inner().message().await.map(drop)
}

impl Studio {
    pub async fn open(deployment: &Deployment<'_>) -> Self {
        let url = &deployment.accounts[0].url;
        let request = RegisterRequest {
            name: "Ada".into(),
            password: "from the release before".into(),
            ..Default::default()
        };
        let mut accounts = AccountServiceClient::connect(url.clone()).await.unwrap();
        let made = accounts.register(request).await.unwrap().into_inner();
        let options = Options::new(url).unwrap();
        Self {
            guest: Client::guest(options.clone(), "").await.unwrap(),
            registered: Client::with_session(options, made.player.unwrap(), made.session.unwrap()),
        }
    }

    pub async fn check_all_is_refused(&self, deployment: &Deployment<'_>) {
        let replica = &deployment.accounts[0];
        let key = CreateKeyRequest {
            name: "early".into(),
            scopes: vec![Scope::Events.into()],
            ..Default::default()
        };
        let mut keys = KeyServiceClient::new(replica.internal_with_secret());
        for (what, outcome) in [
            ("keys", keys.create_key(key).await.map(drop)),
            ("the feed", open_feed(replica).await),
            ("friends", self.request_friend().await.map(drop)),
            ("ranked boards", self.board(true).await.map(drop)),
        ] {
            let refusal = outcome.expect_err(what);
            assert_eq!(reason(&refusal).unwrap(), "UPGRADE_NOT_FINISHED", "{what}");
        }
        assert_eq!(self.board(false).await.unwrap(), [("Ada".into(), 10_000)]);
    }

    /// Gives a reader of the feed, which uses a new key at both replicas.
    pub async fn check_all_works(&self, deployment: &Deployment<'_>) -> FeedReader {
        for replica in &deployment.accounts {
            until("the feed opens", async || open_feed(replica).await.is_ok()).await;
        }
        let feed = FeedReader::start(deployment);
        assert_eq!(
            self.request_friend().await.unwrap(),
            FriendState::RequestSent
        );
        let player_id = self.guest.player().player_id.clone();
        let accept = AcceptFriendRequest { player_id };
        self.registered.accept_friend(accept).await.unwrap();
        let list = self.guest.get_friends(GetFriendsRequest {}).await.unwrap();
        assert_eq!(
            list.friends.unwrap().friends[0].state(),
            FriendState::Friends
        );

        until("ranked boards open", async || {
            self.board(true).await.is_ok()
        })
        .await;
        assert_eq!(self.board(true).await.unwrap(), [("Ada".into(), 10_000)]);
        feed
    }

    /// Call it once there has been play since the switch.
    pub async fn check_feed(&self, feed: &FeedReader) {
        feed.hears("the friend request", |event| {
            event.kind() == EventKind::FriendRequested
                && event.player_id == self.registered.player().player_id
        })
        .await;
        feed.hears(
            "a ranked hand at a table of the release before",
            |event| matches!(&event.detail, Some(Detail::RoundSettled(round)) if round.ranked),
        )
        .await;
    }

    async fn request_friend(&self) -> Result<FriendState, Status> {
        let player_id = self.registered.player().player_id.clone();
        let reply = self
            .guest
            .request_friend(RequestFriendRequest { player_id });
        Ok(reply.await?.state())
    }

    /// Names and net worths.
    async fn board(&self, ranked: bool) -> Result<Vec<(String, i64)>, Status> {
        let request = ListStandingsRequest {
            board: Some(Board {
                ranked,
                ..Default::default()
            }),
            ..Default::default()
        };
        let standings = self.guest.list_standings(request).await?.standings;
        Ok(standings
            .into_iter()
            .map(|it| (it.name, it.score))
            .collect())
    }
}
