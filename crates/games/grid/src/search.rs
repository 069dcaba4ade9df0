//! The computer's moves.
//!
//! The expert deepens an alpha-beta search until its budget of positions is spent, so that its
//! strength does not depend on the machine. With more than two players, it assumes that the others
//! all play against it. On a large board it favours each cell by a small random amount, so that a line
//! which beat it once does not beat it again.

use std::cmp::Reverse;
use std::hash::{DefaultHasher, Hash, Hasher};

use croupier_game::turns::Order;

use crate::Board;
use crate::lines::Lines;

/// The positions that the expert looks at for a move in gomoku. It gets fewer where each costs more.
const NODE_BUDGET: usize = 60_000;
const GOMOKU_NODE_COST: usize = node_cost(225, 2, 5);
/// How many of the most appealing cells are tried in a quiet position.
const WIDTH: usize = 10;
const ROOT_WIDTH: usize = 16;
/// How far past its depth the search follows threats.
const MAX_EXTENSION: i32 = 4;
/// Less the moves that it takes, so that a quick win and a slow loss are preferred.
const WIN: i32 = 1 << 28;
const DECIDED: i32 = WIN - 1_000;
/// The most that a cell is favoured by: about what two marks in a few open lines are worth.
const MAX_FAVOUR: u64 = 400;
/// With fewer empty cells the search sees so far that equal scores hide unequal chances.
const MIN_EMPTY_TO_VARY: usize = 36;

/// Finding moves visits each player's cells, and making one visits each cell of its lines.
const fn node_cost(area: usize, players: usize, in_a_row: usize) -> usize {
    area * players + 8 * in_a_row * in_a_row
}

/// What a mark here would build for `player`, and spoil for the others.
fn appeal(lines: &Lines, player: usize, cell: usize) -> i32 {
    let everyone: i32 = lines.at.iter().map(|at| at[cell].worth).sum();
    4 * everyone + lines.at[player][cell].worth
}

fn lot(seed: u64, cell: usize) -> u64 {
    let mut hasher = DefaultHasher::new();
    (seed, cell).hash(&mut hasher);
    hasher.finish()
}

/// Every empty cell, the most appealing first. `seed` breaks ties.
fn ranked(lines: &Lines, seed: u64) -> Vec<usize> {
    let mut cells: Vec<_> = lines.empty_cells().collect();
    cells.sort_by_cached_key(|&cell| {
        (
            Reverse(appeal(lines, 0, cell) + lines.untouched(cell)),
            lot(seed, cell),
        )
    });
    cells
}

/// A win, or else a block of whoever would win soonest.
fn urgent(lines: &Lines) -> Option<usize> {
    (0..lines.players()).find_map(|player| lines.wins(player).next())
}

pub fn regular(board: &Board, order: &Order, seed: u64) -> Option<usize> {
    let lines = Lines::new(board, order);
    urgent(&lines).or_else(|| ranked(&lines, seed).first().copied())
}

pub fn expert(board: &Board, order: &Order, seed: u64) -> Option<usize> {
    let (lines, shape) = (Lines::new(board, order), board.shape());
    if let Some(cell) = urgent(&lines) {
        return Some(cell);
    }
    let mut cells = ranked(&lines, seed);
    let empty = cells.len();
    if lines.players() == 1 || board.moves().len() == 0 {
        return cells.first().copied();
    }
    if lines.players() == 2
        && let Some(cell) = lines.fork(0)
    {
        return Some(cell);
    }
    if lines.players() == 2 && lines.fork(1).is_some() {
        cells.retain(|cell| answers_fork(&lines, 0, *cell));
        // A threat of one's own only puts off the block, unless the search shows that it wins.
        cells.sort_by_key(|cell| lines.at[1][*cell].lacking_two == 0);
    } else {
        cells.truncate(ROOT_WIDTH);
    }

    let cost = node_cost(shape.area(), lines.players(), shape.in_a_row().into());
    let mut search = Search {
        lines,
        nodes_left: NODE_BUDGET * GOMOKU_NODE_COST / cost.max(GOMOKU_NODE_COST),
        empty,
        seed,
    };
    for depth in 1..=empty as i32 {
        if search
            .rank(&mut cells, depth)
            .is_none_or(|best| best.abs() > DECIDED)
        {
            break;
        }
    }
    cells.first().copied()
}

/// Against a fork, nothing helps but to spoil one of its lines or to threaten a win first.
fn answers_fork(lines: &Lines, player: usize, cell: usize) -> bool {
    lines.at[player][cell].lacking_two > 0 || lines.at[1 - player][cell].lacking_two > 0
}

/// Shifts a guess, but never a proven win or loss.
fn unless_decided(score: i32, shift: i32) -> i32 {
    if score.abs() > DECIDED {
        score
    } else {
        score + shift
    }
}

struct Search {
    lines: Lines,
    nodes_left: usize,
    /// The empty cells at the root.
    empty: usize,
    seed: u64,
}

