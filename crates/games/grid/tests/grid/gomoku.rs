//! The computer's tactics and strength at gomoku.

use crate::*;

/// X, to move, must pick a starred cell, however the picture is turned or mirrored.
#[track_caller]
fn check(levels: &[Level], picture: &str) {
    for symmetry in 0..8 {
        let flip = |value, bit| {
            if symmetry & bit == 0 {
                3 + value
            } else {
                11 - value
            }
        };
        let (board, starred) = draw(Shape::GOMOKU, picture, |row, column| match symmetry & 4 {
            0 => at(flip(row, 1), flip(column, 2)),
            _ => at(flip(column, 2), flip(row, 1)),
        });
        for &level in levels {
            let cell = board.choose(level, &Order::new(2, 0), &mut rng(symmetry));
            assert!(
                starred.contains(&cell),
                "{level} played {cell:?}, not one of {starred:?}"
            );
        }
    }
}

const BOTH: &[Level] = &[Level::Regular, Level::Expert];

#[test]
fn takes_a_win_rather_than_block() {
    check(BOTH, "OXXXX* ...... .OOOO.");
    check(BOTH, "XX*XX ..... .OOOO");
}

#[test]
fn blocks_a_four_rather_than_make_an_open_one() {
    check(BOTH, "XOOOO* ...... ...... ..XXX.");
    check(BOTH, "O.... .O... ..*.. ...O. ....O ..... .XXX.");
}

#[test]
fn blocks_an_open_three() {
    check(BOTH, ".*OOO*. ....... ..XX...");
    check(BOTH, "*OO*O* ...... ..X.X.");
    check(BOTH, "*.... .OX.. ..OX. ...O. ....*");
}

#[test]
fn blocks_an_open_three_rather_than_waste_a_four() {
    check(
        &[Level::Expert],
        ".*OOO*.. ........ ........ ........ ........ ........ OXXX...O",
    );
}

#[test]
fn makes_an_open_four_rather_than_block_a_three() {
    check(&[Level::Expert], ".*XXX*. ....... ....... ..OOO..");
}

#[test]
fn finds_a_four_and_three_under_threat() {
    check(
        &[Level::Expert],
        "OXXX*.... ....X.... ....X.... ......... ......... ......... ......... .OOO.....",
    );
}

#[test]
fn regular_beats_random() {
    for seed in 0..20 {
        assert_eq!(
            play(Shape::GOMOKU, &[Level::Regular, Level::Random], 1, seed),
            Ending::Win(0)
        );
    }
}

#[test]
fn the_expert_beats_regular_in_four_games_of_five() {
    let levels = [Level::Expert, Level::Regular];
    let games = (0..10).map(|seed| play(Shape::GOMOKU, &levels, seed as usize % 2, seed));
    let wins = games.filter(|ending| *ending == Ending::Win(0)).count();
    assert!(wins >= 8, "{wins}");
}

/// In how many of four replays the expert gives the same five answers as in a first game.
fn repeats_after(opening: &str) -> usize {
    let (mut board, _) = draw(Shape::GOMOKU, opening, |row, column| {
        at(7 + row, 6 + column)
    });
    let answer = |board: &Board, seat, seed| {
        board.choose(Level::Expert, &Order::new(2, seat), &mut rng(seed))
    };
    let mut line = Vec::new();
    for ply in 1..=9 {
        let cell = answer(&board, ply % 2, ply as u64);
        if ply % 2 == 1 {
            line.push((board.clone(), cell));
        }
        board.play(ply % 2, cell).expect("a free cell");
    }
    let follows = |game: &u64| {
        let mut turns = line.iter().zip(100 * game..);
        turns.all(|((board, cell), seed)| answer(board, 1, seed) == *cell)
    };
    (1..=4).filter(follows).count()
}

#[test]
fn the_expert_mostly_leaves_a_memorised_line() {
    // No opening has a symmetry, so that no answer is another one mirrored.
    let repeats = ["X.. O.X", "XX. ..O", "X.X .O. ... ..O X.."].map(repeats_after);
    assert!(repeats.iter().sum::<usize>() < 6, "{repeats:?}");
}
