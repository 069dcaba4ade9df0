//! What the operator makes of the tables that players open.

use croupier_api::features::PLAYER_TABLE_BOTS;
use croupier_api::tables::v1::{AddBotRequest, AddBotResponse};
use croupier_holdem::table::{Command, Draft, Order, Reply, Settings};
use croupier_hosting::Call;
use croupier_table_host::Hosted;
use croupier_table_host::wire::table_id;
use tonic::Status;

use crate::poker::Poker;
use crate::service::Tables;
use crate::wire;

impl Tables {
    /// Checks a draft within the operator's limits, and adds the rake. The controls must be known.
    pub(super) fn player_settings(&self, draft: Draft) -> Result<Settings, Status> {
        let bounds = wire::player_bounds(self.host.rooms.controls());
        let mut settings = draft.check_within(bounds).map_err(wire::settings_status)?;
        settings.rake = self.args.rake.at(settings.big_blind);
        Ok(settings)
    }

    pub(super) async fn seat_bot(
        &self,
        call: Call<AddBotRequest>,
    ) -> Result<AddBotResponse, Status> {
        let level = wire::bot_level("level", call.message.level)?;
        let style = wire::bot_style("style", call.message.style)?;
        let (rooms, controls) = (&self.host.rooms, self.host.rooms.controls());
        let (id, identity) = (table_id(&call.message.table_id)?, call.identity()?);
        controls.require_known().await?;
        let needed = [Poker::NAME, PLAYER_TABLE_BOTS];
        if let Err(refusal) = needed
            .into_iter()
            .try_for_each(|name| controls.check_enabled(name))
        {
            // A retry of a call that was carried out still gets its answer.
            let room = rooms.read(&id).await;
            (room
                .ok()
                .zip(identity)
                .filter(|(room, identity)| room.remembers(*identity)))
            .ok_or(refusal)?;
        }
        let order = Command::Order(Order::AddBot(call.caller.player, level, style));
        let applied = rooms.apply(&id, identity, order).await?;
        Ok(AddBotResponse {
            cursor: applied.version.to_string(),
            seat: match applied.reply {
                Reply::BotSeated(seat) => seat.0.into(),
                _ => 0,
            },
        })
    }
}
