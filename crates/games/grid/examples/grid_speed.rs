//! Prints, as JSON, how fast the runner plays and how well and fast the expert plays gomoku.

#![allow(clippy::disallowed_methods, reason = "a benchmark needs the clock")]

use std::error::Error;
use std::time::{Duration, Instant};

use croupier_game::matches::Ending;
use croupier_game::turns::{Level, Order, Rules, Turns};
use croupier_grid::{Board, Shape};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

fn main() -> Result<(), Box<dyn Error>> {
    let games: usize = std::env::args().nth(1).map_or(Ok(200), |n| n.parse())?;
    let rng = &mut ChaCha8Rng::seed_from_u64(1);

    let (start, mut moves) = (Instant::now(), 0);
    while start.elapsed() < Duration::from_secs(2) {
        let mut game = Turns::new(Board::new(Shape::GOMOKU), Order::new(4, 0));
        game.play_out(|board, order| board.choose(Level::Random, order, rng))?;
        moves += game.position().moves().len();
    }
    let speed = moves as f64 / start.elapsed().as_secs_f64();

    let (mut wins, mut draws, mut times) = (0, 0, Vec::new());
    for number in 0..games {
        let mut game = Turns::new(Board::new(Shape::GOMOKU), Order::new(2, number % 2));
        let ending = game.play_out(|board, order| {
            if order.current() == 1 {
                return board.choose(Level::Regular, order, rng);
            }
            let start = Instant::now();
            let cell = board.choose(Level::Expert, order, rng);
            times.push(start.elapsed().as_millis());
            cell
        })?;
        wins += usize::from(ending == Ending::Win(0));
        draws += usize::from(ending == Ending::Draw);
    }
    times.sort_unstable();
    let slowest = times.last().ok_or("play at least one game")?;
    println!(
        r#"{{"random_moves_per_second": {speed:.0}, "games": {games}, "expert_wins": {wins}, "draws": {draws}, "expert_move_median_ms": {}, "expert_move_max_ms": {slowest}}}"#,
        times[times.len() / 2],
    );
    Ok(())
}
