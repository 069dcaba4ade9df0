//! `TableAdminService`.

use croupier_api::Encoded;
use croupier_api::accounts::v1::AdminActionKind as Kind;
use croupier_api::tables::v1::table_admin_service_server::TableAdminService;
use croupier_api::tables::v1::*;
use croupier_game::Game;
use croupier_holdem::table;
use croupier_hosting::AdminEntry;
use croupier_server::{GuardedStream, Operator, OperatorStreamGuard, clock};
use croupier_table_host::AdminOrder;
use croupier_table_host::wire::{self as common, note};
use futures::future::join;
use tonic::{Request, Response};
use tracing::info;

use super::Answer;
use crate::service::Tables;
use crate::wire;

#[tonic::async_trait]
impl TableAdminService for Tables {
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
        let id = common::table_id(&request.get_ref().table_id)?;
        let room = self.host.rooms.read(&id).await?;
        let (table, books) = (&room.game.table, room.game.table.books());
        Ok(Response::new(InspectTableResponse {
            table: Some(wire::table(&id, table.view(None))),
            closing: table.door().is_closed(),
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

    async fn set_maintenance(
        &self,
        request: Request<SetMaintenanceRequest>,
    ) -> Answer<SetMaintenanceResponse> {
        let (caller, request) = (Operator::of(&request), request.into_inner());
        let operator = note("operator", &request.operator)?;
        let switch = match request.maintenance {
            None => None,
            Some(Maintenance { message, end_time }) => Some(table::Maintenance {
                message: note("maintenance.message", &message)?,
                ends_at: end_time.map(clock::from_proto),
            }),
        };
        let on = switch.is_some();
        let entry = AdminEntry {
            kind: if on {
                Kind::StartMaintenance
            } else {
                Kind::EndMaintenance
            },
            caller: &caller,
            operator: &operator,
            subject: "",
            reason: switch.as_ref().map_or("", |switch| &switch.message),
        };
        self.switch()?.set(switch.clone()).await?;
        let key = caller.key_name();
        info!(on, key, operator, "an operator switched maintenance");
        // A retry is logged again: the first try may have set the switch and been cut short here.
        let logging = self.host.admin.log.record(entry, None, None);
        let ((), synced) = join(logging, self.host.maintainer.sync()).await;
        synced?;
        Ok(Response::new(SetMaintenanceResponse {}))
    }

    async fn get_maintenance(
        &self,
        _: Request<GetMaintenanceRequest>,
    ) -> Answer<GetMaintenanceResponse> {
        let switch = self.host.maintainer.read().await?;
        Ok(Response::new(GetMaintenanceResponse {
            maintenance: switch.as_ref().map(common::maintenance),
            busy_tables: match switch {
                Some(_) => self.host.maintainer.busy_tables().await?,
                None => 0,
            },
        }))
    }

    async fn list_player_hands(
        &self,
        request: Request<ListPlayerHandsRequest>,
    ) -> Answer<ListPlayerHandsResponse> {
        let (caller, request) = (Operator::of(&request), request.into_inner());
        let player = self
            .host
            .admin
            .log_look((&caller, &request.operator), &request.player, "")
            .await?;
        let page = self.hand_summaries(player, request.page_size, &request.page_token);
        let (hands, next_page_token) = page.await?;
        Ok(Response::new(ListPlayerHandsResponse {
            hands,
            next_page_token,
        }))
    }

    async fn get_player_hand(
        &self,
        request: Request<GetPlayerHandRequest>,
    ) -> Answer<GetPlayerHandResponse> {
        let (caller, request) = (Operator::of(&request), request.into_inner());
        let id = wire::hand_id(&request.hand_id)?;
        let player = self
            .host
            .admin
            .log_look(
                (&caller, &request.operator),
                &request.player,
                &id.to_string(),
            )
            .await?;
        let found = self.archive()?.get(id).await?;
        let own = found.filter(|hand| hand.record.position_of(player).is_some());
        let hand = Some(wire::hand_record(
            &own.ok_or_else(wire::hand_not_found)?,
            player,
        ));
        Ok(Response::new(GetPlayerHandResponse { hand }))
    }
}
