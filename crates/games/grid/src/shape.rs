//! A board's size, and places on it.

use serde::{Deserialize, Serialize};

/// The most rows or columns.
pub const MAX_SIDE: u8 = 25;

/// Across, down and the two diagonals, as steps of row and column.
pub(crate) const DIRECTIONS: [(i32, i32); 4] = [(0, 1), (1, 0), (1, 1), (1, -1)];

/// A place, which may be off the board. Both parts count from 0, at the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    /// Down.
    pub row: i32,
    /// Across.
    pub column: i32,
}

impl Cell {
    #[inline]
    pub(crate) fn moved(self, (down, across): (i32, i32), steps: i32) -> Self {
        Self {
            row: self.row + down * steps,
            column: self.column + across * steps,
        }
    }
}

/// The size of a board, and the length of a line that wins on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shape {
    width: u8,
    height: u8,
    in_a_row: u8,
}

/// A number that makes no game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{setting} must be from {min} to {max}, not {found}")]
pub struct InvalidShape {
    setting: &'static str,
    min: u8,
    max: u8,
    found: i64,
}

impl Shape {
    /// Three in a row on 3×3.
    pub const TIC_TAC_TOE: Self = Self {
        width: 3,
        height: 3,
        in_a_row: 3,
    };
    /// Five in a row on 15×15.
    pub const GOMOKU: Self = Self {
        width: 15,
        height: 15,
        in_a_row: 5,
    };

    /// A board on which a line of `in_a_row` fits.
    pub fn new(width: i64, height: i64, in_a_row: i64) -> Result<Self, InvalidShape> {
        let check = |setting, found: i64, min, max| {
            let value = u8::try_from(found).ok();
            (value.filter(|value| (min..=max).contains(value))).ok_or(InvalidShape {
                setting,
                min,
                max,
                found,
            })
        };
        let width = check("width", width, 2, MAX_SIDE)?;
        let height = check("height", height, 1, MAX_SIDE)?;
        let in_a_row = check("in_a_row", in_a_row, 2, width.max(height))?;
        Ok(Self {
            width,
            height,
            in_a_row,
        })
    }

    /// Columns.
    pub fn width(self) -> u8 {
        self.width
    }

    /// Rows.
    pub fn height(self) -> u8 {
        self.height
    }

    /// This many marks in a line win, and so do more.
    pub fn in_a_row(self) -> u8 {
        self.in_a_row
    }

    /// Every cell, row by row.
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        (0..self.area()).map(move |index| self.cell(index))
    }

    #[inline]
    pub(crate) fn area(self) -> usize {
        usize::from(self.width) * usize::from(self.height)
    }

    #[inline]
    pub(crate) fn index(self, Cell { row, column }: Cell) -> Option<usize> {
        let width = i32::from(self.width);
        let is_on = (0..i32::from(self.height)).contains(&row) && (0..width).contains(&column);
        is_on.then(|| (row * width + column) as usize)
    }

    #[inline]
    pub(crate) fn cell(self, index: usize) -> Cell {
        Cell {
            row: index as i32 / i32::from(self.width),
            column: index as i32 % i32::from(self.width),
        }
    }
}
