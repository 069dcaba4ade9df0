//! Finding matches.
//!
//! The key of a public match is `L`, its game and `/`; then `A` if someone waits in it for more
//! players, or else `B`; then when it was opened, and its id. Other rooms sort outside `L`.

use croupier_api::arcade::v1 as pb;
use croupier_game::matches::{Party, Phase};
use croupier_hosting::directory::{self, scan};
use croupier_hosting::error::store_status;
use croupier_hosting::invite;
use croupier_rooms::{RoomId, Store};
use tonic::Status;

use crate::room::Room;
use crate::wire;

/// What the key of every public match starts with: of one game, or of all.
pub(crate) fn section(game_id: Option<&str>) -> String {
    game_id.map_or("L".to_owned(), |id| format!("L{id}/"))
}

/// Whether a quick match may be sent here. Until its host is seated, nobody is.
pub(crate) fn is_queueing(party: &Party) -> bool {
    party.invite_code().is_none() && party.free_seats() > 0 && party.people().next().is_some()
}

pub(crate) fn queue_section(game_id: &str) -> String {
    section(Some(game_id)) + "A"
}

/// Whether its people are all away, as from a game against the computer that is kept for later.
fn is_deserted(party: &Party) -> bool {
    party.people().next().is_some() && party.people().all(|seat| seat.reconnect_by.is_some())
}

pub(crate) fn listing(id: &RoomId, room: &Room) -> Vec<u8> {
    let Some((game, party)) = room.as_match() else {
        return directory::listing(&format!("X{id}"), &());
    };
    let opened = party.opened_at().as_millis();
    let section = match party.invite_code() {
        Some(code) => invite::section(code),
        None if is_queueing(party) => format!("{}{opened:012x}", queue_section(&game.id)),
        None if party.phase() == Phase::Closed || is_deserted(party) => "X".to_owned(),
        None => format!("{}B{opened:012x}", section(Some(&game.id))),
    };
    directory::listing(&format!("{section}{id}"), &wire::summary(id, game, party))
}

/// Up to `limit` matches of a section, each with its key, from just after the key `after`.
pub(crate) async fn page(
    store: &dyn Store,
    section: &str,
    after: &str,
    limit: usize,
) -> Result<Vec<(String, pb::MatchSummary)>, Status> {
    // A page token can be forged, so it must not lead out of the section.
    let mut rows = scan(store, after.max(section), limit)
        .await
        .map_err(store_status)?;
    rows.retain(|(key, _)| key.starts_with(section));
    Ok(rows)
}
