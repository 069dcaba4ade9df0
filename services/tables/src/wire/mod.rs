//! Converts between the game's types and protobuf. Nothing here decides who may see what.

mod advice;
mod history;
mod request;
mod settings;

pub(crate) use advice::{action, advice, review};
use croupier_api::tables::v1 as pb;
use croupier_holdem::table::{Event, View};
use croupier_rooms::RoomId;
use croupier_table_host::wire::{self as common, Converted};
pub(crate) use history::{hand_record, hand_summary, phh};
pub(crate) use request::{advance_action, hand_id, player_move, street};
pub(crate) use settings::{draft, limit, player_bounds};

pub(crate) use crate::poker::bots::{bot_level, bot_style};
pub(crate) use crate::poker::refusal::{hand_not_found, settings_status};
pub(crate) use crate::poker::view::turn;
use crate::poker::{self, Poker};

/// A snapshot.
pub fn table(id: &RoomId, view: View) -> pb::Table {
    let (common, view) = common::table::<Poker>(id, view);
    poker::view::table(common, view)
}

/// One event.
pub fn event(event: Event) -> pb::Event {
    match common::event::<Poker>(event) {
        Converted::Common(event) => *event,
        Converted::Own(event) => poker::event::event(event),
    }
}
