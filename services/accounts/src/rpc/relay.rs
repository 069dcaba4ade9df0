//! `RelayService`.

use croupier_api::accounts::v1::relay_service_server::RelayService;
use croupier_api::accounts::v1::*;
use croupier_api::events::v1::{TurnWaiting, event::Detail};
use croupier_server::clock;
use croupier_server::error::invalid_field;
use croupier_server::sql::Database;
use tonic::{Request, Status};

use super::{Reply, fields};
use crate::admin::log::{self, Action};
use crate::admin::resolve;
use crate::error::Error;
use crate::events::{Outbox, event};

const MAX_TURNS: usize = 1000;

pub struct RelayRpc(pub Database, pub Outbox);

#[tonic::async_trait]
impl RelayService for RelayRpc {
    async fn relay_admin_action(
        &self,
        request: Request<RelayAdminActionRequest>,
    ) -> Reply<RelayAdminActionResponse> {
        let request = request.into_inner();
        let told = request.action.unwrap_or_default();
        if told.kind() == AdminActionKind::Unspecified {
            return Err(invalid_field("action.kind", "is not a known kind"));
        }
        let action = Action {
            id: format!("relay/{}", fields::id("action_id", request.action_id)?),
            kind: told.kind(),
            amount: told.amount,
            reason: fields::note("action.reason", &told.reason)?,
            operator: fields::note("action.operator", &told.operator)?,
            key_name: fields::note("action.key_name", &told.key_name)?,
            subject: fields::note("action.subject", &told.subject)?,
        };
        let at = told.create_time.map_or_else(clock::now, clock::from_proto);
        let mut tx = self.0.write().await.map_err(Error::from)?;
        let player = match request.player.trim() {
            "" => None,
            player => Some(resolve(&mut tx, player).await?),
        };
        log::insert(&mut tx, &action, player, at).await?;
        tx.commit().await.map_err(Error::from)?;
        let player_id = player.map(|id| id.to_string()).unwrap_or_default();
        Ok(RelayAdminActionResponse { player_id }.into())
    }

    async fn relay_turns(&self, request: Request<RelayTurnsRequest>) -> Reply<RelayTurnsResponse> {
        let turns = request.into_inner().turns;
        fields::at_most("turns", &turns, MAX_TURNS)?;
        let events = turns.into_iter().map(|turn| {
            let waiting = TurnWaiting {
                venue: Some(fields::venue(turn.venue)?),
                deadline: turn.deadline,
            };
            let player = fields::player("player_id", &turn.player_id)?;
            Ok(event(Some(player), Detail::TurnWaiting(waiting)))
        });
        let events = events.collect::<Result<_, Status>>()?;
        let write = async {
            let mut tx = self.0.write().await?;
            self.1.record(&mut tx, events).await?;
            tx.commit().await
        };
        write.await.map_err(Error::from)?;
        Ok(RelayTurnsResponse {}.into())
    }
}
