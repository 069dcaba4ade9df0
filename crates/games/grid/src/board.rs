//! The marks on a board, and the rules for adding one.

use croupier_game::matches::Ending;
use croupier_game::turns::{Level, Order, Rules};
use rand::{Rng, RngExt};
use serde::{Deserialize, Serialize};

use crate::shape::DIRECTIONS;
use crate::{Cell, Shape, search};

/// The most players that a grid game is offered for.
pub const MAX_PLAYERS: usize = 8;

const EMPTY: u8 = 0;

/// Why a cell cannot be marked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Illegal {
    /// It is not on a board of this shape.
    #[error("rows are 0 to {} and columns 0 to {}", .0.height() - 1, .0.width() - 1)]
    OffTheBoard(Shape),
    /// It has a mark.
    #[error("that cell is taken")]
    Taken,
}

/// A position of a grid game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Board {
    shape: Shape,
    /// Row by row: a seat plus one, or [`EMPTY`].
    #[serde(with = "serde_bytes")]
    owners: Vec<u8>,
    /// Indices into `owners`, in the order played.
    moves: Vec<u16>,
    winner: Option<usize>,
}

impl Board {
    /// An empty board.
    pub fn new(shape: Shape) -> Self {
        Self {
            shape,
            owners: vec![EMPTY; shape.area()],
            moves: Vec::new(),
            winner: None,
        }
    }

    /// Its size.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The seat that has marked a cell.
    #[inline]
    pub fn owner(&self, cell: Cell) -> Option<usize> {
        usize::from(self.owners[self.shape.index(cell)?]).checked_sub(1)
    }

    /// Each move so far, with its seat.
    pub fn moves(&self) -> impl ExactSizeIterator<Item = (usize, Cell)> + DoubleEndedIterator {
        let moves = self.moves.iter().map(|index| usize::from(*index));
        moves.map(|index| (usize::from(self.owners[index] - 1), self.shape.cell(index)))
    }

    /// The marks that won, from one end to the other; empty if none have.
    pub fn winning_line(&self) -> Vec<Cell> {
        let last = self.moves().next_back();
        let line = last.and_then(|(seat, cell)| self.line_through(seat, cell));
        line.into_iter().flatten().collect()
    }

    /// The line of winning length that `seat` has through `cell`, if any.
    #[inline]
    fn line_through(&self, seat: usize, cell: Cell) -> Option<impl Iterator<Item = Cell> + use<>> {
        DIRECTIONS.into_iter().find_map(|direction| {
            let reach = |sign: i32| {
                let mut steps = 0;
                while self.owner(cell.moved(direction, sign * (steps + 1))) == Some(seat) {
                    steps += 1;
                }
                steps
            };
            let (back, ahead) = (reach(-1), reach(1));
            let line = (-back..=ahead).map(move |steps| cell.moved(direction, steps));
            (back + 1 + ahead >= self.shape.in_a_row().into()).then_some(line)
        })
    }

    /// Redraws until a cell is empty. Over a whole game that takes a few draws a move.
    #[inline]
    fn random_empty_cell(&self, rng: &mut (impl Rng + ?Sized)) -> usize {
        loop {
            let index = rng.random_range(0..self.owners.len() as u32) as usize;
            if self.owners[index] == EMPTY || self.moves.len() == self.owners.len() {
                return index;
            }
        }
    }
}

impl Rules for Board {
    type Move = Cell;
    type Illegal = Illegal;

    #[inline]
    fn play(&mut self, seat: usize, cell: Cell) -> Result<(), Illegal> {
        let index = (self.shape.index(cell)).ok_or(Illegal::OffTheBoard(self.shape))?;
        if self.owners[index] != EMPTY {
            return Err(Illegal::Taken);
        }
        self.owners[index] = seat as u8 + 1;
        self.moves.push(index as u16);
        if self.line_through(seat, cell).is_some() {
            self.winner = Some(seat);
        }
        Ok(())
    }

    #[inline]
    fn ending(&self) -> Option<Ending> {
        let is_full = self.moves.len() == self.owners.len();
        (self.winner.map(Ending::Win)).or(is_full.then_some(Ending::Draw))
    }

    #[inline]
    fn choose(&self, level: Level, order: &Order, rng: &mut (impl Rng + ?Sized)) -> Cell {
        let considered = match level {
            Level::Random => None,
            Level::Regular => search::regular(self, order, rng.next_u64()),
            Level::Expert => search::expert(self, order, rng.next_u64()),
        };
        (self.shape).cell(considered.unwrap_or_else(|| self.random_empty_cell(rng)))
    }
}
