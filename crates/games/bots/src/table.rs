//! A table whose bots take their turns.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use croupier_cards::Holding;
use croupier_game::{Game, PlayerId, Step, Timestamp};
use croupier_holdem::hand::{Action, Position};
use croupier_holdem::table::{
    Bot, BotStyle, Command, Dealt, Event, Format1, HandEvent, Holdem, Move, Outlook, Play, Refusal,
    Reply, Request, RuleViolation, Table, Turn, View,
};
use croupier_table::{AtTable, Rules, fast_forward};
use croupier_tournament::{Prizes, Prospects};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Habits, Hint, Player, Situation, Story, Strategy};

/// Bots alone at a player's table go no faster than this, so that watching costs the casino little.
const MIN_DELAY_ALONE: Duration = Duration::from_millis(500);

/// A [`Table`], plus a move for each bot once its thinking time is up.
#[derive(Clone)]
pub struct BotTable {
    /// The table itself.
    pub table: Table,
    /// Of those seated. Kept only where a bot or a hint could use them.
    habits: BTreeMap<PlayerId, Habits>,
    /// In a tournament, what was last worked out from its outlook. It is not stored.
    prospects: Option<Arc<(Outlook, Prospects)>>,
}

impl From<Table> for BotTable {
    fn from(table: Table) -> Self {
        Self {
            table,
            habits: BTreeMap::new(),
            prospects: None,
        }
    }
}

/// Has the table in one of its two stored forms: format 1 for as long as it is restricted.
#[derive(Serialize, Deserialize)]
struct Stored<'a> {
    #[serde(rename = "table", default, skip_serializing_if = "Option::is_none")]
    format_1: Option<Format1>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    format_2: Option<Cow<'a, Table>>,
    habits: Cow<'a, BTreeMap<PlayerId, Habits>>,
}

impl Serialize for BotTable {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let is_restricted = self.table.is_restricted();
        let stored = Stored {
            format_1: is_restricted.then(|| self.table.clone().into()),
            format_2: (!is_restricted).then_some(Cow::Borrowed(&self.table)),
            habits: Cow::Borrowed(&self.habits),
        };
        stored.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for BotTable {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let stored = Stored::deserialize(deserializer)?;
        let table = (stored.format_2.map(Cow::into_owned)).or(stored.format_1.map(Table::from));
        Ok(Self {
            table: table.ok_or_else(|| D::Error::missing_field("table"))?,
            habits: stored.habits.into_owned(),
            prospects: None,
        })
    }
}

impl AtTable for BotTable {
    type Rules = Holdem;

    fn table(&self) -> &Table {
        &self.table
    }

    fn table_mut(&mut self) -> &mut Table {
        &mut self.table
    }
}

impl BotTable {
    /// The master's advice to `player`, and the turn that it is for. It is the same each time.
    pub fn hint(&self, player: PlayerId) -> Result<(Turn, Hint), Refusal> {
        if self.table.seat_of(player).is_none() {
            return Err(Refusal::NotSeated);
        }
        if !self.table.settings().allow_hints {
            return Err(RuleViolation::HintsNotAllowed.into());
        }
        let (thinker, turn) = self.table.rules().turn().ok_or(RuleViolation::TurnPassed)?;
        if thinker != player {
            return Err(RuleViolation::NotYourTurn(turn.seat).into());
        }
        let hint = self.consider(player, turn, |situation, _| Hint::new(situation));
        Ok((turn, hint.ok_or(RuleViolation::TurnPassed)?))
    }

    /// A player's cards, from their own view.
    fn hole(&self, player: PlayerId) -> Option<Holding> {
        let hand = self.table.rules().view(Some(player)).hand?;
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
        let rules = self.table.rules();
        let (players, history) = (rules.dealt_in(), rules.public_hand()?);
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

    /// What kind of bot `player` is, if they are a seated one.
    fn bot(&self, player: PlayerId) -> Option<Bot> {
        self.table.seats().of(player)?.1.standing.bot
    }

    /// The cards of the team's bots. A person is never a [`Bot`].
    fn team(&self, players: &[Dealt]) -> Vec<(Position, Holding)> {
        let is_member = |dealt: &Dealt| {
            self.bot(dealt.player)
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
        let (rules, settings) = (self.table.rules(), self.table.settings());
        let (id, turn) = (rules.turn()).filter(|_| rules.scripted_move(settings).is_none())?;
        let bot = self.bot(id)?;
        let [least, most] = settings.roster.persona(bot.style).thinking.map(u32::from);
        let percent = least + turn.id % (most.saturating_sub(least) + 1);
        let mut delay = settings.pacing.bot_delay * percent / 100;
        let is_alone = rules.dealt_in().iter().all(|dealt| dealt.player.is_bot());
        let is_hosted = self.table.door().host().is_some();
        if is_alone && (is_hosted || self.table.bank().is_hosted_tournament()) {
            delay = delay.max(MIN_DELAY_ALONE);
        }
        let ready_at = turn.clock.started_at + delay;
        Some((id, bot, turn, ready_at.min(turn.clock.deadline)))
    }

    /// Works out what the stacks are worth in a tournament, unless that is known already.
    fn update_prospects(&mut self) {
        let assignment = self.table.rules().assignment();
        if let Some(outlook) = assignment.and_then(|it| it.outlook.as_ref())
            && self.prospects.as_ref().is_none_or(|it| it.0 != *outlook)
        {
            let prizes = Prizes::from_list(&outlook.prizes);
            let prospects = Prospects::new(&prizes, outlook.players_left, outlook.chips);
            self.prospects = Some(Arc::new((outlook.clone(), prospects)));
        }
    }

    fn choose(&self, id: PlayerId, bot: Bot, turn: Turn, step: &mut Step<'_, Event>) -> Action {
        let player = Player {
            strategy: Strategy::Level(bot.level),
            temper: self.table.settings().roster.persona(bot.style).temper,
        };
        let choice = self.consider(id, turn, |situation, players| match bot.style {
            BotStyle::Team => player.collude(situation, &self.team(players), step.rng),
            _ => match &self.prospects {
                Some(known) => player.decide_in_tournament(situation, &known.1, step.rng),
                None => player.decide(situation, step.rng),
            },
        });
        // Whatever went wrong, the table must not wait.
        choice
            .filter(|&action| turn.legal.allows(action))
            .unwrap_or(turn.legal.check_or_fold())
    }

    /// Learns from the hand, if it ended among these events.
    fn study<T>(&mut self, events: &[(T, Event)]) {
        if (self.table.seats().bots() > 0 || self.table.settings().allow_hints)
            && events
                .iter()
                .any(|(_, event)| matches!(event, Event::Game(HandEvent::HandEnded(..))))
            && let Some(history) = self.table.rules().public_hand()
            && let Some(story) = Story::of(&history)
        {
            for (position, dealt) in self.table.rules().dealt_in().iter().enumerate() {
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
            fast_forward(self, time, step);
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
            self.update_prospects();
            let action = Move::Plain(self.choose(id, bot, turn, step));
            let command = Command::Seated(
                id,
                Request::Play(Play::Act {
                    turn: turn.id,
                    action,
                }),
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
