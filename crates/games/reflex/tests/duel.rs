//! Duels on virtual time.

#[path = "../../game/tests/matches/stage.rs"]
mod stage;

use std::collections::BTreeSet;
use std::time::Duration;

use croupier_game::Game;
use croupier_game::matches::{self, Command, LEASE, Phase, Refusal, Request};
use croupier_reflex::{Duel, Event, Hit, MAX_UNHIT_IN_A_ROW, Miss, Settings, Square};
use stage::{Answer, GRACE, Stage, people, person};

const MOMENT: Duration = Duration::from_millis(1);
const SECOND: Duration = Duration::from_secs(1);
const GONE: Answer<Duel> = Err(Refusal::Contest(Miss::SquareGone));

fn seated(players: usize, target_score: u32) -> Stage<Duel> {
    let settings = Settings {
        width: 4.try_into().expect("not zero"),
        height: 3.try_into().expect("not zero"),
        target_score: target_score.try_into().expect("not zero"),
        countdown: 3 * SECOND,
        min_pause: SECOND,
        max_pause: 2 * SECOND,
        square_lifetime: SECOND,
    };
    let mut stage = Stage::full(people(players), Duel::new(settings, players));
    stage.attend();
    stage
}

fn started(players: usize, target_score: u32) -> Stage<Duel> {
    let mut stage = seated(players, target_score);
    (0..players).for_each(|number| stage.must(number, Request::SetReady(true)));
    stage
}

impl Stage<Duel> {
    fn attend(&mut self) {
        for number in 0..self.view().seats.len() {
            self.must(number, Request::Attend { stream: 1 });
        }
    }

    /// Waits for a square, with everyone connected.
    fn square(&mut self) -> Square {
        loop {
            self.attend();
            match (self.view().contest.square, self.game.next_wake()) {
                (Some(square), _) => return square,
                (None, due) => self.pass(due.expect("a wake-up").since(self.now)),
            }
        }
    }

    fn hit(&mut self, number: usize, square: Square) -> Answer<Duel> {
        let (row, column) = (square.row.into(), square.column.into());
        self.send(Command::Act(
            person(number),
            Hit {
                square: square.id,
                row,
                column,
            },
        ))
    }
}

#[test]
fn a_full_duel_refuses_a_third_and_waits_until_both_are_ready() {
    let mut stage = seated(2, 5);
    assert_eq!(stage.join(2, None), Err(Refusal::Full));
    stage.must(0, Request::SetReady(true));
    stage.must(0, Request::SetReady(false));
    stage.must(1, Request::SetReady(true));
    assert_eq!(
        (stage.view().phase, stage.seat(1).ready),
        (Phase::Waiting, true)
    );
    stage.must(0, Request::SetReady(true));
    assert_eq!(
        stage.ask(0, Request::SetReady(false)),
        Err(Refusal::AlreadyStarted)
    );
}

#[test]
fn the_server_counts_down_before_the_first_square() {
    let mut stage = started(2, 5);
    stage.pass(4 * SECOND - MOMENT);
    let counts = stage.events.iter().filter_map(|(_, event)| match event {
        matches::Event::Contest(Event::CountedDown(count)) => Some(count.seconds_left),
        _ => None,
    });
    assert_eq!(counts.collect::<Vec<_>>(), [3, 2, 1, 0]);
    assert_eq!(stage.view().contest.square, None);
}

#[test]
fn only_the_first_true_hit_scores() {
    let mut stage = started(2, 5);
    let square = stage.square();
    assert_eq!(
        stage.hit(
            0,
            Square {
                id: square.id ^ 1,
                ..square
            }
        ),
        GONE
    );
    let beside = Square {
        column: square.column + 1,
        ..square
    };
    assert_eq!(stage.hit(0, beside), Err(Refusal::Contest(Miss::WrongCell)));
    assert_eq!(stage.hit(2, square), Err(Refusal::NotSeated));
    assert_eq!(stage.hit(1, square), Ok(None));
    assert_eq!([stage.hit(0, square), stage.hit(1, square)], [GONE; 2]);

    let next = stage.square();
    assert_eq!(
        stage.hit(
            0,
            Square {
                id: square.id,
                ..next
            }
        ),
        GONE
    );
    // Even if the wake-up that removes it is late.
    stage.now = next.expires_at;
    assert_eq!(stage.hit(0, next), GONE);
    assert_eq!(stage.view().contest.scores, [0, 1]);
}

#[test]
fn the_first_to_the_target_wins_and_each_is_told() {
    let mut stage = started(2, 5);
    for number in [0, 1, 1, 0, 1, 0, 0, 1, 1] {
        assert_eq!(stage.outcome(), "");
        let square = stage.square();
        stage.hit(number, square).expect("a point");
    }
    assert_eq!(
        [stage.outcome(), stage.told(0), stage.told(1)],
        ["Won Some(1)", "[Lost]", "[Won]"]
    );
    (0..2).for_each(|number| stage.must(number, Request::Rematch { bout: 1 }));
    assert_eq!(stage.view().contest.scores, [0, 0]);
}

