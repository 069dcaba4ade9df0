//! A table whose bots take their turns.

use std::collections::BTreeMap;

use croupier_cards::Holding;
use croupier_game::{Game, PlayerId, Step, Timestamp};
use croupier_holdem::hand::{Action, Position};
use croupier_holdem::table::{
    Bot, BotStyle, Command, Dealt, Event, Move, Refusal, Reply, Request, Table, Turn, View,
    fast_forward,
};
use serde::{Deserialize, Serialize};

use crate::{Habits, Hint, Player, Situation, Story, Strategy};

/// A [`Table`], plus a move for each bot once its thinking time is up.
#[derive(Clone, Serialize, Deserialize)]
pub struct BotTable {
    /// The table itself.
    pub table: Table,
    /// Of those seated. Kept only where a bot or a hint could use them.
    habits: BTreeMap<PlayerId, Habits>,
}

impl From<Table> for BotTable {
    fn from(table: Table) -> Self {
        Self {
            table,
            habits: BTreeMap::new(),
        }
    }
}

impl BotTable {
    /// The expert's advice to `player`, and the turn that it is for. It is the same each time.
    pub fn hint(&self, player: PlayerId) -> Result<(Turn, Hint), Refusal> {
        if self.table.seat_of(player).is_none() {
            return Err(Refusal::NotSeated);
        }
        if !self.table.settings().allow_hints {
            return Err(Refusal::HintsNotAllowed);
        }
        let (thinker, turn) = self.table.turn().ok_or(Refusal::TurnPassed)?;
        if thinker != player {
            return Err(Refusal::NotYourTurn(turn.seat));
        }
        let hint = self.consider(player, turn, |situation, _| {
            Hint::new(situation, turn.id.into())
        });
        Ok((turn, hint.ok_or(Refusal::TurnPassed)?))
    }

    /// A player's cards, from their own view.
    fn hole(&self, player: PlayerId) -> Option<Holding> {
        let hand = self.table.view(Some(player)).hand?;
        let [a, b] = hand
            .players
            .iter()
            .find(|own| own.player == player)?
            .cards?;
        Holding::new(a, b)
    }

    fn consider<T>(
        &self,
        player: PlayerId,
        turn: Turn,
        think: impl FnOnce(&Situation, &[Dealt]) -> T,
    ) -> Option<T> {
        let (players, history) = self.table.public_hand()?;
        let habits_of = |dealt: &Dealt| self.habits.get(&dealt.player).cloned().unwrap_or_default();
        let situation = Situation {
            story: &Story::of(&history)?,
            position: players.iter().position(|dealt| dealt.player == player)?,
            hole: self.hole(player)?,
            legal: turn.legal,
            habits: &players.iter().map(habits_of).collect::<Vec<_>>(),
        };
        Some(think(&situation, players))
    }

    /// The cards of the team's bots. A person is never a [`Bot`].
    fn team(&self, players: &[Dealt]) -> Vec<(Position, Holding)> {
        let is_member = |dealt: &Dealt| {
            self.table
                .bot(dealt.player)
                .is_some_and(|bot| bot.style == BotStyle::Team)
        };
        let members = players
            .iter()
            .enumerate()
            .filter(|(_, dealt)| is_member(dealt));
        members
            .filter_map(|(position, dealt)| Some((position, self.hole(dealt.player)?)))
            .collect()
    }

    /// The bot to act, and when it will. That follows from the turn's random id, and so tells nothing.
    fn thinker(&self) -> Option<(PlayerId, Bot, Turn, Timestamp)> {
        let (id, turn) = self
            .table
            .turn()
            .filter(|_| self.table.scripted_move().is_none())?;
        let (bot, settings) = (self.table.bot(id)?, self.table.settings());
        let [least, most] = settings.roster.persona(bot.style).thinking.map(u32::from);
        let percent = least + turn.id % (most.saturating_sub(least) + 1);
        let ready_at = turn.started_at + settings.pacing.bot_delay * percent / 100;
        Some((id, bot, turn, ready_at.min(turn.deadline)))
    }

    fn choose(&self, id: PlayerId, bot: Bot, turn: Turn, step: &mut Step<'_, Event>) -> Action {
        let player = Player {
            strategy: Strategy::Level(bot.level),
            temper: self.table.settings().roster.persona(bot.style).temper,
        };
        let choice = self.consider(id, turn, |situation, players| match bot.style {
            BotStyle::Team => player.collude(situation, &self.team(players), step.rng),
            _ => player.decide(situation, step.rng),
        });
        // Whatever went wrong, the table must not wait.
        choice
            .filter(|&action| turn.legal.allows(action))
            .unwrap_or(turn.legal.check_or_fold())
    }

    /// Learns from the hand, if it ended among these events.
    fn study<T>(&mut self, events: &[(T, Event)]) {
        if (self.table.bots() > 0 || self.table.settings().allow_hints)
            && events
                .iter()
                .any(|(_, event)| matches!(event, Event::HandEnded(_)))
            && let Some((players, history)) = self.table.public_hand()
            && let Some(story) = Story::of(&history)
        {
            for (position, dealt) in players.iter().enumerate() {
                self.habits
                    .entry(dealt.player)
                    .or_default()
                    .learn(&story, position);
            }
        }
        self.habits
            .retain(|player, _| self.table.seat_of(*player).is_some());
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
        let earlier = step.events.len();
        let reply = self.table.apply(command, step)?;
        self.study(&step.events[earlier..]);
        Ok(reply)
    }

    fn next_wake(&self) -> Option<Timestamp> {
        let bot = self.thinker().map(|(.., at)| at);
        bot.into_iter().chain(self.table.next_wake()).min()
    }

    fn wake(&mut self, step: &mut Step<'_, Event>) {
        let earlier = step.events.len();
        if let Some((id, bot, turn, _)) = self.thinker().filter(|(.., at)| *at <= step.now) {
            let action = Move::Plain(self.choose(id, bot, turn, step));
            let command = Command::Seated(
                id,
                Request::Act {
                    turn: turn.id,
                    action,
                },
            );
            let _the_clock_acts_if_this_is_refused = self.table.apply(command, step);
        }
        self.table.wake(step);
        self.study(&step.events[earlier..]);
    }

    fn view(&self, viewer: Option<PlayerId>) -> View {
        self.table.view(viewer)
    }
}
