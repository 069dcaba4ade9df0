//! What each player could still complete, kept up to date move by move.
//!
//! A line is any stretch of cells of winning length. It is open to a player while nobody else has
//! a mark in it, and is worth more the fewer marks it lacks. Players here count in turn order from
//! the one who is thinking, who is 0.

use croupier_game::turns::Order;

use crate::Board;
use crate::shape::DIRECTIONS;

/// An open line's worth by how many marks it lacks. One that lacks more is worth the last.
const WORTH: [i32; 6] = [0, 4_000, 400, 40, 6, 1];
/// Stands for several owners, or for a player who is out.
const BLOCKED: u8 = u8::MAX;

#[derive(Clone, Copy, Default)]
struct Line {
    marks: u8,
    /// Whose they are, if there are any.
    owner: u8,
}

/// Totals over one player's open lines that hold a mark, through one cell or on the whole board.
#[derive(Clone, Copy, Default)]
pub struct Prospects {
    pub worth: i32,
    /// Lines that lack one mark.
    pub lacking_one: i16,
    /// Lines that lack two.
    pub lacking_two: i16,
}

impl Prospects {
    fn of(lacking: u8) -> Self {
        Self {
            worth: WORTH[usize::from(lacking).min(WORTH.len() - 1)],
            lacking_one: (lacking == 1).into(),
            lacking_two: (lacking == 2).into(),
        }
    }

    fn add(&mut self, other: Self, sign: i16) {
        self.worth += other.worth * i32::from(sign);
        self.lacking_one += other.lacking_one * sign;
        self.lacking_two += other.lacking_two * sign;
    }
}

pub struct Lines {
    length: u8,
    /// The cells of each line, `length` at a time.
    cells: Vec<u16>,
    lines: Vec<Line>,
    /// The lines through each cell.
    through: Vec<Vec<u16>>,
    /// Lines as they were before each mark, for taking it back.
    undo: Vec<Line>,
    pub is_empty: Vec<bool>,
    /// By player, then by cell.
    pub at: Vec<Vec<Prospects>>,
    /// By player.
    pub total: Vec<Prospects>,
}

impl Lines {
    pub fn new(board: &Board, order: &Order) -> Self {
        let (shape, players) = (board.shape(), order.upcoming().count());
        let mut lines = Self {
            length: shape.in_a_row(),
            cells: Vec::new(),
            lines: Vec::new(),
            through: vec![Vec::new(); shape.area()],
            undo: Vec::new(),
            is_empty: vec![true; shape.area()],
            at: vec![vec![Prospects::default(); shape.area()]; players],
            total: vec![Prospects::default(); players],
        };
        for (start, direction) in shape.cells().flat_map(|cell| DIRECTIONS.map(|d| (cell, d))) {
            let steps = 0..i32::from(shape.in_a_row());
            let cells = steps.map(|steps| shape.index(start.moved(direction, steps)));
            if let Some(cells) = cells.collect::<Option<Vec<_>>>() {
                for cell in cells {
                    lines.through[cell].push(lines.lines.len() as u16);
                    lines.cells.push(cell as u16);
                }
                lines.lines.push(Line::default());
            }
        }
        for (index, cell) in shape.cells().enumerate() {
            if let Some(seat) = board.owner(cell) {
                let player = order.upcoming().position(|each| each == seat);
                lines.mark(index, player.unwrap_or(BLOCKED.into()));
            }
        }
        lines
    }

    pub fn players(&self) -> usize {
        self.total.len()
    }

    pub fn empty_cells(&self) -> impl Iterator<Item = usize> {
        (0..self.is_empty.len()).filter(|cell| self.is_empty[*cell])
    }

    /// The lines through a cell that nobody has marked.
    pub fn untouched(&self, cell: usize) -> i32 {
        let lines = self.through[cell].iter();
        (lines.filter(|line| self.lines[usize::from(**line)].marks == 0)).count() as i32
    }

    pub fn mark(&mut self, cell: usize, player: usize) {
        self.is_empty[cell] = false;
        for nth in 0..self.through[cell].len() {
            let index = usize::from(self.through[cell][nth]);
            let line = self.lines[index];
            let is_open = line.marks == 0 || usize::from(line.owner) == player;
            let owner = if is_open { player as u8 } else { BLOCKED };
            let marks = line.marks + 1;
            self.undo.push(line);
            self.replace(index, Line { marks, owner });
        }
    }

    /// Takes back the last mark, which must be on `cell`.
    pub fn unmark(&mut self, cell: usize) {
        self.is_empty[cell] = true;
        for nth in (0..self.through[cell].len()).rev() {
            if let Some(line) = self.undo.pop() {
                self.replace(self.through[cell][nth].into(), line);
            }
        }
    }

    fn replace(&mut self, index: usize, new: Line) {
        let old = std::mem::replace(&mut self.lines[index], new);
        let (mut change, mut owner) = (Prospects::default(), None);
        // If the line is open both before and after, it is to the same player.
        for (line, sign) in [(old, -1), (new, 1)] {
            if line.marks > 0 && line.owner != BLOCKED {
                change.add(Prospects::of(self.length - line.marks), sign);
                owner = Some(usize::from(line.owner));
            }
        }
        if let Some(owner) = owner {
            let (length, at) = (usize::from(self.length), &mut self.at[owner]);
            self.total[owner].add(change, 1);
            for cell in &self.cells[index * length..][..length] {
                at[usize::from(*cell)].add(change, 1);
            }
        }
    }

    /// The cells where `player` would win.
    pub fn wins(&self, player: usize) -> impl Iterator<Item = usize> {
        let any = self.total[player].lacking_one > 0;
        let cells = self.at[player].iter().enumerate();
        (cells.take(if any { usize::MAX } else { 0 }))
            .filter(|(cell, at)| at.lacking_one > 0 && self.is_empty[*cell])
            .map(|(cell, _)| cell)
    }

    /// A cell where `player` would threaten to win in two places, as from an open three in gomoku.
    pub fn fork(&self, player: usize) -> Option<usize> {
        if self.total[player].lacking_two < 2 {
            return None;
        }
        let length = usize::from(self.length);
        let forks = |cell: usize| {
            let lines = self.through[cell].iter().map(|line| usize::from(*line));
            let mut threats = lines
                .filter(|line| {
                    let Line { marks, owner } = self.lines[*line];
                    usize::from(owner) == player && marks > 0 && marks + 2 == self.length
                })
                .flat_map(|line| &self.cells[line * length..][..length])
                .map(|other| usize::from(*other))
                .filter(|other| *other != cell && self.is_empty[*other]);
            let first = threats.next();
            threats.any(|other| Some(other) != first)
        };
        let mut cells = self.at[player].iter().enumerate();
        cells.position(|(cell, at)| at.lacking_two > 1 && self.is_empty[cell] && forks(cell))
    }
}
