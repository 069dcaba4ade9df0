//! Hands each shared call to the game that it names, by its table's id or by its field `game`.

use croupier_api::Encoded;
use croupier_api::house::v1::house_admin_service_server::HouseAdminService;
use croupier_api::house::v1::house_table_service_server::HouseTableService;
use croupier_api::house::v1::*;
use croupier_hosting::lobby::page_size;
use croupier_server::error::invalid_field;
use croupier_server::{GuardedStream, paging};
use croupier_table_host::wire;
use tonic::{Request, Response};

use super::Answer;
use crate::service::HouseGames;

macro_rules! route {
    (
        $service:ident
        by_table { $($by_table:ident($table_request:ty) -> $table_response:ty;)* }
        by_game { $($by_game:ident($game_request:ty) -> $game_response:ty;)* }
        $($both:tt)*
    ) => {
        #[tonic::async_trait]
        impl $service for HouseGames {
            $(async fn $by_table(&self, request: Request<$table_request>) -> Answer<$table_response> {
                // An invite code alone would not say which game.
                wire::table_id(&request.get_ref().table_id)?;
                match Self::is_blackjack(&request.get_ref().table_id) {
                    true => self.blackjack.$by_table(request).await,
                    false => self.roulette.$by_table(request).await,
                }
            })*

            $(async fn $by_game(&self, request: Request<$game_request>) -> Answer<$game_response> {
                match request.get_ref().game() {
                    Game::Blackjack => self.blackjack.$by_game(request).await,
                    Game::Roulette => self.roulette.$by_game(request).await,
                    Game::Unspecified => Err(invalid_field("game", "must be blackjack or roulette")),
                }
            })*

            $($both)*
        }
    };
}

route! {
    HouseTableService
    by_table {
        get_table(GetTableRequest) -> GetTableResponse;
        watch_table(WatchTableRequest) -> GuardedStream<Encoded>;
        join_table(JoinTableRequest) -> JoinTableResponse;
        leave_table(LeaveTableRequest) -> LeaveTableResponse;
        top_up(TopUpRequest) -> TopUpResponse;
        set_auto_top_up(SetAutoTopUpRequest) -> SetAutoTopUpResponse;
        sit_out(SitOutRequest) -> SitOutResponse;
        sit_in(SitInRequest) -> SitInResponse;
        send_chat(SendChatRequest) -> SendChatResponse;
        send_emote(SendEmoteRequest) -> SendEmoteResponse;
    }
    by_game {
        list_tables(ListTablesRequest) -> ListTablesResponse;
        list_rounds(ListRoundsRequest) -> ListRoundsResponse;
        get_round(GetRoundRequest) -> GetRoundResponse;
    }

    type WatchTableStream = GuardedStream<Encoded>;

    async fn list_my_tables(&self, request: Request<ListMyTablesRequest>) -> Answer<ListMyTablesResponse> {
        const SCOPE: &str = "my house tables";
        let (metadata, extensions, asked) = request.into_parts();
        let size = page_size(asked.page_size)?;
        let after: String = paging::position(SCOPE, &asked.page_token)?.unwrap_or_default();
        let copy = || Request::from_parts(metadata.clone(), extensions.clone(), asked.clone());
        let mut tables = self.blackjack.list_my_tables(copy()).await?.into_inner().tables;
        tables.extend(self.roulette.list_my_tables(copy()).await?.into_inner().tables);
        tables.retain(|table| table.table_id > after);
        let next_page_token = paging::finish(SCOPE, &mut tables, size, |table| table.table_id.clone());
        Ok(Response::new(ListMyTablesResponse { tables, next_page_token }))
    }
}

route! {
    HouseAdminService
    by_table {
        inspect_table(InspectTableRequest) -> InspectTableResponse;
        spectate_table(SpectateTableRequest) -> GuardedStream<Encoded>;
        remove_player(RemovePlayerRequest) -> RemovePlayerResponse;
        close_table(CloseTableRequest) -> CloseTableResponse;
    }
    by_game {
        list_all_tables(ListAllTablesRequest) -> ListAllTablesResponse;
        check_tables(CheckTablesRequest) -> CheckTablesResponse;
        list_player_rounds(ListPlayerRoundsRequest) -> ListPlayerRoundsResponse;
    }

    type SpectateTableStream = GuardedStream<Encoded>;

    async fn get_maintenance(&self, _: Request<GetMaintenanceRequest>) -> Answer<GetMaintenanceResponse> {
        let asked = || Request::new(GetMaintenanceRequest {});
        let busy_tables = self.blackjack.get_maintenance(asked()).await?.get_ref().busy_tables
            + self.roulette.get_maintenance(asked()).await?.get_ref().busy_tables;
        Ok(Response::new(GetMaintenanceResponse { busy_tables }))
    }
}
