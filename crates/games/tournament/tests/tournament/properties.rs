//! Thousands of seeded tournaments, with made-up hands and everything that can go wrong.

use std::collections::BTreeMap;
use std::time::Duration;

use croupier_game::Chips;
use croupier_tournament::{
    Command, Director, Draft, Finish, Level, Pause, Payouts, Period, Permit, Rows, Stage, Start,
    TableId, Tier,
};
use rand::rngs::Xoshiro256PlusPlus as Rng;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{RngExt, SeedableRng};

use crate::invariants::Observer;
use crate::room::{Room, player, scheduled};

/// How often each rare thing happened, to show that the runs reach it.
type Seen = BTreeMap<&'static str, u32>;

/// Settings, and a field that is often one short of filling its tables, or one over.
fn draft(rng: &mut Rng) -> (Draft, u32) {
    let seats = rng.random_range(2..=9);
    let tables = *[1, 1, 2, 2, 3, 4, 5, 7].choose(rng).unwrap();
    let tables = if rng.random_ratio(1, 200) { 30 } else { tables };
    let players = (u32::from(seats) * tables + rng.random_range(0..=3) - 1).max(2);
    let mut levels = Level::standard(rng.random_range(5..60));
    for level in &mut levels {
        level.break_seconds = *[0, 0, 8].choose(rng).unwrap();
    }
    // Many places, and a jump that puts players who are already out into the money.
    let tier = |from_entries, places: u16| Tier {
        from_entries,
        shares: vec![10_000 / places; places.into()],
    };
    let generous = vec![tier(2, 1), tier(6, 4), tier(14, 10), tier(28, 25)];
    let mut draft = Draft {
        buy_in: Chips(*[0, 1, 997].choose(rng).unwrap()),
        guarantee: Chips(*[0, 7, 10_001].choose(rng).unwrap()),
        min_entries: rng.random_range(2..=players),
        max_entries: players + rng.random_range(0..30),
        seats,
        stack: Chips(*[1, 3, 10_000].choose(rng).unwrap()),
        late_entry_levels: rng.random_range(1..5),
        reentries: rng.random_range(0..3),
        levels,
        payouts: [Payouts::Standard, Payouts::Tiers(generous)][rng.random_range(0..2)].clone(),
        ..scheduled()
    };
    if rng.random_ratio(1, 4) {
        (draft.start, draft.max_entries) = (Start::WhenFull, players);
        (draft.late_entry_levels, draft.reentries) = (0, 0);
    }
    (draft, players)
}

fn hand(permit: &Permit, rng: &mut Rng) -> Command {
    let mut stacks: Vec<_> = permit.players.iter().map(|it| it.stack).collect();
    let winner = rng.random_range(0..stacks.len());
    for _ in 0..*[0, 1, 1, 1, 1, 2, 2, 9].choose(rng).unwrap() {
        let loser = rng.random_range(0..stacks.len());
        let lost = stacks[loser] / rng.random_range(1..=3);
        stacks[loser] -= lost;
        stacks[winner] += lost;
    }
    let ticket = permit.ticket;
    Command::Record { ticket, stacks }
}

fn command(observer: &Observer, players: u32, rng: &mut Rng) -> Command {
    let header = &observer.rows.header;
    let player = player(rng.random_range(0..players * 3 / 2));
    let pause = *[Pause::Operator, Pause::Outage].choose(rng).unwrap();
    let permit = observer.permits.values().choose(rng);
    match (rng.random_range(0..1_000), permit) {
        (0, _) => Command::Cancel,
        (1..10, _) => Command::Pause(pause),
        (10..200, _) if !header.pauses.is_empty() => Command::Resume(pause),
        (10..30, _) => Command::Withdraw(player),
        (30..40, _) => {
            let absent = rng.random();
            Command::SetAbsent { player, absent }
        }
        (40..70, _) => Command::Rebuild {
            table: TableId(rng.random_range(0..=header.table_rows)),
            epoch: rng.random_range(0..2),
        },
        (70..110, Some(permit)) => Command::Void(permit.ticket),
        (110..350, _) if !header.entry_closed => Command::Enter(player),
        (_, Some(permit)) => hand(permit, rng),
        _ if header.stage == Stage::Registering => Command::Enter(player),
        _ => Command::Wake,
    }
}

