//! A table whose bots take their turns.

use croupier_game::{Game, PlayerId, Step, Timestamp};
use croupier_holdem::table::{
    Command, Event, Move, Refusal, Reply, Request, Table, View, fast_forward,
};
use serde::{Deserialize, Serialize};

use crate::{Situation, decide};

/// A [`Table`], plus a move for each bot once its thinking time is up.
#[derive(Clone, Serialize, Deserialize)]
pub struct BotTable {
    /// The table itself.
    pub table: Table,
}

impl From<Table> for BotTable {
    fn from(table: Table) -> Self {
        Self { table }
    }
}

impl BotTable {
    /// The bot to act, its turn's id, and when it will.
    fn thinker(&self) -> Option<(PlayerId, u32, Timestamp)> {
        let (bot, turn) = self
            .table
            .turn()
            .filter(|(player, _)| player.is_bot() && self.table.scripted_move().is_none())?;
        let ready_at = turn.started_at + self.table.settings().pacing.bot_delay;
        Some((bot, turn.id, ready_at.min(turn.deadline)))
    }

    fn move_bot(&mut self, step: &mut Step<'_, Event>) -> Option<()> {
        let (bot, turn, _) = self.thinker().filter(|(.., at)| *at <= step.now)?;
        let action = decide(&Situation::of(&self.table.view(Some(bot)))?, step.rng);
        let request = Request::Act {
            turn,
            action: Move::Plain(action),
        };
        self.table
            .apply(Command::Seated(bot, request), step)
            .ok()
            .map(drop)
    }
}

impl Game for BotTable {
    type Command = Command;
    type Reply = Reply;
    type Refusal = Refusal;
    type Event = Event;
    type View = View;

    fn apply(&mut self, command: Command, step: &mut Step<'_, Event>) -> Result<Reply, Refusal> {
        if let Command::FastForward(time) = command {
            fast_forward(self, |bots| &mut bots.table, time, step);
            return Ok(Reply::Done);
        }
        self.table.apply(command, step)
    }

    fn next_wake(&self) -> Option<Timestamp> {
        self.thinker()
            .map(|(.., at)| at)
            .into_iter()
            .chain(self.table.next_wake())
            .min()
    }

    fn wake(&mut self, step: &mut Step<'_, Event>) {
        self.move_bot(step);
        self.table.wake(step);
    }

    fn view(&self, viewer: Option<PlayerId>) -> View {
        self.table.view(viewer)
    }
}
