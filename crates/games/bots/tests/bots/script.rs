//! Hands written out in a few words.

use croupier_bots::{Habits, Story};
use croupier_cards::{Holding, parse_cards};
use croupier_game::Chips;
use croupier_holdem::hand::{Action, Blind, Entrant, Hand, Hole, Input, Next, Setup, Structure};

/// Plays a hand at blinds of 1 and 2. A word is `f`, `c`, an amount to raise to, or board cards.
pub fn play(stacks: &[i64], script: &str) -> (Hand, Story) {
    let blinds = [Blind::small(Chips(1)), Blind::big(Chips(2))];
    let entrant = |(position, &stack): (usize, &i64)| Entrant {
        stack: Chips(stack),
        ante: Chips::ZERO,
        blind: blinds
            .get(position ^ usize::from(stacks.len() == 2))
            .copied(),
    };
    let setup = Setup {
        structure: Structure::NoLimit { min_bet: Chips(2) },
        entrants: stacks.iter().enumerate().map(entrant).collect(),
        trim_antes: true,
        rake: None,
    };
    let mut story = Story::new(&setup);
    let mut see = |event| story.see(&event);
    let mut hand = Hand::new(&setup, &mut see).expect("a setup");
    while let Next::Hole { position } = hand.next() {
        hand.apply(
            &Input::Hole {
                position,
                cards: Hole::UNKNOWN,
            },
            &mut see,
        )
        .expect("a deal");
    }
    for word in script.split_whitespace() {
        let input = match hand.next() {
            Next::Action { position, legal } => {
                let action = match word {
                    "f" => Action::Fold,
                    "c" => legal.check_or_call(),
                    _ => Action::RaiseTo(Chips(word.parse().expect("an amount"))),
                };
                Input::Act { position, action }
            }
            _ => Input::Board {
                cards: parse_cards(word).expect("cards").into_iter().collect(),
            },
        };
        hand.apply(&input, &mut see).expect(word);
    }
    (hand, story)
}

pub fn holding(text: &str) -> Holding {
    Holding::from_set(text.parse().expect("cards")).expect("two cards")
}

/// Both players' habits after this heads-up hand has been played thirty times.
pub fn after_thirty(script: &str) -> [Habits; 2] {
    let (_, story) = play(&[200; 2], script);
    [0, 1].map(|position| {
        let mut habits = Habits::default();
        (0..30).for_each(|_| habits.learn(&story, position));
        habits
    })
}
