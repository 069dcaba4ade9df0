//! Matches of the smallest turn-based game.

mod stage;

use std::time::Duration;

use croupier_game::matches::*;
use croupier_game::turns::*;
use rand::{Rng, SeedableRng};
use stage::{GRACE, Stage, people, person};

const TIMEOUT: Duration = Duration::from_secs(20);
const MOMENT: Duration = Duration::from_millis(1);

/// Add 1 or 2 to the total. Whoever makes it 6 wins, and passing 6 is a draw.
#[derive(Clone, Default)]
struct Race {
    total: u8,
    last: usize,
}

impl Rules for Race {
    type Move = u8;
    type Illegal = ();

    fn play(&mut self, seat: usize, added: u8) -> Result<(), ()> {
        (1..=2).contains(&added).then_some(()).ok_or(())?;
        (self.total, self.last) = (self.total + added, seat);
        Ok(())
    }

    fn ending(&self) -> Option<Ending> {
        match self.total {
            ..6 => None,
            6 => Some(Ending::Win(self.last)),
            _ => Some(Ending::Draw),
        }
    }

    fn choose(&self, _: Level, _: &Order, _: &mut (impl Rng + ?Sized)) -> u8 {
        1
    }
}

type Racing = Stage<TurnBased<Race>>;

fn race() -> TurnBased<Race> {
    let pace = Pace {
        turn_timeout: Some(TIMEOUT),
        computer_delay: Duration::from_secs(1),
    };
    TurnBased::new(Race::default(), pace)
}

fn with_computers(count: usize, computers: usize) -> Setup {
    Setup {
        computers: vec![(Level::Regular, "Hal".to_owned()); computers],
        ..people(count)
    }
}

impl Racing {
    fn turn(&self) -> Turn {
        self.view().contest.turn.expect("a turn")
    }

    fn play(&mut self, moves: &[u8]) {
        for &chosen in moves {
            let Turn { id: turn, seat, .. } = self.turn();
            let player = self.seat(seat).player;
            self.send(Command::Act(player, Play { turn, chosen }))
                .expect("a legal move");
        }
    }
}

#[test]
fn any_number_of_players_take_turns_in_counted_rounds() {
    for (players, winner, rounds) in [(1, 0, 6), (2, 1, 3), (4, 1, 2), (40, 5, 1)] {
        let mut game = Turns::new(Race::default(), Order::new(players, 0));
        assert_eq!(game.play_out(|_, _| 1), Ok(Ending::Win(winner)));
        assert_eq!(game.order().round(), rounds);
        assert_eq!(game.play(1), Err(MoveError::Ended));
    }
}

#[test]
fn each_player_is_told_their_own_verdict() {
    let mut stage = Stage::full(people(2), race());
    stage.play(&[2, 2, 2]);
    assert_eq!(stage.outcome(), "Won Some(0)");
    assert_eq!(
        [0, 1, 2].map(|number| stage.told(number)),
        ["[Won]", "[Lost]", "[]"]
    );
}

#[test]
fn a_late_early_or_illegal_move_is_refused() {
    let mut stage = Stage::full(people(2), race());
    stage.play(&[1, 1]);
    let mut act =
        |number, turn, chosen| stage.send(Command::Act(person(number), Play { turn, chosen }));
    assert_eq!(act(0, 1, 1), Err(Refusal::Contest(TurnRefusal::TurnPassed)));
    assert_eq!(
        act(1, 3, 1),
        Err(Refusal::Contest(TurnRefusal::NotYourTurn(0)))
    );
    assert_eq!(
        act(0, 3, 9),
        Err(Refusal::Contest(TurnRefusal::Illegal(())))
    );
    assert_eq!(act(2, 3, 1), Err(Refusal::NotSeated));
    assert_eq!(act(0, 3, 1), Ok(None));
}

#[test]
fn the_first_player_is_chosen_or_drawn() {
    let first = |first, seed| {
        let mut stage = Stage::new(
            Setup {
                first,
                ..with_computers(1, 2)
            },
            race(),
        );
        stage.rng = SeedableRng::seed_from_u64(seed);
        stage.join(0, None).expect("a seat");
        stage.turn().seat
    };
    assert!((0..20).all(|seed| first(Some(2), seed) == 2));
    for seat in 0..3 {
        let times = (0..300).filter(|seed| first(None, *seed) == seat).count();
        assert!((70..130).contains(&times), "{times}");
    }
}

#[test]
fn a_rematch_needs_everyone_and_passes_the_first_move() {
    let mut stage = Stage::full(people(2), race());
    assert_eq!(
        stage.ask(0, Request::Rematch { bout: 1 }),
        Err(Refusal::NotEnded)
    );
    stage.play(&[2, 2, 1, 2]);
    stage.must(0, Request::Rematch { bout: 1 });
    assert_eq!(stage.outcome(), "Drawn None");
    stage.must(1, Request::Rematch { bout: 1 });
    assert_eq!(
        (stage.view().bout, stage.turn().seat, stage.turn().id),
        (2, 1, 5)
    );
    assert_eq!(
        stage.ask(0, Request::Resign { bout: 1 }),
        Err(Refusal::BoutPassed(2))
    );
    stage.must(0, Request::Resign { bout: 2 });
    assert_eq!(
        (stage.told(1), stage.seat(1).wins),
        ("[Drew, Won]".to_owned(), 1)
    );
    stage.must(0, Request::Leave);
    assert_eq!(
        stage.ask(1, Request::Rematch { bout: 2 }),
        Err(Refusal::OpponentLeft)
    );
}