#[test]
fn squares_vary_in_place_colour_and_timing() {
    let mut stage = started(1, 1_000);
    stage.pass(3 * SECOND);
    let (mut cells, mut colors, mut pauses) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
    for _ in 0..200 {
        let (since, square) = (stage.now, stage.square());
        cells.insert((square.row, square.column));
        colors.insert(square.color);
        pauses.insert(stage.now.since(since).as_millis() / 100);
        stage.hit(0, square).expect("a point");
    }
    assert_eq!(
        (cells.len(), cells.last(), colors.len()),
        (12, Some(&(2, 3)), 200)
    );
    assert_eq!(pauses, (10..20).collect());
}

#[test]
fn a_disconnection_stops_the_duel_after_the_grace() {
    let mut stage = started(2, 5);
    stage.must(0, Request::Depart { stream: 1 });
    assert_eq!(stage.seat(0).reconnect_by, Some(stage.now + GRACE));
    stage.pass(GRACE - MOMENT);
    assert_eq!(stage.outcome(), "");
    stage.pass(MOMENT);
    assert_eq!(
        [stage.outcome(), stage.told(1)],
        ["Disconnected Some(1)", "[Won]"]
    );
    assert_eq!(stage.view().contest.square, None);
}

#[test]
fn a_reload_or_a_second_device_keeps_a_player_in() {
    let mut stage = started(2, 5);
    stage.must(0, Request::Depart { stream: 1 });
    stage.must(1, Request::Attend { stream: 2 });
    stage.must(1, Request::Depart { stream: 1 });
    stage.pass(GRACE - MOMENT);
    stage.must(0, Request::Attend { stream: 2 });
    stage.pass(2 * GRACE);
    assert_eq!(stage.view().phase, Phase::Playing);
}

#[test]
fn streams_that_die_unannounced_lapse_and_nobody_wins() {
    let mut stage = started(2, 5);
    stage.pass(LEASE + GRACE - MOMENT);
    assert_eq!(stage.outcome(), "");
    stage.pass(MOMENT);
    assert_eq!(
        [stage.outcome(), stage.told(0), stage.told(1)],
        ["Disconnected None", "[Stopped]", "[Stopped]"]
    );
}

#[test]
fn after_an_outage_the_duel_counts_down_again_with_its_scores() {
    let mut stage = started(2, 5);
    let square = stage.square();
    stage.hit(1, square).expect("a point");
    stage.square();
    stage.outage(600 * SECOND);
    let view = stage.view().contest;
    assert_eq!((view.scores, view.square), (vec![0, 1], None));
    assert_eq!(view.countdown.map(|count| count.seconds_left), Some(3));
    stage.pass(LEASE);
    assert_eq!(stage.outcome(), "");
}

#[test]
fn a_player_who_disconnects_is_no_longer_ready() {
    let mut stage = seated(2, 5);
    stage.must(0, Request::SetReady(true));
    stage.must(0, Request::Depart { stream: 1 });
    stage.must(1, Request::SetReady(true));
    assert_eq!(stage.view().phase, Phase::Waiting);
}

#[test]
fn two_of_three_duel_on() {
    let mut stage = started(3, 1);
    stage.must(0, Request::Depart { stream: 1 });
    stage.pass(GRACE);
    let square = stage.square();
    assert_eq!(stage.hit(0, square), Err(Refusal::NotPlaying));
    stage.hit(2, square).expect("a point");
    assert_eq!(stage.outcome(), "Won Some(2)");
}

#[test]
fn a_duel_that_nobody_plays_is_stopped() {
    let mut stage = started(2, 5);
    for _ in 0..MAX_UNHIT_IN_A_ROW {
        stage.square();
        stage.pass(SECOND);
    }
    assert_eq!([stage.outcome(), stage.told(0)], ["Idle None", "[Stopped]"]);
}

#[test]
fn a_stranger_who_never_gets_ready_loses_the_seat() {
    let mut stage = seated(2, 5);
    stage.must(1, Request::SetReady(true));
    stage.attend();
    stage.pass(matches::READY_WITHIN / 2);
    stage.must(0, Request::SetReady(false));
    stage.attend();
    stage.pass(matches::READY_WITHIN / 2 - MOMENT);
    assert_eq!(stage.view().seats.len(), 2);
    stage.pass(MOMENT);
    assert_eq!(stage.view().seats, [stage.seat(1)]);
    assert_eq!(stage.join(2, None), Ok(Some(0)));
}

#[test]
fn a_pause_in_play_costs_no_time_to_get_ready() {
    let mut stage = seated(2, 5);
    let paused_until = stage.now + matches::READY_WITHIN - MOMENT;
    for seats_left in [2, 0] {
        stage.now = stage.now + matches::READY_WITHIN;
        stage.attend();
        stage.excuse_pause(paused_until);
        stage.wake();
        assert_eq!(stage.view().seats.len(), seats_left);
    }
}
