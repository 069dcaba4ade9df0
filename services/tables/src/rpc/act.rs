//! Taking a turn, and the entropy that may ride along.

use croupier_api::tables::v1::{ActRequest, ActResponse};
use croupier_fair::Digest;
use croupier_holdem::table::{Command, Play, Request};
use croupier_server::error::invalid_field;
use croupier_table_host::error::apply_status;
use croupier_table_host::wire::table_id;
use tonic::Status;

use super::Call;
use crate::poker::Poker;
use crate::service::Tables;
use crate::wire;

impl Tables {
    pub(super) async fn take_turn(
        &self,
        mut call: Call<ActRequest>,
    ) -> Result<ActResponse, Status> {
        // The first release drops this field, and must know a retry by the same contents.
        let offer = (call.message.entropy.take())
            .and_then(|offer| Some((Digest::try_from(&offer.commitment[..]).ok()?, offer.value)));
        let (player, request) = (call.caller.player, &call.message);
        let turn = u32::try_from(request.turn_id).ok().filter(|id| *id > 0);
        let act = Play::Act {
            turn: turn
                .ok_or_else(|| invalid_field("turn_id", "must be that of the hand's turn"))?,
            action: wire::player_move(request)?,
        };
        let command = |play| Command::Seated(player, Request::Play(play));
        let rider = (offer.clone()).map(|(commitment, entropy)| {
            command(Play::AddEntropy {
                commitment,
                entropy,
            })
        });
        let (id, rooms) = (table_id(&request.table_id)?, self.host.rooms.runtime());
        let done = rooms.apply_after(&id, call.identity()?, rider, command(act));
        let (applied, room) = done.await.map_err(apply_status::<Poker>)?;
        let (table, seat) = (&room.game.table, room.game.table.seat_of(player));
        Ok(ActResponse {
            cursor: applied.version.to_string(),
            entropy_taken: offer.zip(seat).is_some_and(|((commitment, value), seat)| {
                table.rules().entropy_of(seat, commitment) == Some(&value)
            }),
        })
    }
}
