//! Grid games: take turns to mark a cell, and be first to get enough in a row.
//!
//! ```
//! use croupier_game::matches::Ending;
//! use croupier_game::turns::{Level, Order, Rules, Turns};
//! use croupier_grid::{Board, Shape};
//! use rand::SeedableRng;
//!
//! let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
//! let mut game = Turns::new(Board::new(Shape::TIC_TAC_TOE), Order::new(2, 0));
//! let ending = game.play_out(|board, order| board.choose(Level::Expert, order, &mut rng));
//! assert_eq!(ending, Ok(Ending::Draw));
//! ```

mod board;
mod lines;
mod search;
mod shape;

pub use board::{Board, Illegal, MAX_PLAYERS};
pub use shape::{Cell, InvalidShape, MAX_SIDE, Shape};
