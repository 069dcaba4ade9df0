//! Lines, edges and shapes.

use croupier_grid::Illegal;

use crate::*;

fn shape(width: i64, height: i64, in_a_row: i64) -> Shape {
    Shape::new(width, height, in_a_row).expect("a shape")
}

#[test]
fn a_win_gives_its_whole_line_in_order() {
    for (picture, line) in [
        ("XX*X", vec![at(0, 0), at(0, 1), at(0, 2), at(0, 3)]),
        ("...X ...* ...X", vec![at(0, 3), at(1, 3), at(2, 3)]),
        (".* ..X ...X", vec![at(0, 1), at(1, 2), at(2, 3)]),
        ("..X .X *", vec![at(0, 2), at(1, 1), at(2, 0)]),
    ] {
        let (mut board, last) = draw(shape(4, 3, 3), picture, at);
        assert_eq!((board.ending(), board.winning_line()), (None, vec![]));
        board.play(0, last[0]).unwrap();
        assert_eq!(
            (board.ending(), board.winning_line()),
            (Some(Ending::Win(0)), line)
        );
    }
}

#[test]
fn a_line_does_not_wrap_round_the_edge() {
    assert_eq!(draw(shape(4, 3, 3), "..XX X", at).0.ending(), None);
}

#[test]
fn a_refused_move_changes_nothing() {
    let (mut board, _) = draw(shape(4, 3, 3), "X", at);
    let before = board.clone();
    assert_eq!(board.play(1, at(0, 0)), Err(Illegal::Taken));
    for cell in [at(3, 0), at(0, 4), at(-1, 1), at(i32::MAX, i32::MIN)] {
        let problem = board.play(1, cell).unwrap_err().to_string();
        assert_eq!(problem, "rows are 0 to 2 and columns 0 to 3");
    }
    assert_eq!(board, before);
}

#[test]
fn every_level_finishes_odd_games_with_legal_moves() {
    use Level::*;
    for (shape, levels) in [
        (shape(2, 1, 2), &[Expert; 8][..]),
        (shape(3, 3, 2), &[Expert, Expert]),
        (shape(25, 1, 25), &[Expert, Regular]),
        (shape(5, 4, 3), &[Expert, Random, Regular, Expert]),
        (shape(25, 25, 25), &[Regular, Random]),
    ] {
        let needs_help =
            usize::from(shape.in_a_row()) * levels.len() > shape.cells().count() + levels.len();
        let ending = play(shape, levels, 0, 1);
        assert!(!needs_help || ending == Ending::Draw, "{shape:?}");
    }
    assert_eq!(play(Shape::GOMOKU, &[Expert], 0, 1), Ending::Win(0));
}

#[test]
fn with_three_players_the_nearest_threat_is_blocked() {
    let (board, block) = draw(shape(6, 6, 3), "ZZ.... ...... OO*... ...... .....X", at);
    for level in [Level::Regular, Level::Expert] {
        assert_eq!(
            board.choose(level, &Order::new(3, 0), &mut rng(1)),
            block[0]
        );
    }
}
