//! Settings are checked once, wherever they come from.

use croupier_game::Chips;
use croupier_tournament::{Draft, Payouts, Start, Structure, Tier};

use crate::room::scheduled;

fn tiers(all: &[(u32, &[u16])]) -> Payouts {
    let tier = |&(from_entries, shares): &(u32, &[u16])| Tier {
        from_entries,
        shares: shares.into(),
    };
    Payouts::Tiers(all.iter().map(tier).collect())
}

#[test]
fn each_mistake_is_named() {
    let refused = |mistake: fn(&mut Draft), expected: &str| {
        let mut draft = scheduled();
        mistake(&mut draft);
        let message = draft.check().unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    };
    refused(|it| it.seats = 10, "seats is 10, and must be from 2 to 9");
    refused(|it| it.max_entries = 0, "max_entries is 0");
    refused(|it| it.min_entries = 101, "min_entries is 101");
    refused(|it| it.buy_in = Chips::MAX_AMOUNT, "buy_in is");
    refused(|it| it.fee = Chips(-1), "fee is -1");
    refused(|it| it.stack = Chips::ZERO, "stack is 0");
    refused(|it| it.levels.clear(), "the number of levels is 0");
    refused(|it| it.levels.swap(1, 2), "big_blind of level 3 is 150");
    refused(|it| it.levels[0].ante = Chips(101), "ante of level 1");
    refused(|it| it.levels[4].seconds = 0, "seconds of level 5");
    refused(|it| it.late_entry_levels = 57, "late_entry_levels is 57");
    refused(|it| it.late_entry_levels = 0, "only during late entry");
    refused(|it| it.start = Start::WhenFull, "no late entry");
    refused(|it| it.payouts = tiers(&[]), "payout tiers is 0");
    refused(|it| it.payouts = tiers(&[(3, &[10_000])]), "from_entries");
    refused(|it| it.payouts = tiers(&[(2, &[9_000])]), "add up to 9000");
    refused(|it| it.payouts = tiers(&[(2, &[1, 9_999])]), "share 2 of");
    refused(|it| it.payouts = tiers(&[(2, &[1; 3])]), "number of shares");
}

#[test]
fn a_stored_structure_is_checked_when_it_is_read() {
    let read = |bytes: Vec<u8>| rmp_serde::from_slice::<Structure>(&bytes);
    let good = scheduled().check().unwrap();
    assert_eq!(read(rmp_serde::to_vec_named(&good).unwrap()).unwrap(), good);
    let bad = Draft {
        seats: 0,
        ..scheduled()
    };
    let error = read(rmp_serde::to_vec_named(&bad).unwrap()).unwrap_err();
    assert!(error.to_string().contains("seats is 0"));
}

#[test]
fn the_tier_follows_the_size_of_the_field() {
    let draft = Draft {
        payouts: tiers(&[(2, &[10_000]), (10, &[7_000, 3_000])]),
        ..scheduled()
    };
    let structure = draft.check().unwrap();
    let first = [9, 10, 100].map(|entries| structure.prizes(entries).of(1).0);
    assert_eq!(first, [9_000, 7_000, 70_000]);
}
