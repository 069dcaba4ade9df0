//! What the house takes from a hand.

use croupier_game::Chips;
use croupier_holdem::hand::Action::{Call, Check, Fold, RaiseTo};
use croupier_holdem::hand::{
    Action, Event, Hand, History, Hole, Input, Next, Rake, Setup, SetupError,
};

use crate::hand_showdown::{record, setup};
use crate::random_hand::RandomHand;

const FIVE_PERCENT: Rake = Rake {
    basis_points: 500,
    cap: None,
    no_flop_no_drop: true,
};

/// The finishing stacks and the rake, when queens, aces and tens play and everyone shows.
fn payout(rake: Rake, stacks: [i64; 3], actions: &[Action]) -> (Vec<i64>, i64) {
    let rake = Some(rake);
    let (mut hand, mut history) = record(
        Setup {
            rake,
            ..setup(stacks)
        },
        &[actions],
    );
    let mut board = croupier_cards::parse_cards("Kc8d3h 6s Jc")
        .unwrap()
        .into_iter();
    loop {
        let input = match hand.next() {
            Next::Showdown { position, .. } => Input::Show {
                position,
                cards: Hole::UNKNOWN,
            },
            Next::Board { count, .. } => Input::Board {
                cards: board.by_ref().take(count).collect(),
            },
            _ => break,
        };
        history.apply(&mut hand, input, &mut |_| {}).unwrap();
    }
    assert_eq!(history.raked(), hand.raked());
    (
        hand.stacks().iter().map(|stack| stack.0).collect(),
        hand.raked().0,
    )
}

#[test]
fn a_bet_that_nobody_calls_is_not_raked() {
    let actions = [
        RaiseTo(Chips(20)),
        Call,
        Call,
        Check,
        RaiseTo(Chips(900)),
        Fold,
        Fold,
    ];
    assert_eq!(
        payout(FIVE_PERCENT, [1000; 3], &actions),
        (vec![980, 1037, 980], 3)
    );
}

#[test]
fn a_hand_with_no_flop_pays_only_if_the_rule_says_so() {
    let actions = [RaiseTo(Chips(50)), Fold, RaiseTo(Chips(500)), Fold];
    assert_eq!(
        payout(FIVE_PERCENT, [1000; 3], &actions),
        (vec![999, 1051, 950], 0)
    );
    let always = Rake {
        no_flop_no_drop: false,
        ..FIVE_PERCENT
    };
    assert_eq!(
        payout(always, [1000; 3], &actions),
        (vec![999, 1046, 950], 5)
    );
}

#[test]
fn side_pots_share_one_capped_rake_to_the_chip() {
    // The aces win a main pot of 303, and the queens a side pot of 398.
    let (stacks, actions) = ([300, 101, 1000], [RaiseTo(Chips(1000)), Call, Call]);
    assert_eq!(
        payout(FIVE_PERCENT, stacks, &actions),
        (vec![378, 288, 700], 35)
    );
    let capped = Rake {
        cap: Some(Chips(6)),
        ..FIVE_PERCENT
    };
    assert_eq!(payout(capped, stacks, &actions), (vec![394, 301, 700], 6));
}

#[test]
fn a_rake_that_cannot_be_taken_is_refused() {
    let refusal = |rake| {
        Hand::new(
            &Setup {
                rake: Some(rake),
                ..setup([100; 3])
            },
            &mut |_| {},
        )
        .unwrap_err()
    };
    assert_eq!(
        refusal(Rake {
            basis_points: 10_001,
            ..FIVE_PERCENT
        }),
        SetupError::Rake(10_001)
    );
    let negative = refusal(Rake {
        cap: Some(Chips(-1)),
        ..FIVE_PERCENT
    });
    assert!(matches!(
        negative,
        SetupError::Amount {
            amount: Chips(-1),
            ..
        }
    ));
}

#[test]
fn chips_are_conserved_with_rake_and_each_pot_pays_its_share() {
    let mut with_side_pots = 0;
    for seed in 0..3000 {
        let mut random = RandomHand::new(seed);
        let rake = random.rake();
        let mut history = History::new(Setup {
            rake: Some(rake),
            ..random.setup()
        });
        let (mut pots, mut paid) = (Vec::new(), [0; 10]);
        let mut sink = |event| match event {
            Event::Collected { pots: all } => pots = all.iter().map(|pot| pot.amount.0).collect(),
            Event::Awarded { pot, amount, .. } => paid[pot] += amount.0,
            _ => {}
        };
        let mut hand = Hand::new(&history.setup, &mut sink).unwrap();
        let start: Chips = history
            .setup
            .entrants
            .iter()
            .map(|entrant| entrant.stack)
            .sum();
        while let Some(input) = random.input(&hand) {
            history.apply(&mut hand, input, &mut sink).unwrap();
            let behind: Chips = hand.stacks().into_iter().sum();
            assert_eq!(
                behind + hand.total_pot() + hand.raked(),
                start,
                "seed {seed}"
            );
        }

        let total: i64 = pots.iter().sum();
        let due = match rake.no_flop_no_drop && hand.board().is_empty() {
            true => 0,
            false => (total * i64::from(rake.basis_points) / 10_000)
                .min(rake.cap.map_or(total, |cap| cap.0)),
        };
        assert_eq!(
            (hand.raked().0, history.raked().0),
            (due, due),
            "seed {seed}"
        );
        for (pot, paid) in pots.iter().zip(paid) {
            let is_within_a_chip = ((pot - paid) * total - due * pot).abs() < total;
            assert!(is_within_a_chip && paid <= *pot, "seed {seed}");
        }
        with_side_pots += usize::from(due > 0 && pots.len() > 1);
    }
    assert!(with_side_pots > 300, "only {with_side_pots}");
}
