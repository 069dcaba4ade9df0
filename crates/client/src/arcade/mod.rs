//! The arcade: one method per RPC, and a stream of one match.

mod state;
mod watcher;

use std::sync::Arc;

use croupier_api::arcade::v1::arcade_service_client::ArcadeServiceClient;
use croupier_api::arcade::v1::*;
use tonic::Status;

pub use state::apply_event;
pub use watcher::MatchWatcher;

use crate::client::new_request_id;
use crate::options::endpoints;
use crate::retry::Replicas;
use crate::{Client, InvalidUrl};

/// A player's connection to the arcade. It shares the session of the [`Client`] that made it.
#[derive(Clone)]
pub struct Arcade {
    client: Client,
    replicas: Arc<Replicas>,
}

impl Client {
    /// The arcade, at the same address as the tables.
    pub fn arcade(&self) -> Arcade {
        Arcade {
            client: self.clone(),
            replicas: Replicas::new(&self.0.options.tables).into(),
        }
    }

    /// The arcade's own replicas, with no gateway in front.
    pub fn arcade_at(&self, urls: &[impl AsRef<str>]) -> Result<Arcade, InvalidUrl> {
        Ok(Arcade {
            client: self.clone(),
            replicas: Replicas::new(&endpoints(urls, &self.0.options.tls)?).into(),
        })
    }
}

macro_rules! arcade_calls {
    ($($name:ident($request:ty $(, $id:ident)?) -> $response:ty;)*) => {$(
        #[doc = concat!("Sends a [`", stringify!($request), "`], and retries it safely.")]
        pub async fn $name(&self, #[allow(unused_mut)] mut request: $request) -> Result<$response, Status> {
            $(if request.$id.is_empty() {
                request.$id = new_request_id();
            })?
            let request = &request;
            let call = |channel| async move { ArcadeServiceClient::new(channel).$name(request.clone()).await };
            self.client.call(&self.replicas, call).await
        }
    )*};
}

impl Arcade {
    arcade_calls! {
        list_games(ListGamesRequest) -> ListGamesResponse;
        list_matches(ListMatchesRequest) -> ListMatchesResponse;
        list_my_matches(ListMyMatchesRequest) -> ListMyMatchesResponse;
        get_match(GetMatchRequest) -> GetMatchResponse;
        create_match(CreateMatchRequest, request_id) -> CreateMatchResponse;
        join_match(JoinMatchRequest, request_id) -> JoinMatchResponse;
        quick_match(QuickMatchRequest, request_id) -> QuickMatchResponse;
        leave_match(LeaveMatchRequest, request_id) -> LeaveMatchResponse;
        set_ready(SetReadyRequest, request_id) -> SetReadyResponse;
        place_mark(PlaceMarkRequest, request_id) -> PlaceMarkResponse;
        get_hint(GetHintRequest) -> GetHintResponse;
        hit_square(HitSquareRequest, request_id) -> HitSquareResponse;
        resign(ResignRequest, request_id) -> ResignResponse;
        rematch(RematchRequest, request_id) -> RematchResponse;
    }
}
