//! Balances over time, as a cloud of players in characters.

use std::io::{self, Write};

use crate::terminal::grouped;

/// How often balances are noted, after the start. Each time is a column of the plot.
pub const CHECKPOINTS: u64 = 60;
const COLUMNS: usize = 61;
/// The shade of a cell that holds at least this share of the players, in percent.
const SHADES: [(usize, char); 4] = [(25, '▓'), (10, '▒'), (2, '░'), (0, '·')];
const EXPECTED: char = '●';
const START: char = '┄';

/// Every player's balance after some number of spins, lowest first.
pub struct Checkpoint {
    pub spins: u64,
    pub balances: Vec<i64>,
    pub expected: f64,
}

impl Checkpoint {
    pub fn new(spins: u64, mut balances: Vec<i64>, expected: f64) -> Self {
        balances.sort_unstable();
        Self {
            spins,
            balances,
            expected,
        }
    }

    pub fn percentile(&self, percent: usize) -> i64 {
        self.balances[(self.balances.len() - 1) * percent / 100]
    }

    pub fn mean(&self) -> f64 {
        self.balances
            .iter()
            .map(|&balance| balance as f64)
            .sum::<f64>()
            / self.balances.len() as f64
    }

    pub fn above(&self, chips: i64) -> usize {
        self.balances.len() - self.balances.partition_point(|&balance| balance <= chips)
    }
}

/// Draws checkpoints, of which the first is the start.
pub fn draw(history: &[Checkpoint], rows: usize, out: &mut impl Write) -> io::Result<()> {
    let (first, last) = (&history[0], &history[history.len() - 1]);
    let extremes = || {
        history.iter().flat_map(|at| {
            [
                at.balances[0] as f64,
                at.balances[at.balances.len() - 1] as f64,
                at.expected,
            ]
        })
    };
    let top = extremes().fold(f64::MIN, f64::max);
    let step = ((top - extremes().fold(f64::MAX, f64::min)) / (rows - 1) as f64).max(1.0);
    let row_of = |chips: f64| (((top - chips) / step).round() as usize).min(rows - 1);

    let mut grid = vec![[' '; COLUMNS]; rows];
    grid[row_of(first.expected)] = [START; COLUMNS];
    for (column, at) in
        (0..COLUMNS).map(|column| (column, &history[column * history.len() / COLUMNS]))
    {
        for cell in at
            .balances
            .chunk_by(|&a, &b| row_of(a as f64) == row_of(b as f64))
        {
            let shade = SHADES
                .iter()
                .find(|(percent, _)| cell.len() * 100 >= percent * at.balances.len());
            grid[row_of(cell[0] as f64)][column] = shade.map_or(' ', |(_, shade)| *shade);
        }
        grid[row_of(at.expected)][column] = EXPECTED;
    }

    let labels: Vec<_> = (0..rows)
        .map(|row| match row {
            _ if row == row_of(first.expected) => grouped(first.balances[0]),
            _ if row % 5 == 0 => grouped((top - step * row as f64).round() as i64),
            _ => String::new(),
        })
        .collect();
    let width = labels.iter().map(String::len).max().unwrap_or(0);
    for (label, cells) in labels.iter().zip(grid) {
        writeln!(
            out,
            "{label:>width$} │{}",
            String::from_iter(cells).trim_end()
        )?;
    }
    let (margin, end) = (" ".repeat(width), format!("{} spins", grouped(last.spins)));
    writeln!(
        out,
        "{margin} └{}\n{margin}  0{end:>rest$}",
        "─".repeat(COLUMNS),
        rest = COLUMNS - 1
    )?;
    writeln!(
        out,
        "{margin}  ·░▒▓ few to many players   {EXPECTED} what the odds say   {START} the start"
    )
}
