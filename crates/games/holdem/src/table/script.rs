//! Hands and time that a sandbox has arranged.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::time::Duration;

use croupier_cards::Card;
use croupier_fair::{board_index, hole_indices};
use croupier_game::{Chips, Game, Timestamp};
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use super::rotation::{Candidate, Lineup, Rotation};
use super::{Dealt, Event, Move, Refusal, SeatNumber, Step, Table};
use crate::hand::{Action, History, Input, Setup};

/// Bounds one fast-forward of a table that is set never to pause.
const MAX_WAKES: usize = 2_000;

/// What is to happen in a table's next hand.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Script {
    cards: StackedCards,
    moves: BTreeMap<SeatNumber, VecDeque<Move>>,
    /// The seats that show even a losing hand, and those that muck even a winning one.
    shows: BTreeSet<SeatNumber>,
    mucks: BTreeSet<SeatNumber>,
    /// Replaces the table's own blinds, for seats numbered by position.
    setup: Option<Setup>,
}

/// Cards that are all different. Those left out are random.
#[derive(Clone, Default, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct StackedCards {
    pub holes: BTreeMap<SeatNumber, Vec<Card>>,
    pub board: Vec<Card>,
}

/// What a sandbox asks of a table's next hand.
#[derive(Clone)]
pub enum Direction {
    /// Deal these cards.
    Stack(StackedCards),
    /// Have this bot do this.
    Bot(SeatNumber, Vec<Move>),
    /// Play this hand, seating a bot in each of its positions that is empty. People's moves are
    /// made for them unless `manual`.
    Replay {
        /// A hand that is legal.
        history: Box<History>,
        /// Whether people make their own moves.
        manual: bool,
    },
}

fn seat_at(position: usize) -> SeatNumber {
    SeatNumber(position as u8 + 1)
}

impl Script {
    fn of(history: &History) -> Self {
        let mut script = Self {
            setup: Some(history.setup.clone()),
            ..Self::default()
        };
        for input in &history.inputs {
            match *input {
                Input::Hole { position, cards } | Input::Show { position, cards } => {
                    let held = script.cards.holes.entry(seat_at(position)).or_default();
                    let named = cards.both().map_or_else(|| cards.known().into(), Vec::from);
                    if named.len() > held.len() {
                        *held = named;
                    }
                    if matches!(input, Input::Show { .. }) {
                        script.shows.insert(seat_at(position));
                    }
                }
                Input::Board { ref cards } => script.cards.board.extend(cards),
                Input::Act { position, action } => {
                    let moves = script.moves.entry(seat_at(position)).or_default();
                    moves.push_back(Move::Plain(action));
                }
                Input::Muck { position } => script.mucks.extend([seat_at(position)]),
            }
        }
        script
    }

    /// Whether the hand should wait for someone to see it.
    pub fn needs_audience(&self) -> bool {
        self.setup.is_some()
    }

    /// The recorded hand's blinds and order, if those who are ready still fit it.
    pub fn line_up(&self, ready: &[(Candidate, Chips)]) -> Option<(Lineup, Setup)> {
        let setup = self.setup.clone()?;
        let cast = setup
            .entrants
            .iter()
            .enumerate()
            .map(|(position, entrant)| (seat_at(position), entrant.stack));
        cast.eq(ready
            .iter()
            .map(|(candidate, stack)| (candidate.seat, *stack)))
            .then_some(())?;
        let button = seat_at(ready.len() - 1);
        let (small, big) = if ready.len() == 2 {
            (button, seat_at(0))
        } else {
            (seat_at(0), seat_at(1))
        };
        let lineup = Lineup {
            rotation: Rotation { button, small, big },
            players: ready.iter().map(|(candidate, _)| *candidate).collect(),
        };
        Some((lineup, setup))
    }

    /// Every card of the hand, by deal index.
    pub fn deck(&self, players: &[Dealt], step: &mut Step<'_>) -> Vec<Card> {
        let mut deck = vec![None; board_index(players.len(), 5)];
        let holes = players.iter().enumerate().flat_map(|(position, dealt)| {
            let cards = self.cards.holes.get(&dealt.seat).into_iter().flatten();
            hole_indices(position).into_iter().zip(cards)
        });
        let board = (0..5)
            .map(|nth| board_index(players.len(), nth))
            .zip(&self.cards.board);
        holes
            .chain(board)
            .for_each(|(index, card)| deck[index] = Some(*card));
        let mut rest: Vec<_> = Card::ALL
            .into_iter()
            .filter(|card| !deck.contains(&Some(*card)))
            .collect();
        rest.shuffle(step.rng);
        deck.into_iter()
            .filter_map(|card| card.or_else(|| rest.pop()))
            .collect()
    }

