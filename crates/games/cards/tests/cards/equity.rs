use croupier_cards::{
    Calculation, Card, CardSet, Equity, EquityError, Method, Options, Range, Spot, evaluate,
};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

use crate::{by, calculate, cards, ranges, spot};

#[track_caller]
fn check(players: &[&str], board: &str, showdowns: u64, wins: &[u64]) {
    let equity = calculate(players, board, "", Options::default());
    assert!(equity.exact);
    assert_eq!(equity.showdowns, showdowns);
    assert_eq!(Vec::from_iter(equity.players.iter().map(|p| p.wins)), wins);
}

#[test]
fn known_spots_give_their_exact_counts() {
    check(&["AhKh", "QsQd"], "", 1_712_304, &[787_966, 917_606]);
    check(
        &["AhKh", "QsQd", "JcTc"],
        "",
        1_370_754,
        &[550_125, 561_712, 255_785],
    );
    check(&["AhKh", "QsQd"], "Jh9h2c", 990, &[530, 460]);
    check(
        &["QQ+,AKs", "22+,ATs+"],
        "",
        3_195_159_264,
        &[2_206_655_832, 924_432_756],
    );
}

#[test]
fn a_board_that_plays_is_split_evenly() {
    let equity = calculate(
        &["2c2d", "3c3d", "random"],
        "AsKsQsJsTs",
        "",
        Options::default(),
    );
    for player in equity.players {
        assert_eq!((player.wins, player.ties), (0, 43 * 42 / 2));
        assert!((player.equity - 1.0 / 3.0).abs() < 1e-12);
    }
}

/// Equity by its definition, with no symmetry and no short cuts.
#[derive(Default)]
struct BruteForce {
    showdowns: u64,
    weight: f64,
    /// Wins, ties and the weighted share of the pot.
    players: [(u64, u64, f64); 4],
}

impl BruteForce {
    fn deal(
        &mut self,
        ranges: &[Range],
        hands: &[CardSet],
        board: CardSet,
        used: CardSet,
        weight: f64,
    ) {
        let Some(range) = ranges.get(hands.len()) else {
            return self.run_out(hands, board, &Vec::from(!used), weight);
        };
        for (holding, chance) in range.iter() {
            let hand = CardSet::from(holding);
            if !hand.intersects(used) {
                self.deal(
                    ranges,
                    &[hands, &[hand]].concat(),
                    board,
                    used | hand,
                    weight * chance,
                );
            }
        }
    }

    fn run_out(&mut self, hands: &[CardSet], board: CardSet, deck: &[Card], weight: f64) {
        if board.len() < 5 {
            for (i, &card) in deck.iter().enumerate() {
                self.run_out(hands, board.with(card), &deck[i + 1..], weight);
            }
            return;
        }
        let strengths: Vec<_> = hands.iter().map(|&hand| evaluate(hand | board)).collect();
        let best = strengths.iter().max().unwrap();
        let sharing = strengths
            .iter()
            .filter(|&strength| strength == best)
            .count();
        self.showdowns += 1;
        self.weight += weight;
        for (strength, (wins, ties, share)) in strengths.iter().zip(&mut self.players) {
            if strength == best {
                *(if sharing == 1 { wins } else { ties }) += 1;
                *share += weight / sharing as f64;
            }
        }
    }

    /// Compares the two methods, and says whether the spot can be dealt.
    fn check(players: &[&str], board: CardSet, dead: CardSet) -> bool {
        let case = format!("{players:?} on {board:?} without {dead:?}");
        let (ranges, mut expected) = (ranges(players), Self::default());
        expected.deal(&ranges, &[], board, board | dead, 1.0);
        let Ok(spot) = Spot::new(&ranges, board, dead) else {
            assert_eq!(expected.showdowns, 0, "{case}");
            return false;
        };
        let found: Equity = Calculation::new(&spot, by(Method::Exact))
            .unwrap()
            .finish()
            .unwrap();
        assert_eq!(found.showdowns, expected.showdowns, "{case}");
        for (player, (wins, ties, share)) in found.players.iter().zip(expected.players) {
            assert_eq!((player.wins, player.ties), (wins, ties), "{case}");
            assert!(
                (player.equity - share / expected.weight).abs() < 1e-9,
                "{case}"
            );
        }
        true
    }
}

