//! Any [`Rules`] as a contest: numbered turns, a clock, and pauses for the computer.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Level, MoveError, Order, Rules, Turns};
use crate::matches::{Contest, Ending, Match, Phase, Refusal, Seat};
use crate::{ClockState, PlayerId, Step, Timestamp, TurnClock};

/// How fast a game moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pace {
    /// A person's time for a move. It runs only if another person is in the match, so that a game
    /// against the computer can be left and come back to.
    pub turn_timeout: Option<Duration>,
    /// How long the computer appears to think.
    pub computer_delay: Duration,
}

/// One player's turn to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Turn {
    /// Never used again in this match.
    pub id: u32,
    /// Who is to move.
    pub seat: usize,
    /// See [`Order::round`].
    pub round: u32,
    /// When it began.
    pub since: Timestamp,
    /// When the player forfeits, if there is a clock.
    pub deadline: Option<Timestamp>,
}

/// A move, and the turn that it answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Play<M> {
    /// The [`Turn::id`].
    pub turn: u32,
    /// The move.
    pub chosen: M,
}

/// Something that happened in a turn-based bout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TurnEvent<M> {
    /// A turn began, or its clock was restarted.
    Turn(Turn),
    /// This seat made this move.
    Moved(usize, M),
}

/// Why a move was turned down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TurnRefusal<I> {
    /// It names another turn than the current one.
    #[error("that turn is not the current one")]
    TurnPassed,
    /// It is this other seat's turn.
    #[error("it is not your turn")]
    NotYourTurn(usize),
    /// The rules do not allow it.
    #[error("{0}")]
    Illegal(I),
}

/// What everyone sees of a turn-based bout.
#[derive(Clone, Debug)]
pub struct TurnView<R> {
    /// The position.
    pub position: R,
    /// Whose move it is, while the bout is on.
    pub turn: Option<Turn>,
}

/// Bouts of a turn-based game, each from the same opening position.
#[derive(Clone, Serialize, Deserialize)]
pub struct TurnBased<R> {
    opening: R,
    pace: Pace,
    turns: Turns<R>,
    turn: Option<Turn>,
    turns_begun: u32,
    /// The seats that play against the clock.
    timed: Vec<usize>,
}

impl<R: Rules> TurnBased<R> {
    /// A contest that has not started.
    pub fn new(opening: R, pace: Pace) -> Self {
        Self {
            turns: Turns::new(opening.clone(), Order::new(1, 0)),
            opening,
            pace,
            turn: None,
            turns_begun: 0,
            timed: Vec::new(),
        }
    }

    /// The current or last bout.
    pub fn turns(&self) -> &Turns<R> {
        &self.turns
    }

    fn begin_turn(&mut self, step: &mut Step<'_, TurnEvent<R::Move>>) {
        self.turns_begun += 1;
        self.start_clock(step);
    }

    fn start_clock(&mut self, step: &mut Step<'_, TurnEvent<R::Move>>) {
        let seat = self.turns.order.current();
        let timeout = (self.pace.turn_timeout).filter(|_| self.timed.contains(&seat));
        let turn = Turn {
            id: self.turns_begun,
            seat,
            round: self.turns.order.round(),
            since: step.now,
            deadline: timeout.map(|timeout| step.now + timeout),
        };
        self.turn = Some(turn);
        step.announce(TurnEvent::Turn(turn));
    }
}

impl<R: Rules> Contest for TurnBased<R> {
    type Action = Play<R::Move>;
    type Refusal = TurnRefusal<R::Illegal>;
    type Event = TurnEvent<R::Move>;
    type View = TurnView<R>;

    const REAL_TIME: bool = false;

    fn start(&mut self, seats: &[Seat], first: usize, step: &mut Step<'_, Self::Event>) {
        let people = seats.iter().filter(|seat| seat.computer.is_none());
        self.timed = people.map(|seat| seat.index).collect();
        if self.timed.len() < 2 {
            self.timed.clear();
        }
        self.turns = Turns::new(self.opening.clone(), Order::new(seats.len(), first));
        self.begin_turn(step);
    }

    fn act(
        &mut self,
        seat: usize,
        play: Self::Action,
        step: &mut Step<'_, Self::Event>,
    ) -> Result<(), Self::Refusal> {
        let turn = self.turn.filter(|turn| turn.id == play.turn);
        let turn = turn.ok_or(TurnRefusal::TurnPassed)?;
        if turn.seat != seat {
            return Err(TurnRefusal::NotYourTurn(turn.seat));
        }
        (self.turns.play(play.chosen.clone())).map_err(|error| match error {
            MoveError::Ended => TurnRefusal::TurnPassed,
            MoveError::Illegal(why) => TurnRefusal::Illegal(why),
        })?;
        step.announce(TurnEvent::Moved(seat, play.chosen));
        if self.turns.ending.is_none() {
            self.begin_turn(step);
        }
        Ok(())
    }

    fn withdraw(&mut self, seat: usize, step: &mut Step<'_, Self::Event>) {
        let had_turn = self.turns.order.current() == seat;
        self.turns.order.remove(seat);
        if had_turn {
            self.begin_turn(step);
        }
    }

    fn stop(&mut self) {
        self.turn = None;
    }

    fn ending(&self) -> Option<Ending> {
        self.turns.ending
    }

    fn next_wake(&self) -> Option<Timestamp> {
        self.turn?.deadline
    }

    fn wake(&mut self, step: &mut Step<'_, Self::Event>) -> Option<usize> {
        let turn = self.turn?;
        let timeout = turn.deadline?.since(turn.since);
        match TurnClock::start(turn.since, timeout, Duration::ZERO).check(step) {
            ClockState::Running => None,
            ClockState::Restarted(_) => {
                self.start_clock(step);
                None
            }
            ClockState::Expired => Some(turn.seat),
        }
    }

    fn resume(&mut self, step: &mut Step<'_, Self::Event>) {
        if self.next_wake().is_some() {
            self.start_clock(step);
        }
    }

    fn view(&self) -> TurnView<R> {
        TurnView {
            position: self.turns.position.clone(),
            turn: self.turn,
        }
    }
}

impl<R: Rules> Match<TurnBased<R>> {
    /// The computer that is to move, and when it should.
    ///
    /// Thinking can be slow, so the match does none. Its host asks [`Turns::suggest`], and sends
    /// the move as the command that a person would.
    pub fn computer_turn(&self) -> Option<(PlayerId, Level, Turn, Timestamp)> {
        let turn = self.contest().turn?;
        let seat = self.party().seats().find(|seat| seat.index == turn.seat)?;
        let due = turn.since + self.contest().pace.computer_delay;
        Some((seat.player, seat.computer?, turn, due))
    }

    /// The turn that `player` has now, or why they have none.
    pub fn turn_of(&self, player: PlayerId) -> Result<Turn, Refusal<TurnRefusal<R::Illegal>>> {
        if self.party().phase() == Phase::Closed {
            return Err(Refusal::Closed);
        }
        let seat = self.seated(player)?;
        match self.contest().turn {
            Some(turn) if turn.seat == seat => Ok(turn),
            Some(turn) => Err(Refusal::Contest(TurnRefusal::NotYourTurn(turn.seat))),
            None => Err(Refusal::NotPlaying),
        }
    }
}
