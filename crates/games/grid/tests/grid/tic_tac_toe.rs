//! Every game and position of tic-tac-toe.

use std::cmp::Ordering;
use std::collections::HashMap;

use crate::*;

type Game = Turns<Board>;
type Key = Vec<Option<usize>>;

fn key(game: &Game) -> Key {
    Shape::TIC_TAC_TOE
        .cells()
        .map(|cell| game.position().owner(cell))
        .collect()
}

fn after(game: &Game, cell: Cell) -> Option<Game> {
    let mut next = game.clone();
    next.play(cell).ok().map(|()| next)
}

/// A position, the games that go through it by their result for X, and that result with best play.
struct Solved {
    game: Game,
    games: [u32; 3],
    value: Ordering,
}

fn solve(game: Game, all: &mut HashMap<Key, Solved>) -> ([u32; 3], Ordering) {
    if let Some(known) = all.get(&key(&game)) {
        return (known.games, known.value);
    }
    let (games, value) = match game.ending() {
        Some(Ending::Win(0)) => ([1, 0, 0], Ordering::Greater),
        Some(Ending::Win(_)) => ([0, 1, 0], Ordering::Less),
        Some(_) => ([0, 0, 1], Ordering::Equal),
        None => {
            let better = if game.order().current() == 0 {
                Ord::max
            } else {
                Ord::min
            };
            let children = Shape::TIC_TAC_TOE
                .cells()
                .filter_map(|cell| after(&game, cell));
            (children.map(|child| solve(child, all)))
                .reduce(|a, b| (std::array::from_fn(|i| a.0[i] + b.0[i]), better(a.1, b.1)))
                .expect("a move")
        }
    };
    all.insert(key(&game), Solved { game, games, value });
    (games, value)
}

fn start() -> Game {
    Turns::new(Board::new(Shape::TIC_TAC_TOE), Order::new(2, 0))
}

#[test]
fn there_are_255_168_games_and_5_478_positions() {
    let mut all = HashMap::new();
    let (games, value) = solve(start(), &mut all);
    assert_eq!((games.iter().sum::<u32>(), all.len()), (255_168, 5_478));
    assert_eq!((games, value), ([131_184, 77_904, 46_080], Ordering::Equal));
}

#[test]
fn the_expert_gives_away_no_win_and_no_draw_from_any_position() {
    let mut all = HashMap::new();
    solve(start(), &mut all);
    for Solved { game, value, .. } in all.values().filter(|each| each.game.ending().is_none()) {
        for seed in 0..8 {
            let cell = game.suggest(Level::Expert, &mut rng(seed)).unwrap();
            let reached = all[&key(&after(game, cell).unwrap())].value;
            assert_eq!(reached, *value, "{cell:?} in {:?}", key(game));
        }
    }
}

#[test]
fn random_picks_every_free_cell_alike() {
    let (board, free) = draw(Shape::TIC_TAC_TOE, "XO* *X* OO*", at);
    let rng = &mut rng(1);
    let picks: Vec<_> = (0..4_000)
        .map(|_| board.choose(Level::Random, &Order::new(2, 0), rng))
        .collect();
    for cell in free {
        assert!((900..1_100).contains(&picks.iter().filter(|pick| **pick == cell).count()));
    }
}
