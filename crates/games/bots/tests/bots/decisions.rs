//! The expert in particular spots.

use croupier_bots::{Habits, Hint, Player, Situation, Strategy};
use croupier_game::Chips;
use croupier_holdem::hand::{Action, Next};
use croupier_holdem::table::BotLevel;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use crate::script::{after_thirty, holding, play};

fn in_spot<T>(
    stacks: &[i64],
    script: &str,
    hole: &str,
    habits: &[Habits],
    think: impl FnOnce(&Situation) -> T,
) -> T {
    let (hand, story) = play(stacks, script);
    let Next::Action { position, legal } = hand.next() else {
        panic!("nobody is to act after {script}");
    };
    let situation = Situation {
        story: &story,
        position,
        hole: holding(hole),
        legal,
        habits,
    };
    think(&situation)
}

/// A hundred decisions.
fn actions(stacks: &[i64], script: &str, hole: &str, habits: &[Habits]) -> Vec<Action> {
    let expert = Player::from(Strategy::Level(BotLevel::Expert));
    in_spot(stacks, script, hole, habits, |situation| {
        let decide = |seed| expert.decide(situation, &mut Xoshiro256PlusPlus::seed_from_u64(seed));
        (0..100).map(decide).collect()
    })
}

/// How many of a hundred decisions are folds, checks or calls, and raises.
fn choices(stacks: &[i64], script: &str, hole: &str, habits: &[Habits]) -> [usize; 3] {
    let mut counts = [0; 3];
    for action in actions(stacks, script, hole, habits) {
        counts[match action {
            Action::Fold => 0,
            Action::Check | Action::Call => 1,
            Action::RaiseTo(_) => 2,
        }] += 1;
    }
    counts
}

const FOLD: [usize; 3] = [100, 0, 0];
const CALL: [usize; 3] = [0, 100, 0];
const RAISE: [usize; 3] = [0, 0, 100];

#[test]
fn a_hand_too_weak_under_the_gun_is_raised_on_the_button() {
    assert_eq!(choices(&[200; 6], "", "Kd9c", &[]), FOLD);
    assert_eq!(choices(&[200; 6], "f f f", "Kd9c", &[]), RAISE);
}

#[test]
fn a_short_stack_moves_all_in_or_folds() {
    let actions = actions(&[200, 200, 200, 16], "f", "AdJc", &[]);
    assert_eq!(actions, [Action::RaiseTo(Chips(16)); 100]);
    assert_eq!(choices(&[200, 200, 200, 16], "f", "7d2c", &[]), FOLD);
}

#[test]
fn a_draw_calls_only_at_the_right_price() {
    let turn = |stack: i64| format!("5 c Kh9h2c c c 4s c {}", stack - 5);
    assert_eq!(choices(&[7; 2], &turn(7), "7h6h", &[]), CALL);
    assert_eq!(choices(&[35; 2], &turn(35), "7h6h", &[]), FOLD);
}

#[test]
fn the_nuts_are_bet_and_never_folded() {
    let river = "5 c Kh9h2c c c 4s c c 3h c";
    assert_eq!(choices(&[200; 2], river, "AhQh", &[]), RAISE);
    assert_eq!(
        choices(&[200; 2], &format!("{river} 195"), "AhQh", &[]),
        CALL
    );
}

#[test]
fn it_mixes_bluffs_against_a_stranger_and_never_bluffs_a_caller() {
    let river = "5 c Kh9h2c c c 4s c c Jd c";
    let [_, checks, bluffs] = choices(&[200; 2], river, "6c5c", &[]);
    assert!(
        checks >= 5 && bluffs >= 5,
        "{checks} checks and {bluffs} bluffs"
    );
    let caller = after_thirty("5 c Kh9h2c c 6 c 4s c 14 c Jd c 30 c");
    assert_eq!(choices(&[200; 2], river, "6c5c", &caller), CALL);
}

#[test]
fn it_calls_a_player_who_is_always_all_in_with_less() {
    assert_eq!(choices(&[200; 2], "200", "Kd9c", &[]), FOLD);
    let [_, calls, _] = choices(&[200; 2], "200", "Kd9c", &after_thirty("200 f"));
    assert!(calls > 80, "{calls}");
}

#[test]
fn raising_implies_a_stronger_range_than_calling() {
    let aces_over_suited = |script| {
        let hint = in_spot(&[200; 2], script, "2c2d", &[], Hint::new);
        let weight = |text| hint.opponents[0].weight(holding(text));
        assert_eq!(weight("2c3c"), 0.0);
        weight("AsAd") / weight("Js8s")
    };
    assert!(aces_over_suited("5 20") > 5.0);
    assert!(aces_over_suited("5 c Kh9h3d c") < 0.5);
}

#[test]
fn pot_odds_count_only_the_chips_that_can_be_won() {
    let odds = |stacks| in_spot(stacks, "100", "AsAd", &[], Hint::new).pot_odds;
    assert!((odds(&[200, 200]) - 98.0 / 200.0).abs() < 1e-9);
    assert!((odds(&[20, 200]) - 18.0 / 40.0).abs() < 1e-9);
}
