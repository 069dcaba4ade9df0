//! Games that are a table with something around it, such as bots that think.

use std::time::Duration;

use croupier_game::Game;

use crate::{Command, EventOf, RefusalOf, Reply, Rules, Step, Table, View};

/// Bounds one fast-forward of a table that is set never to pause.
const MAX_WAKES: usize = 2_000;

/// A [`Table`], or a wrapper of one that takes the same commands.
pub trait AtTable:
    Game<
        Command = Command<Self::Rules>,
        Reply = Reply,
        Refusal = RefusalOf<Self::Rules>,
        Event = EventOf<Self::Rules>,
        View = View<Self::Rules>,
    > + From<Table<Self::Rules>>
{
    /// What is played.
    type Rules: Rules;

    /// The table.
    fn table(&self) -> &Table<Self::Rules>;

    /// The table.
    fn table_mut(&mut self) -> &mut Table<Self::Rules>;
}

impl<R: Rules> AtTable for Table<R> {
    type Rules = R;

    fn table(&self) -> &Self {
        self
    }

    fn table_mut(&mut self) -> &mut Self {
        self
    }
}

/// Wakes a game as if `time` were passing. A wrapper with timers of its own calls this for
/// [`Command::FastForward`].
pub fn fast_forward<G: AtTable>(game: &mut G, mut time: Duration, step: &mut Step<'_, G::Rules>) {
    for _ in 0..MAX_WAKES {
        let wait = game.next_wake().map(|at| at.since(step.now));
        let Some(wait) = wait.filter(|wait| *wait <= time) else {
            game.table_mut().rewind(time);
            break;
        };
        time -= wait;
        game.table_mut().rewind(wait);
        game.wake(step);
    }
    game.table_mut().announce_clocks(step);
}
