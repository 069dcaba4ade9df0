//! Rounds at a shared table.

#[path = "../../../table/tests/support/mod.rs"]
mod support;

use croupier_table::{Command, Entry, Refusal, Request};
use support::{PAUSE, Rig, WINDOW, terms};

use super::*;

type Outcome = Result<(), Refusal<Violation>>;

fn settings(wheel: Wheel) -> Settings {
    Settings {
        terms: terms(),
        wheel,
        max_straight_bet: Chips(20),
    }
}

impl Rig<Roulette> {
    fn landing_on(number: u8, players: u8) -> Self {
        let mut rig = Self::new(settings(Wheel::SingleZero), players, 1);
        rig.order(Command::Order(SetNextNumber(Pocket(number))));
        rig
    }

    fn change(&mut self, seat: u8, change: Change) -> Outcome {
        let what = Move {
            round: self.view().unwrap().id,
            is_finished: matches!(change, Change::Keep),
            entropy: vec![seat],
            change,
        };
        self.ask(seat, Request::Play(what)).map(drop)
    }

    fn place(&mut self, seat: u8, bets: &[(&str, i64)]) -> Outcome {
        let named = |(name, chips): &(&str, i64)| ((*name).to_owned(), Chips(*chips));
        self.change(seat, Change::Place(bets.iter().map(named).collect()))
    }
}

#[test]
fn every_spot_is_found_by_its_name_and_every_pocket_is_on_the_wheel() {
    for wheel in [Wheel::SingleZero, Wheel::DoubleZero] {
        for bet in wheel.bets() {
            assert_eq!(wheel.bet_named(&bet.to_string()), Some(bet));
        }
        let mut clockwise: Vec<_> = wheel.clockwise().collect();
        let is_numbered = |pocket: &Pocket| (1..=36).contains(&pocket.0);
        let mut pairs = clockwise.windows(2).filter(|it| it.iter().all(is_numbered));
        assert!(pairs.all(|pair| pair[0].is_red() != pair[1].is_red()));
        clockwise.sort();
        assert!(clockwise.into_iter().eq(wheel.pockets()));
    }
    let named = |wheel: Wheel, name| wheel.bet_named(name).map(|bet| bet.to_string());
    for (typed, clean) in [
        (" RED ", "red"),
        ("Dozen 2", "dozen-2"),
        ("2, 00,0", "0-00-2"),
    ] {
        assert_eq!(named(Wheel::DoubleZero, typed).as_deref(), Some(clean));
    }
    for name in ["", "00", "37", "1-3", "green", "999"] {
        assert_eq!(named(Wheel::SingleZero, name), None, "{name}");
    }
}

#[test]
fn bets_are_wholly_in_or_refused() {
    let mut rig = Rig::landing_on(17, 1);
    let range = |name, max| Violation::OutOfRange {
        spot: Wheel::SingleZero.bet_named(name).unwrap(),
        min: Chips(2),
        max: Chips(max),
    };
    rig.place(1, &[("17", 15)]).unwrap();
    for (second, violation) in [
        (("1-3", 5), Violation::NoSuchSpot(1)),
        (("17", 6), range("17", 20)),
        (("17", -1), range("17", 20)),
        (("1-2", 1), range("1-2", 40)),
        (("odd", i64::MAX), range("odd", 360)),
        (("odd", 180), BetRefusal::StackTooSmall(Chips(200)).into()),
    ] {
        assert_eq!(rig.place(1, &[("red", 10), second]), Err(violation.into()));
    }
    assert_eq!(
        rig.place(1, &[("red", 1); MAX_BETS]),
        Err(Violation::TooManyBets.into())
    );
    rig.change(1, Change::Keep).unwrap();
    assert_eq!(rig.stack(1), Some(200 + 15 * 35));
}

#[test]
fn undo_clear_and_repeat() {
    let mut rig = Rig::landing_on(0, 1);
    for change in [Change::Undo, Change::Clear, Change::Repeat, Change::Keep] {
        assert_eq!(rig.change(1, change), Err(Violation::NoBets.into()));
    }
    rig.place(1, &[("even", 10), ("0", 2)]).unwrap();
    rig.place(1, &[("even", 30)]).unwrap();
    rig.change(1, Change::Undo).unwrap();
    assert_eq!(rig.stack(1), Some(188));
    rig.wait(WINDOW + PAUSE);
    assert_eq!(rig.stack(1), Some(260));
    assert_eq!(rig.view().unwrap().earlier_results, [Pocket::ZERO]);
    rig.change(1, Change::Repeat).unwrap();
    assert_eq!(rig.stack(1), Some(248));
    rig.change(1, Change::Clear).unwrap();
    assert_eq!(
        (rig.stack(1), rig.view().unwrap().closes_at),
        (Some(260), None)
    );
}

#[test]
fn the_wheel_waits_for_everyone_and_a_leaver_pays() {
    let mut rig = Rig::landing_on(2, 3);
    rig.place(1, &[("red", 50)]).unwrap();
    rig.ask(1, Request::Leave { after_hand: false }).unwrap();
    assert_eq!(rig.change(1, Change::Clear), Err(Refusal::Leaving));
    rig.place(2, &[("black", 10)]).unwrap();
    rig.change(2, Change::Keep).unwrap();
    assert!(rig.view().unwrap().result.is_none());
    rig.ask(3, Request::SitOut).unwrap();
    assert_eq!(
        rig.place(2, &[("2", 5)]),
        Err(Violation::Bet(BetRefusal::Closed).into())
    );
    let [Entry::Hand { house, .. }, Entry::CashOut(_)] = rig.table.books().entries() else {
        panic!("the round must come before the cash-out");
    };
    assert_eq!(
        (*house, rig.stack(1), rig.stack(2)),
        (Chips(40), None, Some(210))
    );
}

#[test]
fn the_number_follows_from_the_seed_that_was_committed_to() {
    let mut rig = Rig::<Roulette>::new(settings(Wheel::LaPartage), 1, 7);
    rig.place(1, &[("red", 74), ("5", 2)]).unwrap();
    let open = rig.view().unwrap();
    assert!(open.proof.is_none() && open.result.is_none());
    rig.change(1, Change::Keep).unwrap();
    let (proof, record) = (
        rig.view().unwrap().proof.unwrap(),
        &rig.table.books().records()[0],
    );
    assert_eq!(proof.commitment(), open.commitment);
    assert_eq!(proof.entropy().get(1), Some(&[1][..]));
    assert_eq!(u32::from(record.result.0), proof.draw(|below| below(37)));
    assert!((record.odds_cost(&record.bettors[0]) - (1.0 + 2.0 / 37.0)).abs() < 1e-9);
}

#[test]
fn a_failure_returns_the_bets_and_discards_the_seed() {
    let mut rig = Rig::landing_on(1, 1);
    rig.place(1, &[("black", 50)]).unwrap();
    rig.order(Command::Diverged { epoch: 0 });
    assert!(rig.view().is_none() && rig.table.books().entries().is_empty());
    assert_eq!(rig.stack(1), Some(200));
}
