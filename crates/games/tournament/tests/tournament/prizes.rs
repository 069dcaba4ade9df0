//! The standard payout table.

use croupier_game::Chips;
use croupier_tournament::{Draft, MAX_ENTRIES, Structure};

fn structure(buy_in: i64, guarantee: i64) -> Structure {
    let draft = Draft {
        buy_in: Chips(buy_in),
        guarantee: Chips(guarantee),
        min_entries: 2,
        ..Draft::sit_and_go(MAX_ENTRIES)
    };
    draft.check().unwrap()
}

#[test]
fn every_field_is_paid_its_pool_to_the_chip_in_order() {
    let most = Chips::MAX_AMOUNT.0;
    for (buy_in, guarantee) in [(0, 0), (0, 1), (0, 101), (1, 0), (997, 50_000), (7, most)] {
        let structure = structure(buy_in, guarantee);
        for entries in (2..1_000).chain([6_643, 253_692, MAX_ENTRIES]) {
            let prizes = structure.prizes(entries);
            let (mut sum, mut place, mut above) = (0, 0, Chips::MAX_AMOUNT);
            for band in prizes.bands() {
                assert!(band.first == place + 1 && band.prize.is_positive() && band.prize <= above);
                sum += band.prize.0 * i64::from(band.last - place);
                (place, above) = (band.last, band.prize);
            }
            assert_eq!(sum, guarantee.max(buy_in * i64::from(entries)));
            assert!(place < entries);
        }
    }
}

/// That tournament paid 855: 15.5%, 11.5% and 8.1% to the first three, and 1.8 buy-ins to the last.
#[test]
fn a_large_field_is_paid_much_as_a_real_one_was() {
    let prizes = structure(1_000, 0).prizes(6_643);
    assert!(prizes.paid().abs_diff(855) < 10);
    for (place, percent) in [(1, 15.5), (2, 11.5), (3, 8.1)] {
        let paid = prizes.of(place).0 as f64 / 66_430.0;
        assert!((paid - percent).abs() < 1.3, "{place}: {paid}");
    }
    assert!((1_800..1_850).contains(&prizes.of(prizes.paid()).0));
    assert_eq!(prizes.of(prizes.paid() + 1), Chips::ZERO);
}