/// A position's place in the search, and the scores that still matter there.
#[derive(Clone, Copy)]
struct Node {
    ply: usize,
    depth: i32,
    alpha: i32,
    beta: i32,
}

impl Search {
    /// Moves the best cell to the front and gives its score, or `None` if the budget ran out.
    fn rank(&mut self, cells: &mut [usize], depth: i32) -> Option<i32> {
        let mut root = Node {
            ply: 0,
            depth,
            alpha: -WIN,
            beta: WIN,
        };
        for nth in 0..cells.len() {
            let favour = self.favour(cells[nth]);
            let to_beat = Node {
                alpha: unless_decided(root.alpha, -favour),
                ..root
            };
            let score = unless_decided(self.score_move(cells[nth], to_beat, 1)?, favour);
            if score > root.alpha {
                root.alpha = score;
                cells[..=nth].rotate_right(1);
            }
        }
        Some(root.alpha)
    }

    fn favour(&self, cell: usize) -> i32 {
        // A threat that must be answered scores as well as the move after it, and is wasted.
        if self.empty < MIN_EMPTY_TO_VARY || self.lines.at[0][cell].lacking_two > 0 {
            return 0;
        }
        (lot(!self.seed, cell) % MAX_FAVOUR) as i32
    }

    /// The score of a move, for the side that makes it. It uses up `cost` of the depth.
    fn score_move(&mut self, cell: usize, node: Node, cost: i32) -> Option<i32> {
        let players = self.lines.players();
        let (player, next) = (node.ply % players, (node.ply + 1) % players);
        let mut child = Node {
            ply: node.ply + 1,
            depth: node.depth - cost,
            ..node
        };
        self.lines.mark(cell, player);
        let score = if player == 0 || next == 0 {
            (child.alpha, child.beta) = (-node.beta, -node.alpha);
            self.score(child).map(|score| -score)
        } else {
            self.score(child)
        };
        self.lines.unmark(cell);
        score
    }

    /// The score of the position, for the side that is to move.
    fn score(&mut self, mut node: Node) -> Option<i32> {
        self.nodes_left = self.nodes_left.checked_sub(1)?;
        let (lines, players) = (&self.lines, self.lines.players());
        let (player, next) = (node.ply % players, (node.ply + 1) % players);
        let win_in = |moves: usize| WIN - (node.ply + moves) as i32;
        if node.ply == self.empty {
            return Some(0);
        }
        if lines.total[player].lacking_one > 0 {
            return Some(win_in(1));
        }
        if player == 0 || next == 0 {
            let mut threats = lines.wins(next);
            let (block, second) = (threats.next(), threats.next());
            drop(threats);
            match block {
                Some(_) if second.is_some() => return Some(-win_in(2)),
                Some(cell) => return self.score_move(cell, node, 0),
                None => {}
            }
        }
        if players == 2 && lines.fork(player).is_some() {
            return Some(win_in(3));
        }

        let faces_fork = players == 2 && lines.fork(next).is_some();
        let mut best = -WIN;
        let cells = if node.depth <= -MAX_EXTENSION || (node.depth <= 0 && players > 2) {
            return Some(self.estimate(player));
        } else if faces_fork {
            self.candidates(player, WIDTH, |cell| answers_fork(lines, player, cell))
        } else if node.depth <= 0 {
            // The player may leave things as they are, or try a run of forcing moves.
            best = self.estimate(player);
            if best >= node.beta || lines.total[player].lacking_two == 0 {
                return Some(best);
            }
            self.candidates(player, WIDTH, |cell| lines.at[player][cell].lacking_two > 0)
        } else {
            let is_small = self.empty - node.ply <= WIDTH;
            self.candidates(player, WIDTH, |cell| {
                is_small || appeal(lines, player, cell) > 0
            })
        };
        if cells.is_empty() {
            return Some(self.estimate(player));
        }
        for (_, cell) in cells {
            node.alpha = node.alpha.max(best);
            if node.alpha >= node.beta {
                break;
            }
            best = best.max(self.score_move(cell, node, 1)?);
        }
        Some(best)
    }

    /// The `limit` most appealing of the empty cells that are `wanted`.
    fn candidates(
        &self,
        player: usize,
        limit: usize,
        wanted: impl Fn(usize) -> bool,
    ) -> Vec<(Reverse<i32>, usize)> {
        let cells = self.lines.empty_cells().filter(|cell| wanted(*cell));
        let mut cells: Vec<_> = cells
            .map(|cell| (Reverse(appeal(&self.lines, player, cell)), cell))
            .collect();
        if cells.len() > limit {
            cells.select_nth_unstable(limit);
            cells.truncate(limit);
        }
        cells.sort_unstable();
        cells
    }

    /// A guess at the score for the side of `player`, whose move it is and whose lines so count more.
    fn estimate(&self, player: usize) -> i32 {
        let total = &self.lines.total;
        let others = total[1..].iter().map(|each| each.worth).max().unwrap_or(0);
        match player {
            0 => 3 * total[0].worth - 2 * others,
            _ => 3 * others - 2 * total[0].worth,
        }
    }
}
