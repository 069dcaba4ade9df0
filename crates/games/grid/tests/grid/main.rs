//! Grid games through the crate's public interface.

mod gomoku;
mod rules;
mod tic_tac_toe;

use croupier_game::matches::Ending;
use croupier_game::turns::{Level, Order, Rules, Turns};
use croupier_grid::{Board, Cell, Shape};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

fn rng(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

fn at(row: i32, column: i32) -> Cell {
    Cell { row, column }
}

/// A board with a picture's marks, and the cells that it stars. `X`, `O` and `Z` are seats 0 to 2,
/// and `place` says where on the board each part of the picture goes.
fn draw(shape: Shape, picture: &str, place: impl Fn(i32, i32) -> Cell) -> (Board, Vec<Cell>) {
    let (mut board, mut starred) = (Board::new(shape), Vec::new());
    for (row, line) in (0..).zip(picture.split_whitespace()) {
        for (column, sign) in (0..).zip(line.chars()) {
            match "XOZ".find(sign) {
                Some(seat) => board.play(seat, place(row, column)).expect("a free cell"),
                None => starred.extend((sign == '*').then(|| place(row, column))),
            }
        }
    }
    (board, starred)
}

fn play(shape: Shape, levels: &[Level], first: usize, seed: u64) -> Ending {
    let (mut game, rng) = (
        Turns::new(Board::new(shape), Order::new(levels.len(), first)),
        &mut rng(seed),
    );
    let ending = game.play_out(|board, order| board.choose(levels[order.current()], order, rng));
    ending.expect("only legal moves")
}
