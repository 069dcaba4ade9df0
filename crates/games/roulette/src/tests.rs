//! The layouts and their edges against the published ones.

use croupier_game::Chips;

use crate::BetKind::*;
use crate::*;

fn on(wheel: Wheel, numbers: &[u8]) -> Option<Bet> {
    wheel.bet_on(numbers.iter().map(|&number| Pocket(number)))
}

#[test]
fn a_single_zero_layout_has_157_bets() {
    let bets = Wheel::SingleZero.bets();
    let kinds = bets.chunk_by(|a, b| (a.kind(), a.pays()) == (b.kind(), b.pays()));
    let found: Vec<_> = kinds
        .map(|all| (all[0].kind(), all.len(), all[0].pays()))
        .collect();
    let published = [
        (Straight, 37, 35),
        (Split, 60, 17),
        (Street, 12, 11),
        (Trio, 2, 11),
        (Corner, 22, 8),
        (FirstFour, 1, 8),
        (SixLine, 11, 5),
        (Dozen, 3, 2),
        (Column, 3, 2),
        (EvenMoney, 6, 1),
    ];
    assert_eq!(found, published);
    assert!(bets.is_sorted_by(|a, b| a < b));
}

#[test]
fn every_bet_has_its_published_edge() {
    for wheel in [Wheel::SingleZero, Wheel::DoubleZero, Wheel::LaPartage] {
        for bet in wheel.bets() {
            let published = match (wheel, bet.kind()) {
                (Wheel::DoubleZero, FirstFive) => "7.89",
                (Wheel::DoubleZero, _) => "5.26",
                (Wheel::LaPartage, EvenMoney) => "1.35",
                _ => "2.70",
            };
            assert_eq!(
                format!("{:.2}", wheel.house_edge(bet) * 100.0),
                published,
                "{bet:?}"
            );
        }
    }
}

/// Whether the bet of this name wins on the pocket of this label, from the names alone.
fn wins(name: &str, label: &str) -> bool {
    const REDS: [u8; 18] = [
        1, 3, 5, 7, 9, 12, 14, 16, 18, 19, 21, 23, 25, 27, 30, 32, 34, 36,
    ];
    let number: u8 = label.parse().unwrap();
    match name.split('-').collect::<Vec<_>>()[..] {
        [first, ..] if first.parse::<u8>().is_ok() => name.split('-').any(|each| each == label),
        _ if number == 0 => false,
        ["dozen", which] => number.div_ceil(12).to_string() == which,
        ["column", which] => ((number - 1) % 3 + 1).to_string() == which,
        ["red"] => REDS.contains(&number),
        ["black"] => !REDS.contains(&number),
        ["odd"] => number % 2 == 1,
        ["even"] => number.is_multiple_of(2),
        ["low"] => number < 19,
        ["high"] => number > 18,
        _ => panic!("{name}"),
    }
}

#[test]
fn every_bet_is_paid_rightly_on_every_number() {
    for wheel in [Wheel::SingleZero, Wheel::DoubleZero, Wheel::LaPartage] {
        for bet in wheel.bets() {
            let pays = match bet.kind() {
                Straight => 35,
                Split => 17,
                Street | Trio => 11,
                Corner | FirstFour => 8,
                FirstFive => 6,
                SixLine => 5,
                Dozen | Column => 2,
                EvenMoney => 1,
            };
            for pocket in wheel.pockets() {
                let (name, label) = (bet.to_string(), pocket.to_string());
                let due = match (wheel, pays, &*label) {
                    _ if wins(&name, &label) => 10 * pays,
                    (Wheel::LaPartage, 1, "0") => -5,
                    _ => -10,
                };
                assert_eq!(
                    wheel.net(bet, Chips(10), pocket).0,
                    due,
                    "{name} on {label}"
                );
            }
        }
    }
}

#[test]
fn zero_is_not_even_and_a_bet_on_it_is_paid() {
    for (wheel, zero) in [
        (Wheel::SingleZero, Pocket::ZERO),
        (Wheel::DoubleZero, Pocket::DOUBLE_ZERO),
    ] {
        assert_eq!(
            wheel.net(wheel.bet_on([zero]).unwrap(), Chips(3), zero),
            Chips(105)
        );
        for outside in wheel.bets().into_iter().filter(|bet| bet.kind() >= Dozen) {
            assert_eq!(wheel.net(outside, Chips(3), zero), Chips(-3));
        }
    }
    assert_eq!(
        Wheel::LaPartage.net(Bet::red(), Chips(7), Pocket::ZERO),
        Chips(-4)
    );
}

#[test]
fn only_numbers_that_touch_make_a_bet() {
    let reds = Bet::red().pockets().map(|pocket| pocket.0);
    assert!(reds.eq([
        1, 3, 5, 7, 9, 12, 14, 16, 18, 19, 21, 23, 25, 27, 30, 32, 34, 36
    ]));
    assert_eq!(
        on(Wheel::SingleZero, &[36, 32, 35, 33]).map(Bet::kind),
        Some(Corner)
    );
    for apart in [&[3, 4][..], &[2, 3, 4], &[3, 4, 6, 7], &[37], &[]] {
        assert_eq!(on(Wheel::SingleZero, apart), None);
    }
    assert_eq!(on(Wheel::DoubleZero, &[0, 3]), None);
}

#[test]
fn each_system_sizes_its_bets() {
    let bets = |system| {
        let mut bettor = Bettor::new(system, 8);
        let bet = |result| {
            let units = bettor.units();
            bettor.learn(result == 'W');
            units.to_string()
        };
        "LLLLWWWWL".chars().map(bet).collect::<String>()
    };
    assert_eq!(
        System::ALL.map(bets),
        [
            "111111111",
            "124811111",
            "123454321",
            "112352111",
            "111112412"
        ]
    );
}
