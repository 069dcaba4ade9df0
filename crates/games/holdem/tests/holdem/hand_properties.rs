//! What holds at every step of every hand. A failure names its seed.

use croupier_cards::Card;
use croupier_game::Chips;
use croupier_holdem::hand::{
    Action, Deed, Event, Hand, History, Hole, Input, Next, Pot, Setup, Status,
};

use crate::random_hand::RandomHand;

const HANDS: u64 = 1500;
/// Far more than a hand takes: each raise costs at least a big blind of at most 150.
const MAX_INPUTS: usize = 3000;

/// Plays one hand, calling `check` before the first input and after each with the new events.
fn play(seed: u64, mut check: impl FnMut(&Setup, &Hand, &[Event])) -> History {
    let mut random = RandomHand::new(seed);
    let mut history = History::new(random.setup());
    let mut events = Vec::new();
    let mut hand = Hand::new(&history.setup, &mut |e| events.push(e)).expect("a valid setup");
    for _ in 0..MAX_INPUTS {
        check(&history.setup, &hand, &std::mem::take(&mut events));
        let Some(input) = random.input(&hand) else {
            return history;
        };
        let result = history.apply(&mut hand, input, &mut |e| events.push(e));
        assert_eq!(result, Ok(()), "seed {seed}");
    }
    panic!("seed {seed}: the hand does not end");
}

#[test]
fn every_hand_ends_and_conserves_chips() {
    for seed in 0..HANDS * 4 {
        play(seed, |setup, hand, _| {
            let start: Chips = setup.entrants.iter().map(|e| e.stack).sum();
            let stacks = hand.stacks();
            let behind: Chips = stacks.iter().copied().sum();
            assert_eq!(behind + hand.total_pot(), start, "seed {seed}");
            assert!(stacks.iter().all(|&s| s >= Chips::ZERO), "seed {seed}");
            assert!(!hand.is_over() || behind == start, "seed {seed}");
        });
    }
}

#[test]
fn nobody_wins_more_from_an_opponent_than_their_own_stack() {
    for seed in 0..HANDS {
        let history = play(seed, |_, _, _| {});
        let entrants = &history.setup.entrants;
        let antes: Chips = entrants.iter().map(|e| e.ante).sum();
        let dead = if history.setup.trim_antes {
            Chips::ZERO
        } else {
            antes
        };
        for (own, &finish) in entrants.iter().zip(&history.finishing_stacks) {
            let matched: Chips = entrants.iter().map(|e| e.stack.min(own.stack)).sum();
            assert!(finish <= matched + dead, "seed {seed}");
        }
    }
}

/// Every kind of move by every position, with amounts at and around each bound.
fn attempts(hand: &Hand) -> Vec<Input> {
    let mut amounts = vec![Chips(i64::MIN), Chips::ZERO, Chips(i64::MAX)];
    let mut bounds = vec![hand.current_bet()];
    if let Next::Action { position, legal } = hand.next() {
        let player = hand.players()[position];
        bounds.push(player.bet() + player.stack());
        bounds.extend(legal.raise.iter().flat_map(|range| [range.min, range.max]));
    }
    amounts.extend(
        bounds
            .iter()
            .flat_map(|&to| [to - Chips(1), to, to + Chips(1)]),
    );
    let mut actions = vec![Action::Fold, Action::Check, Action::Call];
    actions.extend(amounts.into_iter().map(Action::RaiseTo));

    let mut inputs = Vec::new();
    for position in (0..=hand.players().len()).chain([usize::MAX]) {
        let cards = Hole::UNKNOWN;
        inputs.extend(
            actions
                .iter()
                .map(|&action| Input::Act { position, action }),
        );
        inputs.extend([
            Input::Hole { position, cards },
            Input::Show { position, cards },
            Input::Muck { position },
        ]);
    }
    inputs
}

fn is_offered(hand: &Hand, input: &Input) -> bool {
    match (hand.next(), input) {
        (Next::Hole { position: due }, &Input::Hole { position, .. })
        | (Next::Showdown { position: due, .. }, &Input::Show { position, .. }) => due == position,
        (Next::Showdown { position, may_muck }, Input::Muck { position: mucker }) => {
            may_muck && position == *mucker
        }
        (
            Next::Action { position, legal },
            Input::Act {
                position: actor,
                action,
            },
        ) => position == *actor && legal.allows(*action),
        (Next::Over, &Input::Show { position, .. }) => {
            (hand.players().get(position)).is_some_and(|player| player.shown().is_none())
        }
        _ => false,
    }
}

#[test]
fn exactly_what_is_offered_is_accepted_and_a_refusal_changes_nothing() {
    for seed in 0..HANDS / 5 {
        play(seed, |_, hand, _| {
            for input in attempts(hand) {
                let (mut copy, mut events) = (hand.clone(), 0);
                let accepted = copy.apply(&input, &mut |_| events += 1).is_ok();
                assert_eq!(accepted, is_offered(hand, &input), "seed {seed}: {input:?}");
                assert!(
                    accepted || (copy == *hand && events == 0),
                    "seed {seed}: {input:?}"
                );

                let mut copy = hand.clone();
                let recorded = copy.apply_recorded(&input, &mut |_| {}).is_ok();
                assert!(
                    recorded || (!accepted && copy == *hand),
                    "seed {seed}: {input:?}"
                );
            }
        });
    }
}