#[test]
fn others_play_on_when_one_of_three_runs_out_of_time() {
    let mut stage = Stage::full(people(3), race());
    stage.pass(TIMEOUT - MOMENT);
    assert_eq!(stage.turn().seat, 0);
    stage.pass(MOMENT);
    stage.play(&[1, 1]);
    assert_eq!((stage.seat(0).out, stage.turn().seat), (true, 1));
    stage.pass(TIMEOUT);
    assert_eq!(stage.outcome(), "TimedOut Some(2)");
}

#[test]
fn an_outage_is_not_held_against_the_clock() {
    let mut stage = Stage::full(people(2), race());
    stage.outage(10 * TIMEOUT);
    assert_eq!(
        (stage.turn().id, stage.turn().deadline),
        (1, Some(stage.now + TIMEOUT))
    );
}

#[test]
fn a_game_against_the_computer_waits_and_can_be_started_anew() {
    let mut stage = Stage::full(with_computers(1, 1), race());
    stage.play(&[2]);
    let (player, _, _, due) = stage.game.computer_turn().expect("its turn");
    assert_eq!(
        (player.is_bot(), due),
        (true, stage.now + Duration::from_secs(1))
    );
    stage.play(&[1]);
    stage.pass(SAVED_LIFETIME - MOMENT);
    assert_eq!(
        (stage.view().contest.position.total, stage.turn().seat),
        (3, 0)
    );
    stage.must(0, Request::Rematch { bout: 1 });
    assert_eq!(
        (stage.view().contest.position.total, stage.turn().seat),
        (0, 0)
    );
    stage.pass(SAVED_LIFETIME);
    assert_eq!(stage.view().phase, Phase::Closed);
    stage.pass(CLOSED_LIFETIME);
    assert!(stage.game.party().is_over());
}

#[test]
fn leaving_resigns_and_the_last_to_leave_closes_the_match() {
    let mut stage = Stage::full(people(2), race());
    stage.must(1, Request::Leave);
    assert_eq!(stage.outcome(), "Resigned Some(0)");
    assert_eq!(stage.join(1, None), Err(Refusal::Full));
    stage.must(0, Request::Leave);
    assert_eq!(stage.join(2, None), Err(Refusal::Closed));
}

#[test]
fn nobody_is_paired_with_a_stranger_who_has_gone() {
    let mut stage = Stage::new(people(3), race());
    for number in 0..2 {
        stage.join(number, None).expect("a seat");
        stage.must(number, Request::Attend { stream: 1 });
    }
    stage.must(0, Request::Depart { stream: 1 });
    stage.pass(GRACE);
    assert_eq!(stage.join(2, None), Ok(Some(0)));
    assert_eq!(stage.view().phase, Phase::Waiting);
}

#[test]
fn a_host_keeps_their_seat_while_away_with_the_invite_code() {
    let invitation = Some((person(0), "CODE".to_owned()));
    let mut stage = Stage::new(
        Setup {
            invitation,
            ..people(2)
        },
        race(),
    );
    stage.join(0, None).expect("the host needs no code");
    stage.pass(WAITING_LIFETIME - MOMENT);
    assert_eq!(stage.join(1, None), Err(Refusal::NotInvited));
    assert_eq!(stage.join(1, Some("WRONG")), Err(Refusal::NotInvited));
    assert_eq!(stage.join(1, Some("CODE")), Ok(Some(1)));
    assert_eq!(stage.view().phase, Phase::Playing);
}

#[test]
fn a_turn_that_overlapped_a_pause_starts_again_once_the_pause_is_over() {
    let mut stage = Stage::full(people(2), race());
    let paused_until = stage.now + 2 * TIMEOUT + MOMENT;
    for expected in ["", "", "", "TimedOut Some(1)"] {
        stage.now = stage.now + TIMEOUT;
        stage.excuse_pause(paused_until.min(stage.now));
        stage.wake();
        assert_eq!(stage.outcome(), expected);
    }
}

#[test]
fn a_match_outlasts_a_pause_in_which_it_could_not_start() {
    let mut ended = Stage::full(people(2), race());
    ended.play(&[2, 2, 2]);
    let invited = Setup {
        invitation: Some((person(0), "code".to_owned())),
        ..people(2)
    };
    for (mut stage, lifetime) in [
        (ended, ENDED_LIFETIME),
        (Stage::new(invited, race()), WAITING_LIFETIME),
    ] {
        let phase = stage.view().phase;
        stage.now = stage.now + lifetime;
        stage.excuse_pause(stage.now);
        stage.pass(lifetime - MOMENT);
        assert_eq!(stage.view().phase, phase);
        stage.pass(MOMENT);
        assert_eq!(stage.view().phase, Phase::Closed);
    }
}
