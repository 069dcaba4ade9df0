//! Poker tournaments: one method per RPC, a tournament's stream, and a player's way from table to
//! table.

mod follower;
mod watcher;

use std::sync::Arc;

use croupier_api::tables::v1::WatchTablesRequest;
use croupier_api::tournaments::v1::tournament_service_client::TournamentServiceClient;
use croupier_api::tournaments::v1::*;
use tonic::{Response, Status};

pub use follower::{Follower, Update};
pub use watcher::TournamentWatcher;

use crate::calls::calls;
use crate::client::{Shared, new_request_id, routed};
use crate::retry::Replicas;
use crate::{Authorized, Client, Watcher};

/// A player's way into tournaments. Their tables are played with the [`Client`] that made it.
#[derive(Clone)]
pub struct Tournaments(Arc<Shared>);

impl Client {
    /// Poker tournaments, which the tables service runs.
    pub fn tournaments(&self) -> Tournaments {
        Tournaments(Arc::clone(&self.0))
    }
}

impl Tournaments {
    fn client(&self) -> Client {
        Client(Arc::clone(&self.0))
    }

    async fn call<T, F>(
        &self,
        replicas: &Replicas,
        call: impl Fn(Authorized) -> F,
    ) -> Result<T, Status>
    where
        F: Future<Output = Result<Response<T>, Status>>,
    {
        self.client().call(replicas, call).await
    }

    calls! {
        TournamentServiceClient at tables, routed by |_| "";
        list_tournaments(ListTournamentsRequest) -> ListTournamentsResponse;
        list_my_tournaments(ListMyTournamentsRequest) -> ListMyTournamentsResponse;
        get_tournament(GetTournamentRequest) -> GetTournamentResponse;
        list_standings(ListStandingsRequest) -> ListStandingsResponse;
        create_tournament(CreateTournamentRequest, request_id) -> CreateTournamentResponse;
        cancel_hosted_tournament(CancelHostedTournamentRequest) -> CancelHostedTournamentResponse;
        register(RegisterRequest, request_id) -> RegisterResponse;
        unregister(UnregisterRequest, request_id) -> UnregisterResponse;
    }

    /// The notices of every tournament that the player has entered: seats, moves, turns and results.
    pub fn watch_notices(&self) -> Watcher {
        self.client().watch(WatchTablesRequest {
            tournament_notices: true,
            ..WatchTablesRequest::default()
        })
    }
}
