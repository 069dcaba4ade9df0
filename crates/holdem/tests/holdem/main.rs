//! Hold'em through its public interface.

mod hand_properties;
mod hand_showdown;
mod random_hand;