    /// Whether a seat mucks at the showdown, if that has been decided.
    pub fn mucks(&self, seat: SeatNumber) -> Option<bool> {
        (self.mucks.contains(&seat) || self.shows.contains(&seat))
            .then(|| self.mucks.contains(&seat))
    }

    /// Crosses off a seat's next move, whoever made it.
    pub fn take_move(&mut self, seat: SeatNumber) {
        self.moves.get_mut(&seat).and_then(VecDeque::pop_front);
    }
}

impl Table {
    pub(super) fn direct(
        &mut self,
        direction: Direction,
        step: &mut Step<'_>,
    ) -> Result<(), Refusal> {
        match direction {
            Direction::Stack(cards) => self.next_script.get_or_insert_default().cards = cards,
            Direction::Bot(number, moves) => {
                let bot = self.seats.get(&number).filter(|seat| seat.player.is_bot());
                bot.ok_or(Refusal::NotABot(number))?;
                self.next_script
                    .get_or_insert_default()
                    .moves
                    .insert(number, moves.into());
            }
            Direction::Replay { history, manual } => {
                let mut script = Script::of(&history);
                script
                    .moves
                    .retain(|seat, _| !(manual && self.seats.contains_key(seat)));
                for (position, entrant) in history.setup.entrants.iter().enumerate() {
                    if !self.seats.contains_key(&seat_at(position)) {
                        self.seat_bot(seat_at(position), None, None, step);
                        self.edit_seat(seat_at(position), step, |seat| seat.stack = entrant.stack);
                    }
                }
                self.next_script = Some(script.into());
            }
        }
        Ok(())
    }

    /// The move that the script has for the open turn, and when it is made.
    pub fn scripted_move(&self) -> Option<(Move, Timestamp)> {
        let deal = self.deal.as_ref()?;
        let (script, turn) = (deal.script.as_ref()?, deal.turn?);
        let action = match *script.moves.get(&turn.seat)?.front()? {
            Move::Plain(Action::Call) => Move::Plain(turn.legal.check_or_call()),
            other => other,
        };
        Some((
            action,
            turn.deadline
                .min(turn.started_at + self.settings.pacing.bot_delay),
        ))
    }

    pub(super) fn follow_script(&mut self, step: &mut Step<'_>) {
        if let Some((action, _)) = self.scripted_move().filter(|(_, at)| *at <= step.now)
            && let Some((_, turn)) = self.turn()
            && self.act(turn.seat, turn.id, action, step).is_err()
            && let Some(script) = self.deal.as_mut().and_then(|deal| deal.script.as_mut())
        {
            script.moves.remove(&turn.seat);
        }
    }

    /// Moves every clock's start into the past, but for the leases of open streams.
    fn rewind(&mut self, by: Duration) {
        let mut times = vec![self.pause_until.as_mut(), self.empty_since.as_mut()];
        if let Some(deal) = &mut self.deal {
            times.push(deal.resume_at.as_mut());
            if let Some(turn) = &mut deal.turn {
                turn.rewind(by);
            }
        }
        for seat in self.seats.values_mut() {
            times.push(seat.rest.as_mut().map(|(_, since)| since));
            times.extend([
                seat.presence.lost_at.as_mut(),
                Some(&mut seat.chat_rested_at),
            ]);
        }
        times
            .into_iter()
            .flatten()
            .for_each(|time| *time = *time - by);
    }
}

/// Wakes a game as if `time` were passing. `table` finds the table in it.
pub fn fast_forward<G: Game<Event = Event>>(
    game: &mut G,
    table: fn(&mut G) -> &mut Table,
    mut time: Duration,
    step: &mut Step<'_>,
) {
    for _ in 0..MAX_WAKES {
        let Some(wait) = game
            .next_wake()
            .map(|at| at.since(step.now))
            .filter(|wait| *wait <= time)
        else {
            table(game).rewind(time);
            break;
        };
        time -= wait;
        table(game).rewind(wait);
        game.wake(step);
    }
    if let Some((_, turn)) = table(game).turn() {
        step.announce(Event::TurnStarted(turn));
    }
}
