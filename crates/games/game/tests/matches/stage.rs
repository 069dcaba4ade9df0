//! A match on virtual time.

#![allow(dead_code, reason = "the duel's tests use other parts")]

use std::fmt::Debug;
use std::time::Duration;

use croupier_game::matches::{Command, Contest, Event, Match, Refusal, Request, Seat, Setup, View};
use croupier_game::{Audience, Game, PlayerId, Step, Timestamp};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

pub const GRACE: Duration = Duration::from_secs(5);

pub type Answer<C> = Result<Option<usize>, Refusal<<C as Contest>::Refusal>>;

pub fn person(number: usize) -> PlayerId {
    PlayerId::person(number as u64)
}

pub fn people(people: usize) -> Setup {
    Setup {
        people,
        first: Some(0),
        grace: GRACE,
        ..Setup::default()
    }
}

pub struct Stage<C: Contest> {
    pub game: Match<C>,
    pub now: Timestamp,
    pub events: Vec<(Audience, Event<C>)>,
    pub rng: ChaCha8Rng,
}

impl<C: Contest<Refusal: Debug>> Stage<C> {
    pub fn new(setup: Setup, contest: C) -> Self {
        let now = Timestamp::from_millis(1_000_000);
        let game = Match::new(setup, contest, now);
        Self {
            game,
            now,
            events: Vec::new(),
            rng: ChaCha8Rng::seed_from_u64(1),
        }
    }

    /// Person `n` has seat `n`, for each seat that is for a person.
    pub fn full(setup: Setup, contest: C) -> Self {
        let (count, mut stage) = (setup.people, Self::new(setup, contest));
        for number in 0..count {
            assert_eq!(stage.join(number, None).expect("a seat"), Some(number));
        }
        stage
    }

    pub fn send(&mut self, command: Command<C::Action>) -> Answer<C> {
        let mut step = Step::new(self.now, &mut self.rng);
        let answer = self.game.apply(command, &mut step);
        assert!(answer.is_ok() || step.events.is_empty());
        self.events.extend(step.events);
        answer
    }

    pub fn ask(&mut self, number: usize, request: Request) -> Answer<C> {
        self.send(Command::Party(person(number), request))
    }

    pub fn must(&mut self, number: usize, request: Request) {
        self.ask(number, request).expect("accepted");
    }

    pub fn join(&mut self, number: usize, code: Option<&str>) -> Answer<C> {
        let (name, invite_code) = (format!("P{number}"), code.map(str::to_owned));
        self.ask(number, Request::Join { name, invite_code })
    }

    pub fn wake(&mut self) {
        let mut step = Step::new(self.now, &mut self.rng);
        self.game.wake(&mut step);
        self.events.extend(step.events);
    }

    pub fn excuse_pause(&mut self, paused_until: Timestamp) {
        let mut step = Step::new(self.now, &mut self.rng);
        self.game.excuse_pause(paused_until, &mut step);
        self.events.extend(step.events);
    }

    /// Lets time pass, with every wake-up on time.
    pub fn pass(&mut self, time: Duration) {
        let end = self.now + time;
        while let Some(due) = self.game.next_wake().filter(|due| *due <= end) {
            self.now = self.now.max(due);
            self.wake();
            assert_ne!(
                self.game.next_wake(),
                Some(due),
                "a wake-up must do what was due"
            );
        }
        self.now = end;
    }

    /// Lets time pass with no server running.
    pub fn outage(&mut self, time: Duration) {
        self.now = self.now + time;
        self.wake();
    }

    pub fn view(&self) -> View<C::View> {
        self.game.view(None)
    }

    pub fn seat(&self, index: usize) -> Seat {
        self.view()
            .seats
            .into_iter()
            .find(|seat| seat.index == index)
            .expect("a seat")
    }

    /// The reason and the winner, as in `Won Some(0)`.
    pub fn outcome(&self) -> String {
        let outcome = self.view().outcome;
        outcome.map_or(String::new(), |outcome| {
            format!("{:?} {:?}", outcome.reason, outcome.winner)
        })
    }

    /// The verdicts that a person has been told, as in `[Won, Lost]`.
    pub fn told(&self, number: usize) -> String {
        let verdicts = self
            .events
            .iter()
            .filter_map(|(audience, event)| match event {
                Event::Verdict(verdict) if audience.includes(Some(person(number))) => Some(verdict),
                _ => None,
            });
        format!("{:?}", verdicts.collect::<Vec<_>>())
    }
}
