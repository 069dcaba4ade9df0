//! The master in particular spots, and its training.

use croupier_bots::training::{Recorded, train};
use croupier_bots::{Advice, Habits, Reason, Situation};
use croupier_cards::Holding;
use croupier_game::Chips;
use croupier_holdem::hand::{Action, Next};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::matches::arena;
use crate::script::{after_thirty, holding, play};

const RAISE: Action = Action::RaiseTo(Chips::ZERO);
const RIVER: &str = "5 c Kh9h2c c c 4s c c 3h c";

fn advise_each(stacks: &[i64], script: &str, holes: &[Holding], habits: &[Habits]) -> Vec<Advice> {
    let (hand, story) = play(stacks, script);
    let Next::Action { position, legal } = hand.next() else {
        panic!("nobody is to act after {script}");
    };
    let advise = |&hole| {
        Advice::of(&Situation {
            story: &story,
            position,
            hole,
            legal,
            habits,
        })
    };
    holes.iter().map(advise).collect()
}

fn advise(stacks: &[i64], script: &str, hole: &str, habits: &[Habits]) -> Advice {
    advise_each(stacks, script, &[holding(hole)], habits).remove(0)
}

/// How often it does so before the flop, over all holdings.
fn share(stacks: &[i64], script: &str, action: Action, habits: &[Habits]) -> f64 {
    let all = advise_each(stacks, script, &Holding::all().collect::<Vec<_>>(), habits);
    all.iter()
        .map(|advice| advice.share_like(action))
        .sum::<f64>()
        / all.len() as f64
}

#[test]
fn it_plays_more_hands_the_fewer_players_are_left() {
    let spots = [(9, ""), (6, "f"), (6, "f f f"), (2, "")];
    let folds = spots.map(|(seats, script)| share(&vec![200; seats], script, Action::Fold, &[]));
    assert!(folds.is_sorted_by(|a, b| a > b), "{folds:?}");
    assert!(folds[0] > 0.8 && folds[3] < 0.25, "{folds:?}");
}

#[test]
fn aces_are_never_folded_before_the_flop() {
    for seats in [2, 6, 9] {
        for stack in [6, 20, 60, 200, 2_000] {
            for script in [String::new(), "4".into(), stack.to_string()] {
                let advice = advise(&vec![stack; seats], &script, "AsAd", &[]);
                assert_eq!(
                    advice.share_like(Action::Fold),
                    0.0,
                    "{seats} seats of {stack}: {script}"
                );
            }
        }
    }
}

#[test]
fn a_short_stack_moves_all_in_and_is_called_more_widely() {
    let choice = advise(&[200, 200, 200, 12], "f", "AdJc", &[]).likeliest();
    assert_eq!(
        (choice.action, choice.reason),
        (Action::RaiseTo(Chips(12)), Reason::ShortStack)
    );
    // At equilibrium the big blind calls 10 blinds with 37% of hands.
    let calls = [20, 200].map(|stack| share(&[stack; 2], &stack.to_string(), Action::Call, &[]));
    assert!(
        (0.27..0.47).contains(&calls[0]) && calls[1] < 0.15,
        "{calls:?}"
    );
}

#[test]
fn the_nuts_are_bet_for_value_and_never_folded() {
    let advice = advise(&[200; 2], RIVER, "AhQh", &[]);
    assert!(advice.share_like(RAISE) > 0.999);
    assert_eq!(advice.likeliest().reason.code(), "VALUE");
    let advice = advise(&[200; 2], &format!("{RIVER} 195"), "AhQh", &[]);
    assert_eq!(advice.share_like(Action::Call), 1.0);
}

#[test]
fn it_calls_any_bet_when_the_board_cannot_be_beaten() {
    let advice = advise(&[200; 2], "5 c AhKdQc c c Js c c Th c 195", "3c2d", &[]);
    assert_eq!(advice.share_like(Action::Call), 1.0);
}

#[test]
fn it_bluffs_a_stranger_and_gives_that_up_against_a_caller() {
    let stranger = advise(&[200; 2], RIVER, "7c6d", &[]);
    assert!(stranger.share_like(RAISE) > 0.3, "{stranger:?}");
    assert!(
        stranger
            .choices()
            .iter()
            .any(|choice| choice.reason == Reason::Bluff)
    );
    let habits = after_thirty("5 c Kh9h2c c 6 c 4s c 14 c Jd c 30 c");
    let choice = advise(&[200; 2], RIVER, "7c6d", &habits).likeliest();
    assert_eq!(
        (choice.action, choice.reason),
        (Action::Check, Reason::OpponentHabit)
    );
}

#[test]
fn it_leans_on_an_opponent_as_the_evidence_grows() {
    let (_, story) = play(&[200; 2], "200 f");
    let calls = [0, 2, 60].map(|hands| {
        let mut habits = [Habits::default(), Habits::default()];
        (0..hands).for_each(|_| habits[1].learn(&story, 1));
        share(&[200; 2], "200", Action::Call, &habits)
    });
    assert!(
        calls[1] < 1.2 * calls[0] && calls[2] > 1.5 * calls[0],
        "{calls:?}"
    );
}

#[test]
fn it_picks_each_choice_as_often_as_it_says() {
    let advice = advise(&[200; 2], "5 c Kh9h2c c", "QhJd", &[]);
    assert!(advice.choices().len() > 1);
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    for choice in advice.choices() {
        let picked = (0..10_000).filter(|_| advice.pick(rng) == *choice).count();
        assert!((picked as f64 / 1e4 - choice.probability).abs() < 0.02);
    }
}

#[test]
fn a_seed_fixes_the_training() {
    let mut recorded = Vec::new();
    let played = arena(&["regular"], 6, 12).play(0, |history, _| {
        recorded.push(Recorded {
            history: history.clone(),
            model: Some(0),
        });
    });
    played.unwrap();
    let weights = |hands, seed| train(&recorded, hands, seed, |_| {}).unwrap();
    let first = weights(600, 1);
    assert!(first == weights(600, 1) && first != weights(600, 2) && first != weights(0, 1));
    assert!(
        first
            .as_chunks()
            .0
            .iter()
            .all(|&bytes| f32::from_le_bytes(bytes).is_finite())
    );
    assert!(train(&[], 600, 1, |_| {}).is_err());
}