/// What a front end with no rules keeps.
#[derive(Debug, PartialEq)]
struct Screen {
    seats: Vec<Seat>,
    board: Vec<Card>,
    pots: Vec<Pot>,
}

#[derive(Debug, PartialEq)]
struct Seat {
    stack: Chips,
    bet: Chips,
    status: Status,
    shown: Option<Hole>,
}

impl Screen {
    fn of(hand: &Hand) -> Self {
        let seats = hand.players().iter().map(|player| Seat {
            stack: player.stack(),
            bet: player.bet(),
            status: player.status(),
            shown: player.shown(),
        });
        Self {
            seats: seats.collect(),
            board: hand.board().to_vec(),
            pots: hand.pots().to_vec(),
        }
    }

    fn update(&mut self, event: &Event) {
        match *event {
            Event::AntePosted {
                position,
                amount,
                stack,
            }
            | Event::BlindPosted {
                position,
                amount,
                stack,
                ..
            } => self.set(position, amount, stack),
            Event::HoleDealt { .. } => {}
            Event::BoardDealt { ref cards, .. } => self.board.extend(cards),
            Event::Acted {
                position,
                deed: Deed::Fold,
                ..
            } => self.leave(position, Status::Folded),
            Event::Acted {
                position,
                bet,
                stack,
                ..
            }
            | Event::Refunded {
                position,
                bet,
                stack,
                ..
            } => self.set(position, bet, stack),
            Event::Collected { ref pots } => {
                self.seats
                    .iter_mut()
                    .for_each(|seat| seat.bet = Chips::ZERO);
                self.pots = pots.to_vec();
            }
            Event::Shown {
                position, cards, ..
            } => self.seats[position].shown = Some(cards.into()),
            Event::Mucked { position } => self.leave(position, Status::Mucked),
            Event::Awarded {
                pot,
                position,
                amount,
                stack,
                ..
            } => {
                assert!(self.pots[pot].eligible.contains(position));
                self.seats[position].stack = stack;
                self.pots[pot].amount -= amount;
                self.pots.retain(|pot| pot.amount != Chips::ZERO);
            }
        }
    }

    fn set(&mut self, position: usize, bet: Chips, stack: Chips) {
        self.seats[position].bet = bet;
        self.seats[position].stack = stack;
    }

    fn leave(&mut self, position: usize, status: Status) {
        self.seats[position].status = status;
        for pot in &mut self.pots {
            pot.eligible = pot.eligible.iter().filter(|&p| p != position).collect();
        }
    }
}

#[test]
fn a_snapshot_plus_events_is_the_later_snapshot() {
    for seed in 0..HANDS * 2 {
        let mut screen = None;
        play(seed, |setup, hand, events| {
            let screen = screen.get_or_insert_with(|| {
                let seats = setup.entrants.iter().map(|entrant| Seat {
                    stack: entrant.stack,
                    bet: Chips::ZERO,
                    status: Status::In,
                    shown: None,
                });
                Screen {
                    seats: seats.collect(),
                    board: Vec::new(),
                    pots: Vec::new(),
                }
            });
            events.iter().for_each(|event| screen.update(event));
            assert_eq!(*screen, Screen::of(hand), "seed {seed}");
        });
    }
}

#[test]
fn a_stored_hand_is_the_same_hand() {
    for seed in 0..HANDS / 15 {
        let history = play(seed, |_, hand, _| {
            let stored = rmp_serde::to_vec_named(hand).unwrap();
            assert_eq!(rmp_serde::from_slice::<Hand>(&stored).unwrap(), *hand);
        });
        let stored = rmp_serde::to_vec_named(&history).unwrap();
        assert_eq!(rmp_serde::from_slice::<History>(&stored).unwrap(), history);
    }
}

#[test]
fn a_redacted_history_replays_and_knows_only_the_cards_seen() {
    for seed in 0..HANDS {
        let history = play(seed, |_, _, _| {});
        for viewer in [None, Some(0), Some(1)] {
            let seen = history.seen_by(viewer);
            let mut hand = Hand::new(&seen.setup, &mut |_| {}).unwrap();
            for input in &seen.inputs {
                assert_eq!(hand.apply(input, &mut |_| {}), Ok(()), "seed {seed}");
            }
            assert_eq!(hand.stacks(), history.finishing_stacks, "seed {seed}");
            for (position, player) in hand.players().iter().enumerate() {
                let may_know = viewer == Some(position) || player.shown().is_some();
                assert_eq!(
                    player.hole() != Some(Hole::UNKNOWN),
                    may_know,
                    "seed {seed}"
                );
            }
        }
    }
}
