//! What the sandbox does to a table of any game. No RPC of a game's service leads here.

use std::time::Duration;

use croupier_api::sandbox::v1::AdvanceClockRequest;
use croupier_server::error::invalid_field;
use croupier_table::{AtTable, Command};
use tonic::Status;

use crate::game::Hosted;
use crate::rooms::TableRooms;
use crate::wire;

const MAX_ADVANCE: Duration = Duration::from_hours(1);

/// Carries out a command, and the outside work that follows from it.
pub async fn arrange<G: Hosted>(
    rooms: &TableRooms<G>,
    table_id: &str,
    command: Command<G::Rules>,
) -> Result<(), Status> {
    let id = wire::table_id(table_id)?;
    rooms.apply(&id, None, command).await?;
    rooms.flush_outbox(&id).await;
    Ok(())
}

/// `SandboxService.AdvanceClock`.
pub async fn advance_clock<G: Hosted>(
    rooms: &TableRooms<G>,
    request: &AdvanceClockRequest,
) -> Result<(), Status> {
    let time = (request.duration).and_then(|time| Duration::try_from(time).ok());
    let time = time.filter(|time| *time <= MAX_ADVANCE);
    let time = time.ok_or_else(|| invalid_field("duration", "must be from 0 to 1 hour"))?;
    arrange(rooms, &request.table_id, Command::FastForward(time)).await
}

/// `SandboxService.ForceSnapshot`.
pub async fn force_snapshot<G: Hosted>(
    rooms: &TableRooms<G>,
    table_id: &str,
) -> Result<(), Status> {
    let id = wire::table_id(table_id)?;
    rooms.read(&id).await?;
    rooms.runtime().resynchronise(&id);
    Ok(())
}

/// `SandboxService.VoidHand`.
pub async fn void_round<G: Hosted>(rooms: &TableRooms<G>, table_id: &str) -> Result<(), Status> {
    let room = rooms.read(&wire::table_id(table_id)?).await?;
    let epoch = room.game.table().books().head().epoch;
    arrange(rooms, table_id, Command::Diverged { epoch }).await
}
