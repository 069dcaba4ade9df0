//! `HouseAdminService`, for one game.

use croupier_api::Encoded;
use croupier_api::house::v1::house_admin_service_server::HouseAdminService;
use croupier_api::house::v1::*;
use croupier_server::{GuardedStream, Operator, OperatorStreamGuard};
use croupier_table::AtTable;
use croupier_table_host::{AdminOrder, wire};
use tonic::{Request, Response};

use super::Answer;
use crate::games::HouseGame;
use crate::tables::{GameTables, snapshot};

#[tonic::async_trait]
impl<G: HouseGame> HouseAdminService for GameTables<G> {
    async fn list_all_tables(
        &self,
        request: Request<ListAllTablesRequest>,
    ) -> Answer<ListAllTablesResponse> {
        let request = request.into_inner();
        let page = (self.host.admin).all_tables(request.page_size, &request.page_token);
        let (tables, next_page_token) = page.await?;
        Ok(Response::new(ListAllTablesResponse {
            tables,
            next_page_token,
        }))
    }

    async fn check_tables(
        &self,
        request: Request<CheckTablesRequest>,
    ) -> Answer<CheckTablesResponse> {
        let request = request.into_inner();
        let page = (self.host.admin).check_tables(request.page_size, &request.page_token);
        let (check, next_page_token) = page.await?;
        Ok(Response::new(CheckTablesResponse {
            check: Some(check),
            next_page_token,
        }))
    }

    type SpectateTableStream = GuardedStream<Encoded>;

    async fn spectate_table(
        &self,
        request: Request<SpectateTableRequest>,
    ) -> Answer<GuardedStream<Encoded>> {
        let guard = OperatorStreamGuard::of(&request)?;
        let (caller, request) = (Operator::of(&request), request.into_inner());
        let by = (&caller, request.operator.as_str());
        let messages = (self.host.admin).spectate(by, &request.table_id, &request.cursor);
        Ok(guard.respond(messages.await?))
    }

    async fn inspect_table(
        &self,
        request: Request<InspectTableRequest>,
    ) -> Answer<InspectTableResponse> {
        let id = wire::table_id(&request.get_ref().table_id)?;
        let room = self.host.rooms.read(&id).await?;
        let (door, books) = (room.game.table().door(), room.game.table().books());
        Ok(Response::new(InspectTableResponse {
            table: Some(snapshot::<G>(&id, &room.game, None)),
            closing: door.is_closed(),
            recovering: books.is_recovering(),
            outbox_length: books.entries().len() as i32,
            epoch: books.head().epoch,
        }))
    }

    async fn remove_player(
        &self,
        request: Request<RemovePlayerRequest>,
    ) -> Answer<RemovePlayerResponse> {
        let (caller, request) = (Operator::of(&request), request.into_inner());
        let order = AdminOrder {
            caller: &caller,
            table_id: &request.table_id,
            operator: &request.operator,
            reason: &request.reason,
            request_id: &request.request_id,
        };
        self.host
            .admin
            .remove_player(order, &request.player_id)
            .await?;
        Ok(Response::new(RemovePlayerResponse {}))
    }

    async fn close_table(&self, request: Request<CloseTableRequest>) -> Answer<CloseTableResponse> {
        let (caller, request) = (Operator::of(&request), request.into_inner());
        let order = AdminOrder {
            caller: &caller,
            table_id: &request.table_id,
            operator: &request.operator,
            reason: &request.reason,
            request_id: &request.request_id,
        };
        self.host.admin.close_table(order).await?;
        Ok(Response::new(CloseTableResponse {}))
    }

    async fn get_maintenance(
        &self,
        _: Request<GetMaintenanceRequest>,
    ) -> Answer<GetMaintenanceResponse> {
        let busy_tables = match self.host.maintainer.read().await? {
            Some(_) => {
                // These tables otherwise hear of the switch only at the next sync.
                self.host.maintainer.sync().await?;
                self.host.maintainer.busy_tables().await?
            }
            None => 0,
        };
        Ok(Response::new(GetMaintenanceResponse { busy_tables }))
    }

    async fn list_player_rounds(
        &self,
        request: Request<ListPlayerRoundsRequest>,
    ) -> Answer<ListPlayerRoundsResponse> {
        let (caller, request) = (Operator::of(&request), request.into_inner());
        let look =
            (self.host.admin).log_look((&caller, &request.operator), &request.player, G::NAME);
        let page = self.rounds(look.await?, request.page_size, &request.page_token);
        let (rounds, next_page_token) = page.await?;
        Ok(Response::new(ListPlayerRoundsResponse {
            rounds,
            next_page_token,
        }))
    }
}
