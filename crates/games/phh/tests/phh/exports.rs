//! What we write reads back as the same hand.

use croupier_game::Timestamp;
use croupier_holdem::hand::{Hand, History, Hole, Input, Setup};
use croupier_phh::{Export, export, sections};

use crate::random_hand::RandomHand;
use crate::read;

/// A random hand, after which some of the players show their cards.
pub fn random_history(seed: u64) -> History {
    played(seed, false)
}

fn played(seed: u64, is_raked: bool) -> History {
    let mut random = RandomHand::new(seed);
    let rake = is_raked.then(|| random.rake());
    let mut history = History::new(Setup {
        rake,
        ..random.setup()
    });
    let mut hand = Hand::new(&history.setup, &mut |_| {}).expect("a valid setup");
    while let Some(input) = random.input(&hand) {
        (history.apply(&mut hand, input, &mut |_| {})).expect("a legal input");
    }
    let (position, cards) = (seed as usize % 20, Hole::UNKNOWN);
    if (hand.players().get(position)).is_some_and(|player| player.shown().is_none()) {
        let show = Input::Show { position, cards };
        (history.apply(&mut hand, show, &mut |_| {})).expect("an optional show");
    }
    history
}

pub fn plain(history: &History) -> Export<'_> {
    Export {
        history,
        players: &[],
        seats: &[],
        table: "Main",
        hand: 1,
        time: Timestamp::from_millis(1_709_251_199_999),
        proof: None,
    }
}

#[test]
fn an_export_replays_to_the_same_stacks_under_the_same_structure() {
    for seed in 0..1500 {
        let history = random_history(seed).seen_by(Some(0));
        let text = export(&plain(&history));
        let hand = read(&text).and_then(|record| record.play(&mut |_| {}));
        let replayed = hand.map(|hand| (hand.stacks(), hand.structure()));
        assert_eq!(
            replayed,
            Ok((history.finishing_stacks, history.setup.structure)),
            "{text}"
        );
    }
}

#[test]
fn a_raked_export_replays_as_recorded() {
    for seed in 0..300 {
        let history = played(seed, true).seen_by(Some(0));
        let text = export(&plain(&history));
        let record = read(&text).unwrap();
        assert_eq!(record.setup().rake, history.setup.rake, "{text}");
        assert_eq!(
            record.replay().unwrap().matches_record,
            Some(true),
            "{text}"
        );
    }
}

#[test]
fn rake_fields_are_read_in_the_hands_unit_and_checked() {
    let hand = |rake: &str| {
        read(&format!(
            "variant = 'NT'\nantes = [0, 0]\nblinds_or_straddles = [5, 10]\nmin_bet = 10
             starting_stacks = [100, 100]\nfinishing_stacks = [90, 109.5]\n{rake}
             actions = ['d dh p1 ????', 'd dh p2 ????', 'p2 cbr 30', 'p1 f']"
        ))
    };
    let capped = "_rake_basis_points = 500\n_rake_cap = 0.5";
    assert_eq!(crate::payout(hand(capped)), "90 109.5");
    assert_eq!(crate::payout(hand("_rake_basis_points = 500")), "90 109");
    assert_eq!(
        crate::payout(hand("_rake_cap = 'another tool has this field'")),
        "90 110"
    );
    assert_eq!(
        crate::payout(hand("_rake_basis_points = 10001")),
        "_rake_basis_points: expected a whole number from 0 to 10000"
    );
    for (taken, is_right) in [("0.5", true), ("0.4", false)] {
        let outcome = hand(&format!("{capped}\n_rake_taken = {taken}"))
            .unwrap()
            .replay();
        assert_eq!(outcome.unwrap().matches_record, Some(is_right));
    }
}

#[test]
fn names_stay_text_and_the_time_is_utc() {
    let history = random_history(1);
    let names = ["Zoë \"O'Neil\" \\", "\"\"\"\n[2]\nvariant = 'PO'\u{1b}"].map(String::from);
    let hand = Export {
        players: &names,
        table: &names[1],
        ..plain(&history)
    };
    let text = format!("[1]\n{}", export(&hand));
    assert_eq!(sections(&text).count(), 1);
    assert!(!text.contains('\u{1b}'));

    let file: toml::Table = text.parse().unwrap();
    assert_eq!(file["1"]["players"], toml::Value::from(names.to_vec()));
    assert!(text.contains("year = 2024\nmonth = 2\nday = 29\ntime = 23:59:59\n"));
}