#[test]
fn random_spots_match_brute_force() {
    let narrow = [
        "AA",
        "AKs",
        "AhKh",
        "QsQd",
        "KK:0.5,AsKs",
        "76s:0.1,5c5d",
        "AcAd,AcKc",
    ];
    let wide = ["TT+,AK", "22+:0.3,AA", "A2s+,KQo:0.75", "T9s-54s,AhKd"];
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(3);
    let (mut deck, mut dealt) = (Card::ALL, 0);
    for round in 0..60 {
        let (choices, count, board) = match round % 3 {
            0 => (&narrow[..], 2, 3),
            1 => (&wide[..], 2, rng.random_range(4..=5)),
            _ => (&narrow[..], rng.random_range(3..=4), 4),
        };
        let players: Vec<_> = (0..count)
            .map(|_| *choices.choose(&mut rng).unwrap())
            .collect();
        deck.shuffle(&mut rng);
        let (board, dead) = deck[..board + rng.random_range(0..3)].split_at(board);
        dealt += u32::from(BruteForce::check(
            &players,
            board.iter().collect(),
            dead.iter().collect(),
        ));
    }
    assert!((30..60).contains(&dealt), "{dealt} spots could be dealt");
}

#[test]
fn suit_symmetry_matches_brute_force_on_a_short_deck() {
    let dead = Card::ALL[..36].iter().collect();
    for players in [
        &["QQ+", "AKs,JJ"][..],
        &["AA,AhKh:0.5", "KQs"],
        &["AhKh", "QsQd"],
        &["AKs", "QJs", "AA"],
    ] {
        assert!(BruteForce::check(players, CardSet::EMPTY, dead));
    }
}

#[test]
fn impossible_spots_name_the_card_or_the_limit() {
    let most_of_the_deck = CardSet::from_iter(&Card::ALL[..44]).to_string();
    let cases: [(&[&str], _, &str, _); 9] = [
        (&["AA"], "", "", "give from 2 to 9 players, not 1"),
        (&["random"; 10], "", "", "give from 2 to 9 players, not 10"),
        (&["AhKh", "AhQd"], "", "", "Ah appears twice"),
        (&["AhKh", "QQ"], "Kh2c3c", "", "Kh appears twice"),
        (&["AA", "KK"], "2c3c4c", "3c", "3c appears twice"),
        (&["AA", "KK"], "2c3c4c5c6c7c", "", "at most 5 cards, not 6"),
        (
            &["KK", "AA"],
            "AsAh2c",
            "Ad",
            "player 2's range is impossible without As Ah Ad",
        ),
        (&["AA", "AA", "AA"], "", "", "too few of As Ah Ad Ac"),
        (&["AA", "KK"], "", &most_of_the_deck, "the limit is 43"),
    ];
    for (players, board, dead, expected) in cases {
        let error = spot(players, board, dead).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn a_costly_spot_is_sampled_unless_it_must_be_exact() {
    let spot = spot(&["random"; 4], "", "").unwrap();
    let refusal = Calculation::new(&spot, by(Method::Exact)).err();
    assert!(matches!(refusal, Some(EquityError::TooCostly(_))));
    let options = Options {
        max_samples: 1000,
        ..Options::default()
    };
    let equity = Calculation::new(&spot, options).unwrap().finish().unwrap();
    assert_eq!((equity.exact, equity.showdowns), (false, 1000));
}

#[test]
fn an_unfinished_count_offers_an_honest_estimate() {
    let spot = spot(&["QQ+,AKs", "22+,ATs+"], "", "").unwrap();
    let mut calculation = Calculation::new(&spot, by(Method::Exact)).unwrap();
    calculation.step();
    let early = calculation.equity().unwrap();
    while !calculation.is_done() {
        let before = calculation.progress();
        calculation.step();
        assert!(calculation.progress() > before);
    }
    let (estimate, truth) = (early.players[0], calculation.equity().unwrap().players[0]);
    assert!(!early.exact && estimate.standard_error < 0.005);
    assert!((estimate.equity - truth.equity).abs() < 4.0 * estimate.standard_error);
    assert_eq!(truth.standard_error, 0.0);
}

#[test]
fn options_out_of_bounds_are_refused() {
    let spot = Spot::new(&ranges(&["AA", "KK"]), cards(""), cards("")).unwrap();
    for (target_error, max_samples) in [
        (f64::NAN, 1),
        (-0.1, 1),
        (1.1, 1),
        (0.1, 0),
        (0.1, u64::MAX),
    ] {
        let options = Options {
            target_error,
            max_samples,
            ..Options::default()
        };
        assert!(Calculation::new(&spot, options).is_err(), "{options:?}");
    }
}
