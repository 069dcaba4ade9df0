//! A bank that is not the ledger switches off the habits of a cash table.

#[path = "../../../runtime/table-host/examples/dice/rules.rs"]
mod dice;

use std::time::Duration;

use croupier_game::{Chips, Game, PlayerId, Step, Timestamp};
use croupier_table::{Bank, Cash, Chain, Command, Door, Habits, Join, Reply, Table};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

/// As a tournament's: a round waits until the last is recorded, and nobody is removed.
#[derive(Clone, Default)]
struct Strict;

impl Bank for Strict {
    const HABITS: Habits = Habits {
        refills_bots: false,
        forgets_bots_alone: false,
        needs_audience: false,
        removes_absent: false,
    };

    fn allows_round(&self, unconfirmed: usize) -> bool {
        unconfirmed == 0
    }
}

/// Leaves a person alone at a table for good, with nothing shipped. Gives whether they are still
/// seated, and how many rounds were recorded.
fn abandon<B: Bank>() -> (bool, usize) {
    let (mut now, mut rng) = (Timestamp::default(), ChaCha8Rng::seed_from_u64(1));
    let settings = dice::Settings {
        seat_count: 2,
        window: Duration::from_secs(10),
    };
    let mut table = Table::<dice::Dice, B>::open(settings, Door::house(), now, &mut rng);
    let mut apply = |command| {
        table
            .apply(command, &mut Step::new(now, &mut rng))
            .expect("accepted")
    };
    apply(Command::Restore {
        epoch: 0,
        head: Chain::default(),
        stakes: Vec::new(),
    });
    let Reply::Fund(funding) = apply(Command::Join(PlayerId::person(1), Join::default())) else {
        panic!("no buy-in");
    };
    let (transfer, total) = (funding.transfer, Some(Chips(100)));
    apply(Command::Funded { transfer, total });
    while let Some(at) = table.next_wake() {
        now = at;
        table.wake(&mut Step::new(now, &mut rng));
    }
    (table.seats().people() == 1, table.books().records().len())
}

#[test]
fn a_cash_table_removes_the_absent_and_forgets_rounds_with_no_person() {
    assert_eq!(abandon::<Cash>(), (false, 0));
}

#[test]
fn another_bank_keeps_them_and_deals_only_when_the_last_round_is_recorded() {
    assert_eq!(abandon::<Strict>(), (true, 1));
}