/// The rows that a replica which last saw `old` would read.
fn changed_since(old: &Rows, mut new: Rows) -> Rows {
    (new.entries).retain(|row| old.entries.get(row.id.0 as usize) != Some(row));
    (new.tables).retain(|row| old.tables.get(row.id.0 as usize) != Some(row));
    new
}

/// With `failovers`, the director is now and then lost, and another replica takes over.
fn play(seed: u64, failovers: bool, seen: &mut Seen) -> Vec<Finish> {
    let rng = &mut Rng::seed_from_u64(seed);
    let (draft, players) = draft(rng);
    let (mut room, mut observer) = (Room::entered(draft, 0, seed), Observer::default());
    let (structure, mut replica) = (room.director.structure().clone(), room.director.clone());
    let mut note = |what, happened: bool| *seen.entry(what).or_default() += u32::from(happened);
    for step in 0.. {
        assert!(step < 20_000, "it does not end");
        let command = match step < players - u32::from(seed.is_multiple_of(10)) {
            true => Command::Enter(player(step)),
            false => {
                let seconds = *[0, 1, 1, 1, 1, 2, 2, 3, 5, 60].choose(rng).unwrap();
                room.now = room.now + Duration::from_secs(seconds);
                command(&observer, players, rng)
            }
        };
        if let Ok(changes) = room.ask(command.clone()) {
            let (header, was) = (&changes.rows.header, observer.rows.header.clone());
            let on_break = header.clock.is_some_and(|it| it.period() == Period::Break);
            let reentered = changes.rows.entries.iter().any(|it| it.reentry > 0);
            let ends_round = was.hand_for_hand && was.entry_closed && !header.hand_for_hand;
            note("a break", on_break);
            note("a re-entry", reentered);
            note(
                "several out in a round",
                ends_round && changes.finishes.len() > 1,
            );
            note(
                "an open bubble",
                header.hand_for_hand && !header.entry_closed,
            );
            note("a cancellation", header.stage == Stage::Cancelled);
            note("too few", header.stage == Stage::TooFewEntries);
            observer.see(&command, &changes, &structure);
        }
        if failovers && step % 7 == 0 {
            assert_eq!(room.director.rows(), observer.rows);
            let stale = std::mem::replace(&mut replica, room.director.clone());
            let newer = changed_since(&stale.rows(), observer.rows.clone());
            room.director = stale.catch_up(newer).unwrap();
        } else if failovers && step % 61 == 0 {
            let stored = rmp_serde::to_vec(&observer.rows).unwrap();
            let rows = rmp_serde::from_slice(&stored).unwrap();
            room.director = Director::restore(structure.clone(), rows).unwrap();
        }
        if room.director.is_over() {
            break;
        }
    }
    assert_eq!(room.director.rows(), observer.rows);
    observer.check_end(&structure)
}

/// Names the seed of a run that panics.
struct Seed(u64);

impl Drop for Seed {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("the seed was {}", self.0);
        }
    }
}

#[test]
fn every_tournament_keeps_the_rules_and_ends() {
    let mut seen = Seen::new();
    for seed in (0..3_000).map(Seed) {
        play(seed.0, false, &mut seen);
    }
    assert!(seen.values().all(|&times| times >= 10), "{seen:?}");
}

#[test]
fn a_director_rebuilt_from_rows_plays_on_as_the_old_one_would() {
    let seen = &mut Seen::new();
    for seed in (3_000..3_500).map(Seed) {
        assert_eq!(play(seed.0, true, seen), play(seed.0, false, seen));
    }
}
