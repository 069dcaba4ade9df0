//! Converts between the game's types and protobuf. Nothing here decides who may see what.

mod bots;
mod event;
mod history;
mod request;
mod settings;
mod view;

pub(crate) use bots::{bot_level, bot_style};
pub use event::event;
pub(crate) use history::{hand_record, hand_summary, phh};
pub(crate) use request::{
    advance_action, hand_id, player_move, positive, seat_number, street, table_id,
};
pub(crate) use settings::{MAX_NAME_CHARS, draft, limit};
pub use view::table;
pub(crate) use view::{maintenance, seat, summary, turn};
