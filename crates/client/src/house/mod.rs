//! Blackjack and roulette: one method per RPC, a stream of one table, and the check of a round.

mod proof;
mod state;
mod watcher;

use std::sync::Arc;

use croupier_api::blackjack::v1::blackjack_service_client::BlackjackServiceClient;
use croupier_api::blackjack::v1::*;
use croupier_api::house::v1::house_table_service_client::HouseTableServiceClient;
use croupier_api::house::v1::*;
use croupier_api::roulette::v1::roulette_service_client::RouletteServiceClient;
use croupier_api::roulette::v1::*;
use tonic::{Response, Status};

pub use proof::{UnverifiedRound, round_seed, verify_record, verify_round};
pub use state::apply_event;
pub use watcher::HouseWatcher;

use crate::calls::calls;
use crate::client::{new_request_id, routed};
use crate::options::endpoints;
use crate::retry::Replicas;
use crate::{Authorized, Client, InvalidUrl};

/// A player's connection to blackjack and roulette. It shares the session of the [`Client`] that
/// made it.
#[derive(Clone)]
pub struct House(Connection);

#[derive(Clone)]
struct Connection {
    client: Client,
    replicas: Arc<Replicas>,
}

impl Client {
    /// Blackjack and roulette, at the same address as poker's tables.
    pub fn house(&self) -> House {
        House::new(self, Arc::clone(&self.0.tables))
    }

    /// Their service's own replicas, with no gateway in front.
    pub fn house_at(&self, urls: &[impl AsRef<str>]) -> Result<House, InvalidUrl> {
        let replicas = Replicas::new(&endpoints(urls, &self.0.options.tls)?);
        Ok(House::new(self, replicas.into()))
    }
}

impl House {
    fn new(client: &Client, replicas: Arc<Replicas>) -> Self {
        let client = client.clone();
        Self(Connection { client, replicas })
    }

    /// The same connections, for another player.
    pub fn for_player(&self, client: &Client) -> Self {
        Self::new(client, Arc::clone(&self.0.replicas))
    }

    async fn call<T, F>(
        &self,
        replicas: &Replicas,
        call: impl Fn(Authorized) -> F,
    ) -> Result<T, Status>
    where
        F: Future<Output = Result<Response<T>, Status>>,
    {
        self.0.client.call(replicas, call).await
    }

    calls! {
        HouseTableServiceClient at replicas, routed by |_| "";
        list_tables(ListTablesRequest) -> ListTablesResponse;
        list_my_tables(ListMyTablesRequest) -> ListMyTablesResponse;
        list_rounds(ListRoundsRequest) -> ListRoundsResponse;
        get_round(GetRoundRequest) -> GetRoundResponse;
    }

    calls! {
        HouseTableServiceClient at replicas, routed by |request| &request.table_id;
        get_table(GetTableRequest) -> GetTableResponse;
        join_table(JoinTableRequest, request_id) -> JoinTableResponse;
        leave_table(LeaveTableRequest, request_id) -> LeaveTableResponse;
        top_up(TopUpRequest, request_id) -> TopUpResponse;
        set_auto_top_up(SetAutoTopUpRequest, request_id) -> SetAutoTopUpResponse;
        sit_out(SitOutRequest, request_id) -> SitOutResponse;
        sit_in(SitInRequest, request_id) -> SitInResponse;
        send_chat(SendChatRequest, request_id) -> SendChatResponse;
        send_emote(SendEmoteRequest, request_id) -> SendEmoteResponse;
    }

    calls! {
        BlackjackServiceClient at replicas, routed by |request| &request.table_id;
        place_bet(PlaceBetRequest, request_id) -> PlaceBetResponse;
        act(ActRequest, request_id) -> ActResponse;
        get_hint(GetHintRequest) -> GetHintResponse;
    }

    calls! {
        RouletteServiceClient at replicas, routed by |request| &request.table_id;
        get_layout(GetLayoutRequest) -> GetLayoutResponse;
        place_bets(PlaceBetsRequest, request_id) -> PlaceBetsResponse;
        repeat_bets(RepeatBetsRequest, request_id) -> RepeatBetsResponse;
        undo_bets(UndoBetsRequest, request_id) -> UndoBetsResponse;
        clear_bets(ClearBetsRequest, request_id) -> ClearBetsResponse;
        finish_betting(FinishBettingRequest, request_id) -> FinishBettingResponse;
    }
}
