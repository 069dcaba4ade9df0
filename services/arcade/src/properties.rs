//! Random commands, wake-ups and outages against every kind of match, on virtual time.

use std::collections::BTreeSet;
use std::mem::discriminant;
use std::time::Duration;

use croupier_api::arcade::v1::{self as pb, r#match::State};
use croupier_client::arcade::apply_event;
use croupier_game::matches::{Request, Setup};
use croupier_game::turns::{Level, Play};
use croupier_game::{Game, PlayerId, Step, Timestamp};
use croupier_grid::Cell;
use croupier_reflex::Hit;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::catalog::Catalog;
use crate::room::{Command, Room};

const GAMES: &str = "
    grid.solo = { width = 2, height = 2, in_a_row = 2, seat_count = 1 }
    grid.pair = { width = 3, height = 3, in_a_row = 3 }
    grid.trio = { width = 3, height = 3, in_a_row = 3, seat_count = 3 }
    reflex.duel = { target_score = 2, countdown = '1500ms' }
    reflex.melee = { target_score = 2, seat_count = 3, countdown = '0s' }";

/// Usually a command that could be accepted.
fn random_command(seen: &pb::Match, rng: &mut ChaCha8Rng) -> Command {
    let seated = seen.seats.get(rng.random_range(0..3));
    let player = seated.map_or(PlayerId::person(rng.random_range(0..4)), |seat| {
        seat.player_id.parse().unwrap()
    });
    let (bout, stream) = (
        seen.bout as u32 + u32::from(rng.random_ratio(1, 9)),
        rng.random_range(0..2),
    );
    let request = match (rng.random_range(0..60), &seen.state) {
        (
            20..,
            Some(State::Grid(pb::GridState {
                turn: Some(turn), ..
            })),
        ) => {
            let chosen = Cell {
                row: rng.random_range(0..3),
                column: rng.random_range(-1..3),
            };
            return Command::Mark(
                player,
                Play {
                    turn: turn.turn_id as u32,
                    chosen,
                },
            );
        }
        (
            40..,
            Some(State::Reflex(pb::ReflexState {
                square: Some(shown),
                ..
            })),
        ) => {
            let pb::Cell { row, column } = shown.cell.unwrap();
            let square = u64::from_str_radix(&shown.square_id, 16).unwrap();
            return Command::Hit(
                player,
                Hit {
                    square,
                    row,
                    column,
                },
            );
        }
        _ if player.is_bot() => Request::Spectate,
        (11, _) => return Command::Rename(player, format!("Ann {stream}")),
        (0, _) if rng.random() => Request::Leave,
        (1, _) => Request::Resign { bout },
        (2..4, _) => Request::Depart { stream },
        (4..11, _) => Request::Attend { stream },
        (12..24, _) => Request::Rematch { bout },
        (24..40, _) => Request::SetReady(rng.random_ratio(4, 5)),
        _ => Request::Join {
            name: "Ann".to_owned(),
            invite_code: None,
        },
    };
    Command::Party(player, request)
}

#[test]
fn a_snapshot_plus_events_is_the_later_snapshot_and_every_match_ends() {
    let catalog = Catalog::parse(GAMES).unwrap();
    let (mut kinds, mut reasons) = (Vec::new(), BTreeSet::new());
    for (seed, game) in (0..100).zip(catalog.games().collect::<Vec<_>>().into_iter().cycle()) {
        let (mut rng, mut now) = (ChaCha8Rng::seed_from_u64(seed), Timestamp::default());
        let mut setup = Setup::default();
        if ["pair", "trio"].contains(&&*game.id) {
            setup.computers =
                vec![(Level::Random, "Hal".to_owned()); rng.random_range(0..=game.players)];
        }
        let mut room = Room::open(game, setup, now);
        let viewers = [0, 1, 2, 9].map(|number| Some(PlayerId::person(number)));
        let mut mirrors = viewers.map(|viewer| room.view(viewer).unwrap());

        for round in 0..400 {
            let command = random_command(&mirrors[3], &mut rng);
            let due = room.next_wake();
            let wakes = round >= 200 || rng.random_ratio(1, 8);
            match due {
                Some(due) if wakes && (round >= 200 || due.since(now).as_secs() < 60) => {
                    now = now.max(due)
                        + Duration::from_secs(if rng.random_ratio(1, 10) { 9 } else { 0 });
                }
                None if wakes => break,
                _ => {}
            }
            let before = rmp_serde::to_vec_named(&room).unwrap();
            room = rmp_serde::from_slice(&before).unwrap();
            let mut step = Step::new(now, &mut rng);
            if wakes {
                if round < 200 && round % 3 == 0 {
                    room.excuse_pause(now, &mut step);
                }
                room.wake(&mut step);
            } else if room.apply(command, &mut step).is_err() {
                assert!(step.events.is_empty(), "seed {seed}");
                assert_eq!(
                    rmp_serde::to_vec_named(&room).unwrap(),
                    before,
                    "seed {seed}"
                );
            }
            for (viewer, mirror) in viewers.iter().zip(&mut mirrors) {
                let seen = step
                    .events
                    .iter()
                    .filter(|(audience, _)| audience.includes(*viewer));
                seen.for_each(|(_, event)| apply_event(mirror, event));
                assert_eq!(room.view(*viewer).as_ref(), Some(&*mirror), "seed {seed}");
            }
            reasons.extend(mirrors[0].result.as_ref().map(pb::BoutResult::reason));
            for kind in step
                .events
                .iter()
                .map(|(_, event)| discriminant(event.kind.as_ref().unwrap()))
            {
                kinds.extend((!kinds.contains(&kind)).then_some(kind));
            }
        }
        assert!(room.party().unwrap().is_over(), "seed {seed}");
    }
    assert_eq!(kinds.len(), 13, "every kind of event is covered");
    assert!(reasons.len() >= 5, "{reasons:?}");
}
