//! Finding matches.
//!
//! The key of a public match is `L`, its game and `/`; then `A` if someone waits in it for more
//! players, or else `B`; then when it was opened, and its id. Other rooms sort outside `L`.

use std::ops::Range;

use croupier_api::arcade::v1 as pb;
use croupier_game::matches::{Party, Phase};
use croupier_hosting::lobby::{self, Filter};
use croupier_hosting::{directory, invite};
use croupier_rooms::{RoomId, Store};

use crate::room::Room;
use crate::wire;

/// What the key of every public match starts with: of one game, or of all.
fn section(game_id: Option<&str>) -> String {
    let game = game_id.map(|id| format!("{id}/")).unwrap_or_default();
    format!("{}{game}", lobby::SECTION)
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

/// The public matches of one game, or of all.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct MatchFilter {
    section: String,
}

impl MatchFilter {
    pub fn new(game_id: Option<&str>) -> Self {
        let section = section(game_id);
        Self { section }
    }
}

impl Filter for MatchFilter {
    type Row = pb::MatchSummary;

    fn scope(&self) -> String {
        self.section.clone()
    }

    fn keys(&self) -> Range<String> {
        lobby::keys_under(&self.section)
    }
}

/// The `limit` matches that have waited longest in a queue, of those that can be reached.
pub(crate) async fn waiting(
    store: &dyn Store,
    queue: &str,
    limit: usize,
) -> Vec<(String, pb::MatchSummary)> {
    directory::reachable(store, queue, limit).await.rows
}
