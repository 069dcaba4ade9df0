//! The published figures are from Hugues Hoppe's and Eric Farmer's calculators.

use croupier_blackjack::*;

fn rules(decks: u8, dealer_hits_soft_17: bool) -> HouseRules {
    HouseRules {
        decks,
        dealer_hits_soft_17,
        ..HouseRules::default()
    }
}

fn edge_in_percent(rules: HouseRules) -> f64 {
    Odds::new(rules).house_edge() * 100.0
}

#[test]
fn edges_are_within_the_published_ranges() {
    let no_surrender = HouseRules {
        surrender: false,
        ..rules(8, true)
    };
    for (rules, by_cards, by_total) in [
        (rules(6, false), 0.33027, 0.333),
        (rules(6, true), 0.52719, 0.530),
        (rules(1, false), -0.20398, -0.161),
        (rules(1, true), -0.02928, 0.013),
        (rules(8, true), 0.55300, 0.555),
        (no_surrender, 0.64455, 0.646),
    ] {
        let edge = edge_in_percent(rules);
        assert!(
            (by_cards - 0.005..=by_total + 0.005).contains(&edge),
            "{edge} for {rules:?}"
        );
    }
}

#[test]
fn the_dealers_outcomes_agree_to_five_decimals() {
    for (hits_soft_17, published) in [
        (
            false,
            [
                0.145245, 0.139258, 0.133685, 0.179527, 0.072874, 0.047489, 0.281921,
            ],
        ),
        (
            true,
            [
                0.133459, 0.141205, 0.135682, 0.181531, 0.074874, 0.047489, 0.285760,
            ],
        ),
    ] {
        let dealer = Odds::new(rules(6, hits_soft_17)).dealer_outcomes();
        let ours = dealer
            .totals
            .into_iter()
            .chain([dealer.blackjack, dealer.bust]);
        for (ours, published) in ours.zip(published) {
            assert!((ours - published).abs() < 1e-6, "{ours} and {published}");
        }
    }
}

#[test]
fn each_rule_moves_the_edge_its_own_way() {
    let base = HouseRules::default();
    let usual = edge_in_percent(base);
    // A blackjack that wins comes once in 22 rounds, and 6:5 takes 0.3 of a bet from each.
    let six_to_five = edge_in_percent(HouseRules {
        blackjack_pays: Payout::SixToFive,
        ..base
    });
    assert!(
        (six_to_five - usual - 30.0 * 0.04532).abs() < 0.001,
        "{six_to_five}"
    );
    for (rules, favours_house) in [
        (
            HouseRules {
                dealer_peeks: false,
                ..base
            },
            true,
        ),
        (
            HouseRules {
                doubling: Doubling::NineToEleven,
                ..base
            },
            true,
        ),
        (
            HouseRules {
                double_after_split: false,
                ..base
            },
            true,
        ),
        (
            HouseRules {
                max_hands: 2,
                ..base
            },
            true,
        ),
        (
            HouseRules {
                resplit_aces: true,
                ..base
            },
            false,
        ),
        (
            HouseRules {
                hit_split_aces: true,
                ..base
            },
            false,
        ),
    ] {
        let gain = (edge_in_percent(rules) - usual) * if favours_house { 1.0 } else { -1.0 };
        assert!((0.03..0.25).contains(&gain), "{gain} for {rules:?}");
    }
}

#[test]
fn the_chart_has_the_well_known_plays() {
    let chart = Odds::new(HouseRules::default()).chart();
    let row = |kind, number| {
        let row = chart
            .iter()
            .find(|row| (row.kind, row.number) == (kind, number))
            .unwrap();
        (row.plays
            .iter()
            .map(|play| ['S', 'H', 'D', 'P', 'R'][play.best as usize]))
        .collect::<String>()
    };
    assert_eq!(row(RowKind::Hard, 11), "DDDDDDDDDH");
    assert_eq!(row(RowKind::Hard, 12), "HHSSSHHHHH");
    assert_eq!(row(RowKind::Hard, 16), "SSSSSHHRRR");
    assert_eq!(row(RowKind::Soft, 18), "SDDDDSSHHH");
    assert_eq!(row(RowKind::Pair, 9), "PPPPPSPPSS");
    assert_eq!(row(RowKind::Pair, 11), "PPPPPPPPPP");
}

#[test]
fn a_deck_that_is_nearly_played_out_still_gives_numbers() {
    let rules = HouseRules {
        decks: 1,
        ..HouseRules::default()
    };
    let (odds, cards) = (Odds::new(rules), croupier_cards::Card::ALL);
    // A pair of twos against an ace, with only the last few of the other cards unseen.
    let hand = Holding::of([cards[0], cards[1]]);
    for unseen in 0..6 {
        let seen = Situation {
            hand,
            upcard: Value::ACE,
            others: cards[2 + unseen..51].iter().copied().collect(),
            hand_count: 1,
            legal: rules.actions(hand, 1),
        };
        assert!(odds.values(&seen).iter().all(|(_, it)| it.abs() <= 8.0));
        assert!(
            odds.insurance(seen.others + hand.pair().unwrap())
                .is_finite()
        );
    }
}
