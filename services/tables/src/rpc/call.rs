//! Sends a call's command to its table.

use croupier_holdem::table::{Command, Reply, Request};
use croupier_hosting::{Call, Mutation};
use croupier_rooms::{Applied, RoomId};
use tonic::Status;

use crate::error::apply_status;
use crate::{Tables, wire};

impl Tables {
    pub(super) async fn command(
        &self,
        call: &Call<impl Mutation>,
        id: &RoomId,
        command: Command,
    ) -> Result<Applied<Reply>, Status> {
        let identity = match command {
            Command::Join(..) | Command::Seated(_, Request::TopUp { .. }) => {
                call.payment_identity()
            }
            _ => call.identity(),
        };
        self.rooms
            .apply(id, identity?, command)
            .await
            .map_err(apply_status)
    }

    /// Carries out a seated player's request, and gives the cursor of its result.
    pub(super) async fn request(
        &self,
        call: &Call<impl Mutation>,
        table_id: &str,
        request: Request,
    ) -> Result<String, Status> {
        let command = Command::Seated(call.caller.player, request);
        Ok(self
            .command(call, &wire::table_id(table_id)?, command)
            .await?
            .version
            .to_string())
    }
}
