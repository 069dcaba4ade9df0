//! One bout: a countdown, and then pauses and squares in turn.

use std::time::Duration;

use croupier_game::matches::{Contest, Ending, Seat};
use croupier_game::{Step, Timestamp};
use rand::RngExt;
use serde::{Deserialize, Serialize};

use crate::Settings;

/// After this many squares that nobody hit, the bout is stopped.
pub const MAX_UNHIT_IN_A_ROW: u32 = 20;

/// A target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Square {
    /// Random, so that no hit can be sent before the square has been seen.
    pub id: u64,
    /// From 0.
    pub row: u8,
    /// From 0.
    pub column: u8,
    /// Red, green and blue.
    pub color: [u8; 3],
    /// When it goes if nobody hits it.
    pub expires_at: Timestamp,
}

/// The count before a bout.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Countdown {
    /// The number to show, rounded up.
    pub seconds_left: u64,
    /// When it reaches 0.
    pub ends_at: Timestamp,
}

/// A player's claim to a square.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hit {
    /// The [`Square::id`].
    pub square: u64,
    /// Where they hit.
    pub row: i32,
    /// Where they hit.
    pub column: i32,
}

/// Why a hit scores nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Miss {
    /// It is late, repeated or guessed.
    #[error("that square is not on the board")]
    SquareGone,
    /// The square is elsewhere.
    #[error("the square is not in that cell")]
    WrongCell,
}

/// Something that happened in a bout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// The count has come to a new number. It ends with 0.
    CountedDown(Countdown),
    /// A square appeared.
    Shown(Square),
    /// Someone scored, and the square is gone.
    Hit {
        /// The square's id.
        square: u64,
        /// Who.
        seat: usize,
        /// Their score now.
        score: u32,
    },
    /// The square with this id went unhit.
    Expired(u64),
}

/// What everyone sees. It leaves out when the next square will come.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct View {
    /// By seat.
    pub scores: Vec<u32>,
    /// The count, while there is one.
    pub countdown: Option<Countdown>,
    /// The square, while there is one.
    pub square: Option<Square>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Stage {
    Stopped,
    Counting(Countdown),
    PausedUntil(Timestamp),
    Showing(Square),
}

/// Bouts of the duel.
#[derive(Clone, Serialize, Deserialize)]
pub struct Duel {
    settings: Settings,
    scores: Vec<u32>,
    stage: Stage,
    unhit: u32,
}

impl Duel {
    /// A duel that has not started.
    pub fn new(settings: Settings, players: usize) -> Self {
        Self {
            settings,
            scores: vec![0; players],
            stage: Stage::Stopped,
            unhit: 0,
        }
    }

    fn count(&mut self, ends_at: Timestamp, step: &mut Step<'_, Event>) {
        let countdown = Countdown {
            seconds_left: (ends_at.since(step.now).as_millis() as u64).div_ceil(1000),
            ends_at,
        };
        step.announce(Event::CountedDown(countdown));
        self.stage = Stage::Counting(countdown);
        if countdown.seconds_left == 0 {
            self.pause(step);
        }
    }

    fn pause(&mut self, step: &mut Step<'_, Event>) {
        let spread = (self.settings.max_pause).saturating_sub(self.settings.min_pause);
        let pause = self.settings.min_pause + spread.mul_f64(step.rng.random());
        self.stage = Stage::PausedUntil(step.now + pause);
    }

    fn show(&mut self, step: &mut Step<'_, Event>) {
        let square = Square {
            id: step.rng.random(),
            row: step.rng.random_range(0..self.settings.height.get()),
            column: step.rng.random_range(0..self.settings.width.get()),
            color: step.rng.random(),
            expires_at: step.now + self.settings.square_lifetime,
        };
        self.stage = Stage::Showing(square);
        step.announce(Event::Shown(square));
    }
}

impl Contest for Duel {
    type Action = Hit;
    type Refusal = Miss;
    type Event = Event;
    type View = View;

    const REAL_TIME: bool = true;

    fn start(&mut self, seats: &[Seat], _first: usize, step: &mut Step<'_, Event>) {
        *self = Self::new(self.settings, seats.len());
        self.count(step.now + self.settings.countdown, step);
    }

    fn act(&mut self, seat: usize, hit: Hit, step: &mut Step<'_, Event>) -> Result<(), Miss> {
        let square = match self.stage {
            Stage::Showing(square) if square.id == hit.square && step.now < square.expires_at => {
                square
            }
            _ => return Err(Miss::SquareGone),
        };
        if (hit.row, hit.column) != (square.row.into(), square.column.into()) {
            return Err(Miss::WrongCell);
        }
        self.scores[seat] += 1;
        self.unhit = 0;
        step.announce(Event::Hit {
            square: square.id,
            seat,
            score: self.scores[seat],
        });
        self.pause(step);
        Ok(())
    }

    fn stop(&mut self) {
        self.stage = Stage::Stopped;
    }

    fn ending(&self) -> Option<Ending> {
        let target = self.settings.target_score.get();
        let winner = self.scores.iter().position(|score| *score >= target);
        (winner.map(Ending::Win)).or((self.unhit >= MAX_UNHIT_IN_A_ROW).then_some(Ending::Idle))
    }

    fn next_wake(&self) -> Option<Timestamp> {
        match self.stage {
            Stage::Stopped => None,
            Stage::Counting(count) => {
                Some(count.ends_at - Duration::from_secs(count.seconds_left - 1))
            }
            Stage::PausedUntil(at) => Some(at),
            Stage::Showing(square) => Some(square.expires_at),
        }
    }

    fn wake(&mut self, step: &mut Step<'_, Event>) -> Option<usize> {
        match self.stage {
            _ if self.next_wake()? > step.now => {}
            Stage::Stopped => {}
            Stage::Counting(count) => self.count(count.ends_at, step),
            Stage::PausedUntil(_) => self.show(step),
            Stage::Showing(square) => {
                self.unhit += 1;
                step.announce(Event::Expired(square.id));
                self.pause(step);
            }
        }
        None
    }

    /// Counts down afresh, so that the first player to reconnect gains nothing.
    fn resume(&mut self, step: &mut Step<'_, Event>) {
        match self.stage {
            Stage::Stopped => return,
            Stage::Showing(square) => step.announce(Event::Expired(square.id)),
            Stage::Counting(_) | Stage::PausedUntil(_) => {}
        }
        self.count(step.now + self.settings.countdown, step);
    }

    fn view(&self) -> View {
        let (countdown, square) = match self.stage {
            Stage::Counting(countdown) => (Some(countdown), None),
            Stage::Showing(square) => (None, Some(square)),
            Stage::Stopped | Stage::PausedUntil(_) => (None, None),
        };
        View {
            scores: self.scores.clone(),
            countdown,
            square,
        }
    }
}
