//! Going over a finished hand.

use croupier_bots::{ReviewError, review};
use croupier_holdem::hand::{Action, History, Input, Street};

use crate::matches::arena;

fn hands() -> Vec<History> {
    let mut hands = Vec::new();
    let arena = arena(&["master", "beginner", "caller"], 3, 60);
    let played = arena.play(0, |history, _| hands.push(history.clone()));
    played.expect("a legal match");
    hands
}

#[test]
fn a_review_has_each_of_the_players_turns_and_no_other() {
    let mut rivers = 0;
    for history in hands() {
        let own = |(index, input): (usize, &Input)| match *input {
            Input::Act {
                position: 1,
                action,
            } => Some((index, action)),
            _ => None,
        };
        let taken: Vec<_> = history.inputs.iter().enumerate().filter_map(own).collect();
        let turns = review(&history, 1).unwrap();
        assert!(turns.iter().map(|turn| (turn.input, turn.action)).eq(taken));
        rivers += turns
            .iter()
            .filter(|turn| turn.street == Street::River)
            .count();
    }
    assert!(rivers > 0);
}

#[test]
fn other_players_cards_and_later_events_change_nothing() {
    for history in hands() {
        let turns = review(&history, 0).unwrap();
        for (nth, turn) in turns.iter().enumerate() {
            let mut seen = history.seen_by(Some(0));
            seen.inputs.truncate(turn.input + 1);
            assert_eq!(review(&seen, 0).unwrap(), turns[..=nth]);
        }
    }
}

#[test]
fn a_check_that_is_recorded_as_a_call_is_a_check() {
    for history in hands() {
        let mut recorded = history.clone();
        for input in &mut recorded.inputs {
            if let Input::Act {
                action: action @ Action::Check,
                ..
            } = input
            {
                *action = Action::Call;
            }
        }
        assert_eq!(review(&recorded, 1).unwrap(), review(&history, 1).unwrap());
    }
}

#[test]
fn a_hand_that_cannot_be_reviewed_says_why() {
    let mut history = hands().remove(0);
    for (history, position) in [(&history.seen_by(Some(0)), 1), (&history, 3)] {
        let error = review(history, position).unwrap_err().to_string();
        assert!(
            error.ends_with(&format!("known cards to p{}", position + 1)),
            "{error}"
        );
    }
    history.inputs.insert(
        3,
        Input::Act {
            position: 0,
            action: Action::Fold,
        },
    );
    assert!(matches!(review(&history, 0), Err(ReviewError::Illegal(_))));
}
