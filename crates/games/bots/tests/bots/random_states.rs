//! Hands of every shape, played by every kind of bot and by sheer caprice.

use croupier_bots::{Advice, Choice, Habits, Player, Situation, Story, Strategy};
use croupier_cards::{Card, Holding};
use croupier_game::Chips;
use croupier_holdem::hand::{
    Action, Blind, Entrant, Hand, Hole, Input, Legal, Next, Setup, Structure,
};
use croupier_holdem::table::Temper;
use rand::seq::{IteratorRandom, SliceRandom};
use rand::{Rng, RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

fn random_setup(rng: &mut impl Rng) -> Setup {
    let count = rng.random_range(2..=9);
    let big = Chips([2, 3, 10, 100, 1_000_000][rng.random_range(0..5)]);
    let structure = match rng.random_range(0..3) {
        0 => Structure::NoLimit { min_bet: big },
        1 => Structure::PotLimit { min_bet: big },
        _ => Structure::FixedLimit {
            small_bet: big,
            big_bet: big * 2,
        },
    };
    let ante = if rng.random_bool(0.3) {
        rng.random_range(0..=big.0)
    } else {
        0
    };
    let entrant = |position| {
        let blinds = [1, 4, 15, 100, 1000][rng.random_range(0..5)];
        let blind = match (count, position) {
            (2, 0) | (3.., 1) => Some(Blind::big(big)),
            (2, _) => Some(Blind::small(big / 2)),
            (_, 0) => rng.random_bool(0.9).then(|| Blind::small(big / 2)),
            (_, 2) => rng.random_bool(0.1).then(|| Blind::straddle(big * 2)),
            _ => rng.random_bool(0.05).then(|| Blind::post(big)),
        };
        Entrant {
            stack: Chips(rng.random_range(1..=big.0 * blinds)),
            ante: Chips(ante),
            blind,
        }
    };
    Setup {
        structure,
        entrants: (0..count).map(entrant).collect(),
        trim_antes: rng.random(),
        rake: None,
    }
}

fn caprice(legal: Legal, rng: &mut impl Rng) -> Action {
    match (rng.random_range(0..8), legal.raise) {
        (0, _) => Action::Fold,
        (1, Some(range)) => Action::RaiseTo(range.min),
        (2, Some(range)) => Action::RaiseTo(Chips(rng.random_range(range.min.0..=range.max.0))),
        _ => legal.check_or_call(),
    }
}

fn check_advice(situation: &Situation) {
    let advice = Advice::of(situation);
    let total: f64 = advice.choices().iter().map(|c| c.probability).sum();
    let is_sound = |c: &Choice| situation.legal.allows(c.action) && c.probability > 0.0;
    assert!(
        (total - 1.0).abs() < 1e-5 && advice.choices().iter().all(is_sound),
        "{advice:?} in {situation:?}"
    );
}

/// Checks that every strategy's action is legal in at least `count` states.
pub fn check_states(seed: u64, count: usize) {
    let rng = &mut ChaCha8Rng::seed_from_u64(seed);
    let (mut habits, mut checked) = (vec![Habits::default(); 9], 0);
    while checked < count {
        let setup = random_setup(rng);
        let mut story = Story::new(&setup);
        let mut hand = Hand::new(&setup, &mut |event| story.see(&event)).expect("a legal setup");
        let mut deck = Card::ALL;
        deck.shuffle(rng);
        let cards = |position: usize| [deck[5 + 2 * position], deck[6 + 2 * position]];
        loop {
            let input = match hand.next() {
                Next::Hole { position } => Input::Hole {
                    position,
                    cards: cards(position).into(),
                },
                Next::Board { count, .. } => Input::Board {
                    cards: deck
                        .into_iter()
                        .skip(hand.board().len())
                        .take(count)
                        .collect(),
                },
                Next::Action { position, legal } => {
                    let [a, b] = cards(position);
                    let hole = Holding::new(a, b).expect("two cards");
                    let situation = Situation {
                        story: &story,
                        position,
                        hole,
                        legal,
                        habits: &habits,
                    };
                    check_advice(&situation);
                    let (mut choices, mut member) = (vec![caprice(legal, rng); 9], None::<Player>);
                    for strategy in Strategy::all() {
                        let [looseness, aggression] = [(); 2].map(|()| rng.random_range(25..=300));
                        let player = Player {
                            strategy,
                            temper: Temper {
                                looseness,
                                aggression,
                            },
                        };
                        let action = player.decide(&situation, rng);
                        let wasteful = action == Action::Fold && legal.call.is_none();
                        assert!(
                            legal.allows(action) && !wasteful,
                            "seed {seed}: {strategy} chose {action:?} in {situation:?}"
                        );
                        choices.push(action);
                        member = member.filter(|_| rng.random()).or(Some(player));
                    }
                    let mates = (position % 2..setup.entrants.len()).step_by(2);
                    let team: Vec<_> = mates
                        .filter_map(|mate| {
                            Some((mate, Holding::new(cards(mate)[0], cards(mate)[1])?))
                        })
                        .collect();
                    let action = member.expect("a strategy").collude(&situation, &team, rng);
                    assert!(
                        legal.allows(action),
                        "seed {seed}: the team chose {action:?} in {situation:?}"
                    );
                    checked += 1;
                    Input::Act {
                        position,
                        action: choices.into_iter().choose(rng).expect("a choice"),
                    }
                }
                Next::Showdown { position, .. } => Input::Show {
                    position,
                    cards: Hole::UNKNOWN,
                },
                Next::Over => break,
            };
            hand.apply(&input, &mut |event| story.see(&event))
                .expect("an accepted input");
        }
        for (position, habits) in habits.iter_mut().enumerate() {
            habits.learn(&story, position);
        }
    }
}
