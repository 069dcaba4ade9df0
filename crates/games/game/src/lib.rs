//! Games as pure state machines.
//!
//! A [`Game`] knows no socket and no clock. It is handed a command, the time and a source of
//! randomness, and answers with events or a refusal. The same code therefore runs behind a
//! server, in a test on virtual time, and in self-play.
//!
//! Most games need not implement it themselves. [`matches`] has the seats, invitations and
//! rematches around any contest, and [`turns`] makes a contest out of a board's rules.

mod chips;
mod leases;
pub mod matches;
mod player;
mod step;
mod time;
mod turn_clock;
pub mod turns;

pub use chips::Chips;
pub use leases::Leases;
pub use player::{InvalidPlayerId, PlayerId};
pub use step::{Audience, Step};
pub use time::Timestamp;
pub use turn_clock::{ClockState, TurnClock};

/// The rules of one room.
pub trait Game {
    /// What people, bots and the server ask of the game.
    type Command;
    /// What an accepted command tells its sender.
    type Reply;
    /// Why a command was turned down.
    type Refusal;
    /// Something that happened, as told to an [`Audience`].
    type Event;
    /// The state, less whatever one viewer may not see.
    type View;

    /// Carries out a command.
    ///
    /// A refused command changes nothing and emits nothing.
    fn apply(
        &mut self,
        command: Self::Command,
        step: &mut Step<'_, Self::Event>,
    ) -> Result<Self::Reply, Self::Refusal>;

    /// When the game next has something to do unprompted, if ever.
    fn next_wake(&self) -> Option<Timestamp>;

    /// Does what is due at `step.now`. Waking early or twice is harmless.
    fn wake(&mut self, step: &mut Step<'_, Self::Event>);

    /// What `viewer` may see; `None` is a stranger.
    fn view(&self, viewer: Option<PlayerId>) -> Self::View;
}
