//! Hold'em through its public interface.

#![allow(clippy::unwrap_used)]

mod card_room;
mod hand_facts;
mod hand_properties;
mod hand_rake;
mod hand_showdown;
mod random_hand;
mod table_blinds;
mod table_clock;
mod table_directed;
mod table_life;
mod table_operator;
mod table_seats;
