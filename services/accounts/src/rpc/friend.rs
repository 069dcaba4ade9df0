//! `FriendService`.

use std::sync::Arc;

use croupier_api::accounts::v1::friend_service_server::FriendService;
use croupier_api::accounts::v1::*;
use croupier_game::PlayerId;
use croupier_server::rate::RateLimiter;
use croupier_server::sql::Database;
use croupier_server::{Caller, GuardedStream, Lifecycle, StreamGuard, paging, text};
use futures::stream;
use tonic::{Request, Status};

use super::{Reply, fields};
use crate::Settings;
use crate::controls::switches::UpgradeSwitch;
use crate::error::Error;
use crate::events::Outbox;
use crate::follower::Follower;
use crate::friends::online::Online;
use crate::friends::watch::{Source, Watch};
use crate::friends::{invitations, relations, view};
use crate::identity::name::{self, Name};
use crate::people::directory;

pub struct FriendRpc {
    db: Database,
    upgrade: UpgradeSwitch,
    outbox: Outbox,
    source: Arc<Source>,
    online: Arc<Online>,
    requests: RateLimiter<PlayerId>,
    invitations: RateLimiter<PlayerId>,
}

impl FriendRpc {
    pub fn new(
        db: Database,
        upgrade: UpgradeSwitch,
        follower: Arc<Follower>,
        settings: &Settings,
        lifecycle: &Lifecycle,
    ) -> Self {
        Self {
            online: Online::start(db.clone(), lifecycle),
            source: Source::new(db.clone(), follower),
            db,
            upgrade,
            outbox: Outbox::of(settings),
            requests: RateLimiter::new("friend requests", settings.friend_rate),
            invitations: RateLimiter::new("invitations", settings.friend_rate),
        }
    }

    /// The caller and their message. A replica of the first release would neither end a friendship
    /// on a block nor erase it with an account, so there are none until the upgrade is finished.
    async fn admit<T>(&self, request: Request<T>) -> Result<(PlayerId, T), Status> {
        let player = Caller::of(&request)?.player;
        self.upgrade.require().await?;
        Ok((player, request.into_inner()))
    }
}

#[tonic::async_trait]
impl FriendService for FriendRpc {
    type WatchFriendsStream = GuardedStream<WatchFriendsResponse>;

    async fn find_players(
        &self,
        request: Request<FindPlayersRequest>,
    ) -> Reply<FindPlayersResponse> {
        let (caller, request) = self.admit(request).await?;
        let start = Name::parse(&request.name)?;
        let scope = format!("players {}", start.key);
        let size = paging::size(request.page_size, 20, 50)?;
        let after: String = paging::position(&scope, &request.page_token)?.unwrap_or_default();
        let found = directory::find(&self.db, caller, &start, &after).await;
        let mut players = found.map_err(Error::from)?;
        let next_page_token =
            paging::finish(&scope, &mut players, size, |last| name::key(&last.name));
        Ok(FindPlayersResponse {
            players,
            next_page_token,
        }
        .into())
    }

    async fn request_friend(
        &self,
        request: Request<RequestFriendRequest>,
    ) -> Reply<RequestFriendResponse> {
        let (caller, request) = self.admit(request).await?;
        let player = fields::player("player_id", &request.player_id)?;
        self.requests.check(&caller)?;
        let state = relations::request(&self.db, self.outbox, caller, player).await?;
        let state = state.into();
        Ok(RequestFriendResponse { state }.into())
    }

    async fn accept_friend(
        &self,
        request: Request<AcceptFriendRequest>,
    ) -> Reply<AcceptFriendResponse> {
        let (caller, request) = self.admit(request).await?;
        let sender = fields::player("player_id", &request.player_id)?;
        relations::accept(&self.db, caller, sender).await?;
        Ok(AcceptFriendResponse {}.into())
    }

    async fn remove_friend(
        &self,
        request: Request<RemoveFriendRequest>,
    ) -> Reply<RemoveFriendResponse> {
        let (caller, request) = self.admit(request).await?;
        let other = fields::player("player_id", &request.player_id)?;
        relations::remove(&self.db, caller, other).await?;
        Ok(RemoveFriendResponse {}.into())
    }

    async fn get_friends(&self, request: Request<GetFriendsRequest>) -> Reply<GetFriendsResponse> {
        let (caller, _) = self.admit(request).await?;
        let friends = Some(view::read(&self.db, caller).await?);
        Ok(GetFriendsResponse { friends }.into())
    }

    async fn watch_friends(
        &self,
        request: Request<WatchFriendsRequest>,
    ) -> Reply<Self::WatchFriendsStream> {
        let guard = StreamGuard::of(&request)?;
        let (caller, _) = self.admit(request).await?;
        let watch = Watch::new(Arc::clone(&self.source), caller, self.online.visit(caller));
        let messages = stream::try_unfold(watch, |mut watch| async {
            Ok::<_, Status>(Some((watch.next().await?, watch)))
        });
        Ok(guard.wrap(messages).into())
    }

    async fn share_presence(
        &self,
        request: Request<SharePresenceRequest>,
    ) -> Reply<SharePresenceResponse> {
        let (caller, request) = self.admit(request).await?;
        view::share_presence(&self.db, caller, request.shared).await?;
        Ok(SharePresenceResponse {}.into())
    }

    async fn invite_friend(
        &self,
        request: Request<InviteFriendRequest>,
    ) -> Reply<InviteFriendResponse> {
        let (sender, request) = self.admit(request).await?;
        let draft = invitations::Draft {
            sender,
            player: fields::player("player_id", &request.player_id)?,
            venue: fields::venue(request.venue)?,
            invite_code: fields::key("invite_code", &request.invite_code)?,
            request_id: text::request_id(&request.request_id)?,
        };
        self.invitations.check(&sender)?;
        let invitation_id = invitations::send(&self.db, self.outbox, draft).await?;
        Ok(InviteFriendResponse { invitation_id }.into())
    }

    async fn dismiss_invitation(
        &self,
        request: Request<DismissInvitationRequest>,
    ) -> Reply<DismissInvitationResponse> {
        let (caller, request) = self.admit(request).await?;
        let id = fields::id("invitation_id", request.invitation_id)?;
        invitations::dismiss(&self.db, caller, &id).await?;
        Ok(DismissInvitationResponse {}.into())
    }
}
