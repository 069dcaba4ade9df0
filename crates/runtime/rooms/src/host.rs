//! What a service tells the runtime about its game.

use std::future::{Future, ready};
use std::time::Duration;

use bytes::Bytes;
use croupier_game::{Game, Step, Timestamp};
use prometheus::IntCounter;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::RoomId;

/// Why outside work failed. It is logged, and the work is tried again.
pub type WorkError = Box<dyn std::error::Error + Send + Sync>;

pub(crate) type Command<H> = <<H as Host>::Game as Game>::Command;
pub(crate) type Reply<H> = <<H as Host>::Game as Game>::Reply;
pub(crate) type Refusal<H> = <<H as Host>::Game as Game>::Refusal;
pub(crate) type Event<H> = <<H as Host>::Game as Game>::Event;

/// Connects a pure game to the wire and to other services.
pub trait Host: Send + Sync + 'static {
    /// The rules.
    type Game: Game<
            Command: Clone + Send + Sync,
            Reply: Serialize + DeserializeOwned + Send,
            Refusal: Send,
            Event: Send,
        > + Clone
        + Serialize
        + DeserializeOwned
        + Send
        + Sync;

    /// The newest stored form of the game that this host can read. It refuses rooms in a later one.
    const FORMAT: u16;

    /// The format number that is written with this state, which must not be above [`Host::FORMAT`].
    ///
    /// Give the oldest format that holds all of the state. During a rollout, older replicas then go
    /// on serving each room until it uses something that they would drop.
    fn format(_game: &Self::Game) -> u16 {
        Self::FORMAT
    }

    /// Brings a game up to date after it was read in the format `found`, which is below
    /// [`Host::FORMAT`]. The result is stored by the room's next commit.
    ///
    /// It runs each time that such a room is read from the store. If [`Host::format`] leaves the
    /// room in its old format, it therefore meets its own result, and must not change that.
    fn upgrade(_game: &mut Self::Game, _found: u16) {}

    /// Brings a game into line with what this replica knows, before each step. A change that the
    /// step's events do not tell of must be one that no viewer can see.
    fn prepare(&self, _game: &mut Self::Game) {}

    /// An event as viewers will receive it.
    fn encode(&self, event: Event<Self>) -> Bytes;

    /// A counter, and what to add to it once `event` is committed.
    fn tally(&self, _event: &Event<Self>) -> Option<(&'static IntCounter, u64)> {
        None
    }

    /// Is shown each step that this replica has committed. The room waits, so it must be quick.
    /// A commit whose answer was lost is not shown.
    fn committed(&self, _id: &RoomId, _before: &Self::Game, _after: &Self::Game) {}

    /// The room's entry in the directory, which is sorted by these bytes. It must contain the id.
    fn listing(&self, id: &RoomId, game: &Self::Game) -> Vec<u8>;

    /// Whether the room can be deleted.
    fn is_over(&self, game: &Self::Game) -> bool;

    /// Tells the game that the store may have lost commits after this state, which viewers have
    /// seen. It runs once, before anything else can change the room.
    fn interrupt(&self, _game: &mut Self::Game, _step: &mut Step<'_, Event<Self>>) {}

    /// Wakes the game. A host that knows why a deadline should be put off tells the game so first.
    fn wake(&self, game: &mut Self::Game, step: &mut Step<'_, Event<Self>>) {
        game.wake(step);
    }

    /// When the game next needs [`Host::work`], if ever.
    fn work_due(&self, _game: &Self::Game) -> Option<Timestamp> {
        None
    }

    /// If the game's work can wait, the interval at which it is done. Every room's then falls due at
    /// the same moments, so that [`Host::work`] can do it for many at once.
    fn work_interval(&self, _game: &Self::Game) -> Option<Duration> {
        None
    }

    /// Does the next piece of the game's outside work, such as shipping its outbox, and gives the
    /// command that tells the game so.
    ///
    /// It must be safe to repeat: it is retried until that command is committed, and two replicas
    /// may run it at once. If the store loses writes meanwhile, the command is dropped.
    fn work(
        &self,
        _id: &RoomId,
        _game: &Self::Game,
    ) -> impl Future<Output = Result<Option<Command<Self>>, WorkError>> + Send {
        ready(Ok(None))
    }
}
