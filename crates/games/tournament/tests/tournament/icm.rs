//! The independent chip model.

use croupier_game::Chips;
use croupier_tournament::{Draft, IcmError, MAX_STACKS, Prizes, Prospects, icm};

fn assert_close(actual: &[f64], expected: &[f64], tolerance: f64) {
    assert_eq!(actual.len(), expected.len());
    for (a, b) in actual.iter().zip(expected) {
        assert!((a - b).abs() <= tolerance, "{a} is not {b}");
    }
}

fn standard(entries: u32) -> (Prizes, Vec<f64>) {
    let prizes = Draft::sit_and_go(entries).check().unwrap().prizes(entries);
    let listed = (1..=prizes.paid()).map(|place| prizes.of(place).0 as f64);
    (prizes.clone(), listed.collect())
}

#[test]
fn published_examples() {
    let three = icm(&[50.0, 30.0, 20.0], &[70.0, 30.0]).unwrap();
    assert_close(&three, &[45.1786, 32.25, 22.5714], 0.00005);
    let four = icm(&[5e3, 3e3, 1.5e3, 500.0], &[500.0, 300.0, 200.0]).unwrap();
    assert_close(&four, &[377.78, 312.89, 225.60, 83.73], 0.005);
}

#[test]
fn empty_stacks_share_the_last_places_and_extra_prizes_are_gone() {
    let equities = icm(&[0.0, 5.0, 0.0], &[50.0, 30.0, 20.0, 10.0]).unwrap();
    assert_close(&equities, &[25.0, 50.0, 25.0], 1e-12);
}

#[test]
fn a_large_field_shares_the_pool_and_a_single_prize_goes_by_chips() {
    let stacks: Vec<_> = (1..=600).map(|rank| f64::from(rank * rank)).collect();
    let chips: f64 = stacks.iter().sum();
    assert_close(&icm(&stacks, &[chips]).unwrap(), &stacks, 0.01);
    for prizes in [standard(600).1, standard(5_000).1[..600].to_vec()] {
        let equities = icm(&stacks, &prizes).unwrap();
        let pool: f64 = prizes.iter().sum();
        assert_close(&[equities.iter().sum()], &[pool], 1e-7 * pool);
        assert!(equities.is_sorted());
    }
}

/// Against `n` equal stacks, `x` times as much takes the next place with the chance `x / (n + x)`.
#[test]
fn a_large_field_agrees_with_the_closed_form_for_equal_opponents() {
    let prizes = standard(1_000).1;
    for (left, own) in [(131, 0.02), (131, 9.0), (400, 0.5), (40, 3.0)] {
        let (mut expected, mut missed) = (0.0, 1.0);
        for (prize, others) in prizes.iter().zip((0..left).rev()) {
            let takes = own / (others as f64 + own);
            expected += missed * takes * prize;
            missed *= 1.0 - takes;
        }
        let stacks = [vec![own], vec![1.0; left - 1]].concat();
        let equities = icm(&stacks, &prizes).unwrap();
        assert_close(&equities[..1], &[expected], 1e-6 * prizes[0]);
    }
}

#[test]
fn prospects_are_close_to_the_model_and_exact_at_the_last_table() {
    let (prizes, listed) = standard(1_000);
    for left in [12, 60, 131, 300] {
        let prospects = Prospects::new(&prizes, left, Chips(i64::from(left) * 1_000));
        for own in [30.0, 450.0, 1_000.0, 6_000.0] {
            let other = (f64::from(left) * 1_000.0 - own) / f64::from(left - 1);
            let stacks = [vec![own], vec![other; left as usize - 1]].concat();
            let model = icm(&stacks, &listed).unwrap()[0];
            assert_close(&[prospects.value(&stacks[..6], 0)], &[model], 0.01 * model);
        }
        assert_eq!(prospects.value(&[0.0], 0), prizes.of(left).0 as f64);
    }
    let stacks = [500.0, 300.0, 200.0];
    let value = Prospects::new(&prizes, 3, Chips(1_000)).value(&stacks, 1);
    assert_eq!(value, icm(&stacks, &listed).unwrap()[1]);
}

#[test]
fn prospects_last_longer_far_from_the_money_and_count_chips_with_no_prize() {
    let prizes = standard(10_000).0;
    let made_for = |left| Prospects::new(&prizes, left, Chips(100_000_000));
    assert!(made_for(9_000).suit(8_970) && !made_for(9_000).suit(8_900));
    assert!(made_for(1_301).suit(1_301) && !made_for(1_301).suit(1_300));
    assert!(!made_for(9).suit(8) && !made_for(9).suit(10));

    let freeroll = Draft {
        buy_in: Chips::ZERO,
        ..Draft::sit_and_go(2)
    };
    let prospects = Prospects::new(&freeroll.check().unwrap().prizes(2), 2, Chips(10));
    assert_eq!(prospects.value(&[7.0, 3.0], 0), 7.0);
}

#[test]
fn bad_input_is_named() {
    assert_eq!(icm(&[], &[1.0]), Err(IcmError::Stacks(0)));
    assert!(icm(&vec![1.0; MAX_STACKS + 1], &[1.0]).is_err());
    assert_eq!(icm(&[1.0], &[]), Err(IcmError::NoPrize));
    assert_eq!(icm(&[0.0], &[1.0]), Err(IcmError::NoChips));
    for bad in [-1.0, f64::NAN, f64::INFINITY, 1e-300] {
        let message = icm(&[1.0, bad], &[1.0]).unwrap_err().to_string();
        assert!(message.starts_with("stack 2 is"), "{message}");
        assert!(icm(&[1.0], &[bad]).is_err());
    }
}
