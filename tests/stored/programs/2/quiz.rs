//! A quiz on the rooms runtime, with a turn clock and a lease, whose second version adds points.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use croupier_game::{ClockState, Game, Leases, PlayerId, Step, Timestamp, TurnClock};
use croupier_rooms::store::SqliteStore;
use croupier_rooms::{Environment, Host, RoomId, Rooms, Seen};
use futures::StreamExt;
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, Serialize, Deserialize)]
struct Quiz {
    clock: Option<TurnClock>,
    contestant: Leases,
    /// Since format 2, where a contestant starts with 10.
    points: u32,
}

impl Game for Quiz {
    /// Asks a question, with this long to answer it.
    type Command = Duration;
    type Reply = ();
    type Refusal = Infallible;
    type Event = &'static str;
    type View = u32;

    fn apply(&mut self, timeout: Duration, step: &mut Step<'_, Self::Event>) -> Result<(), Infallible> {
        self.contestant.renew(None, step.now, Duration::from_secs(600));
        self.clock = Some(TurnClock::start(step.now, timeout, Duration::ZERO));
        step.announce("Asked. ");
        Ok(())
    }

    fn next_wake(&self) -> Option<Timestamp> {
        self.clock.map(|clock| clock.time_bank_deadline)
    }

    fn wake(&mut self, step: &mut Step<'_, Self::Event>) {
        match self.clock.map(|clock| clock.check(step)) {
            Some(ClockState::Restarted(clock)) => self.clock = Some(clock),
            Some(ClockState::Expired) => {
                (self.clock, self.points) = (None, self.points.saturating_sub(1));
                let is_here = self.contestant.lapse_at() > Some(step.now);
                step.announce(if is_here { "Too slow!" } else { "Gone!" });
            }
            _ => {}
        }
    }

    fn view(&self, _: Option<PlayerId>) -> u32 {
        self.points
    }
}

struct QuizHost<const VERSION: u16>;

impl<const VERSION: u16> Host for QuizHost<VERSION> {
    type Game = Quiz;
    const FORMAT: u16 = VERSION;

    fn format(quiz: &Quiz) -> u16 {
        if quiz.points == 0 { 1 } else { VERSION }
    }

    fn upgrade(quiz: &mut Quiz, _found: u16) {
        quiz.points = 10;
    }

    fn wake(&self, quiz: &mut Quiz, step: &mut Step<'_, &'static str>) {
        step.announce("Time. ");
        quiz.wake(step);
    }

    fn encode(&self, event: &'static str) -> Bytes {
        event.into()
    }

    fn listing(&self, id: &RoomId, _: &Quiz) -> Vec<u8> {
        id.as_str().into()
    }

    fn is_over(&self, _: &Quiz) -> bool {
        false
    }
}

#[tokio::test]
async fn a_new_version_takes_over_a_room_and_times_a_turn() {
    let (store, id) = (Arc::new(SqliteStore::in_memory().await.unwrap()), RoomId::from_bits(1));
    let old = Rooms::new(QuizHost::<1>, store.clone(), Environment::system());
    old.create(&id, Quiz::default()).await.unwrap();
    let cursor = old.read(&id).await.unwrap().version;

    let new = Rooms::new(QuizHost::<2>, store, Environment::system());
    tokio::spawn(Arc::clone(&new).run());
    new.apply(&id, None, Duration::from_millis(20)).await.unwrap();
    let (mut stream, mut story) = (new.watch(&id, Some(cursor)).await.unwrap().boxed(), Vec::new());
    while !story.ends_with(b"!") {
        if let Seen::Update(update) = stream.next().await.unwrap() {
            story.extend(update.events(None).flatten());
        }
    }
    let story = String::from_utf8(story).unwrap();
    assert!(story.starts_with("Asked. ") && story.ends_with("Time. Too slow!"), "{story}");
    assert_eq!(new.read(&id).await.unwrap().game.view(None), 9);
    assert!(old.read(&id).await.is_err(), "the old version would drop the points");
}
