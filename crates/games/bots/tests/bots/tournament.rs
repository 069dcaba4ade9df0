//! Push or fold, and whole tournaments. `tests/run bench tournament` plays long ones.

use croupier_bots::tournament::{Entrant, Standing, Tournament};
use croupier_bots::{Player, Situation, Story, Strategy};
use croupier_cards::Holding;
use croupier_game::Chips;
use croupier_holdem::hand::{
    Action, Blind, Entrant as Stake, Hand, Hole, Input, Next, Setup, Structure,
};
use croupier_holdem::table::BotLevel;
use croupier_tournament::{Draft, Level, Payouts, Prospects, Tier};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

const ALL_IN: Action = Action::RaiseTo(Chips(1_000));

fn regular() -> Player {
    Strategy::Level(BotLevel::Regular).into()
}

/// The share of hands that are not folded after `actions`, at blinds of 50 and 100 and no ante,
/// among the last players of a sit-and-go.
fn share_played(entries: u32, stacks: &[i64], actions: &[Action]) -> f64 {
    share_played_by(regular(), entries, stacks, actions)
}

fn share_played_by(player: Player, entries: u32, stacks: &[i64], actions: &[Action]) -> f64 {
    let mut blinds = [Blind::small(Chips(50)), Blind::big(Chips(100))];
    if stacks.len() == 2 {
        blinds.reverse();
    }
    let stake = |(position, &stack): (usize, &i64)| Stake {
        stack: Chips(stack),
        ante: Chips::ZERO,
        blind: blinds.get(position).copied(),
    };
    let setup = Setup {
        structure: Structure::NoLimit {
            min_bet: Chips(100),
        },
        entrants: stacks.iter().enumerate().map(stake).collect(),
        trim_antes: true,
        rake: None,
    };
    let (mut story, mut actions) = (Story::new(&setup), actions.iter());
    let mut hand = Hand::new(&setup, &mut |event| story.see(&event)).expect("a hand");
    let (position, legal) = loop {
        let input = match hand.next() {
            Next::Hole { position } => Input::Hole {
                position,
                cards: Hole::UNKNOWN,
            },
            Next::Action { position, legal } => match actions.next() {
                Some(&action) => Input::Act { position, action },
                None => break (position, legal),
            },
            other => panic!("{other}"),
        };
        (hand.apply(&input, &mut |event| story.see(&event))).expect("a legal action");
    };
    let structure = Draft::sit_and_go(entries).check().expect("a structure");
    let (left, chips) = (stacks.len() as u32, Chips(stacks.iter().sum()));
    let prospects = Prospects::new(&structure.prizes(entries), left, chips);
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    let played = Holding::all().filter(|&hole| {
        let situation = Situation {
            story: &story,
            position,
            hole,
            legal,
            habits: &[],
        };
        player.decide_in_tournament(&situation, &prospects, rng) != Action::Fold
    });
    played.count() as f64 / Holding::COUNT as f64
}

fn fast(entries: usize) -> Draft {
    Draft {
        levels: Level::standard(60),
        ..Draft::sit_and_go(entries as u32)
    }
}

fn play(draft: Draft, entrants: Vec<Entrant>, seed: u64) -> Vec<Standing> {
    let tournament = Tournament::new(draft.check().expect("a structure"), entrants, seed);
    let standings = tournament.and_then(|mut it| it.play(&mut |_| {}));
    standings.expect("legal play")
}

#[test]
fn a_short_master_plays_for_the_prizes_too() {
    let (master, bubble) = (Strategy::Level(BotLevel::Master).into(), [1_000; 4]);
    for actions in [&[][..], &[ALL_IN]] {
        assert_eq!(
            share_played_by(master, 9, &bubble, actions),
            share_played(9, &bubble, actions)
        );
    }
}

/// The known equilibrium pushes 58% of hands, and calls with 37%.
#[test]
fn heads_up_with_ten_big_blinds_is_near_the_equilibrium() {
    let pushed = share_played(2, &[1_000; 2], &[]);
    let called = share_played(2, &[1_000; 2], &[ALL_IN]);
    assert!((pushed - 0.58).abs() < 0.04, "{pushed}");
    assert!((called - 0.37).abs() < 0.04, "{called}");
}

#[test]
fn on_the_bubble_the_leader_pushes_wider_and_is_called_less() {
    let (stacks, folds) = ([1_000, 1_000, 200, 4_000], [Action::Fold]);
    let pushed = [Action::Fold, ALL_IN, Action::Fold];
    // Four entries play for one prize, and nine for three.
    let [for_chips, on_the_bubble] = [4, 9].map(|entries| {
        [&folds[..], &pushed].map(|actions| share_played(entries, &stacks, actions))
    });
    assert!(
        for_chips[0] < 0.45 && on_the_bubble[0] > 0.9,
        "{for_chips:?} {on_the_bubble:?}"
    );
    assert!(
        on_the_bubble[1] < for_chips[1] / 2.0,
        "{for_chips:?} {on_the_bubble:?}"
    );
}

/// One who opens a sixth of all hands has the price to call with most, so a bluff gains little.
#[test]
fn a_short_stack_pushes_back_by_how_many_hands_the_raiser_has() {
    let (fold, raise) = (Action::Fold, Action::RaiseTo(Chips(230)));
    let stacks = [1_200, 5_000, 5_000, 5_000, 5_000, 5_000];
    let early = share_played(4, &stacks, &[raise, fold, fold, fold]);
    let late = share_played(4, &stacks, &[fold, fold, fold, raise]);
    assert!(early < 0.12 && late > 1.5 * early, "{early} {late}");
}

/// Four of six win alike, and all start short, so nearly every hand is played on the bubble.
#[test]
fn playing_for_the_prizes_beats_playing_as_for_cash() {
    let satellite = Draft {
        stack: Chips(800),
        payouts: Payouts::Tiers(vec![Tier {
            from_entries: 6,
            shares: vec![2_500; 4],
        }]),
        ..fast(6)
    };
    let sides = [Entrant::Tournament(regular()), Entrant::Cash(regular())];
    let lead = |seed| {
        let standings = play(satellite.clone(), sides.repeat(3), seed);
        let signed = |it: &Standing| it.prize.0 * [1, -1][it.entrant % 2];
        standings.iter().map(signed).sum::<i64>() as f64
    };
    let leads: Vec<_> = (0..600).map(lead).collect();
    let mean = leads.iter().sum::<f64>() / 600.0;
    let variance = leads.iter().map(|it| (it - mean).powi(2)).sum::<f64>() / 599.0;
    let half = 1.96 * (variance / 600.0).sqrt();
    assert!(mean > half, "{mean:.0} ± {half:.0}");
}

#[test]
fn any_mix_of_players_plays_legally_to_a_winner() {
    let bots = Strategy::all().map(|it| Entrant::Tournament(it.into()));
    let mix: Vec<_> = bots.chain([Entrant::Absent]).collect();
    for (size, seed) in [2, 3, 10, 19, 28, 100].into_iter().zip(0..) {
        let entrants: Vec<_> = mix.iter().copied().cycle().take(size).collect();
        let standings = play(fast(size), entrants.clone(), seed);
        assert_eq!((standings.len(), standings[0].place), (size, 1));
        let paid: i64 = standings.iter().map(|it| it.prize.0).sum();
        assert_eq!(paid, 1_000 * size as i64);
        assert_eq!(play(fast(size), entrants, seed), standings);
    }
}

#[test]
fn a_tournament_of_absent_players_ends() {
    for seed in 0..10 {
        assert_eq!(play(fast(11), vec![Entrant::Absent; 11], seed).len(), 11);
    }
}
