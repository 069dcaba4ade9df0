//! Exact equity: every board, and on each board every deal.
//!
//! Work is estimated in units of about a nanosecond on a current core. It is never timed, so the
//! same question gets the same method on every machine.

use super::boards::{Board, Boards};
use super::nested::Nested;
use super::spot::Spot;
use super::sweep::Sweep;
use super::tally::Tally;

/// The work in one step.
const STEP_COST: f64 = 4e6;
/// A step cannot stop within a board, so this bounds how long one can take.
const MAX_BOARD_COST: f64 = 2e8;

enum Counter {
    Nested(Nested),
    Sweep(Sweep),
}

pub(super) struct Enumeration {
    boards: Boards,
    waiting: Vec<Board>,
    counted: u64,
    counter: Counter,
    board_cost: f64,
    pub tally: Tally,
}

impl Enumeration {
    pub fn new(spot: &Spot) -> Self {
        let nested = Nested::new(spot);
        let (board_cost, counter) = match Sweep::new(spot) {
            Some(sweep) if sweep.cost() < nested.cost() => (sweep.cost(), Counter::Sweep(sweep)),
            _ => (nested.cost(), Counter::Nested(nested)),
        };
        Self {
            boards: Boards::new(spot),
            waiting: Vec::new(),
            counted: 0,
            counter,
            board_cost,
            tally: Tally::new(spot.players.len()),
        }
    }

    /// The work as a multiple of what is allowed, given a limit for the whole.
    pub fn load(&self, limit: f64) -> f64 {
        (self.boards.estimate() * self.board_cost / limit).max(self.board_cost / MAX_BOARD_COST)
    }

    pub fn is_done(&self) -> bool {
        self.counted == self.boards.total
    }

    pub fn progress(&self) -> f64 {
        self.counted as f64 / self.boards.total as f64
    }

    pub fn step(&mut self) {
        for _ in 0..=(STEP_COST / self.board_cost) as usize {
            if self.waiting.is_empty()
                && self.boards.next_group(&mut self.waiting)
                && let (Counter::Sweep(sweep), Some(&board)) =
                    (&mut self.counter, self.waiting.first())
            {
                sweep.order_for(board);
            }
            let Some(board) = self.waiting.pop() else {
                return;
            };
            match &mut self.counter {
                Counter::Nested(nested) => nested.count(board, &mut self.tally),
                Counter::Sweep(sweep) => sweep.count(board, &mut self.tally),
            }
            self.counted += u64::from(board.copies);
        }
    }
}
