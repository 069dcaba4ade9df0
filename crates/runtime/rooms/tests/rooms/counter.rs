//! The smallest game that has a refusal, a secret, a timer and outside work.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use bytes::Bytes;
use croupier_game::{Game, PlayerId, Step, Timestamp};
use croupier_rooms::{Environment, Host, RoomId, Rooms, Store, WorkError};
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Counter {
    pub count: u32,
    pub alarm: Option<Timestamp>,
    pub unshipped: bool,
    pub over: bool,
}

#[derive(Clone)]
pub enum Command {
    Add,
    AddIfAt(u32),
    Whisper(PlayerId),
    SetAlarm(Duration),
    Ship(bool),
    /// Replies with the seconds for which the room has been served without a break.
    Uptime,
    End,
}

impl Game for Counter {
    type Command = Command;
    type Reply = u32;
    type Refusal = u32;
    type Event = String;
    type View = u32;

    fn apply(&mut self, command: Command, step: &mut Step<'_, String>) -> Result<u32, u32> {
        match command {
            Command::AddIfAt(count) if count != self.count => return Err(self.count),
            Command::Add | Command::AddIfAt(_) => {
                self.count += 1;
                step.announce(self.count.to_string());
            }
            Command::Whisper(player) => step.whisper(player, "secret".into()),
            Command::SetAlarm(after) => self.alarm = Some(step.now + after),
            Command::Ship(wanted) => {
                self.unshipped = wanted;
                step.announce(if wanted { "shipping" } else { "shipped" }.into());
            }
            Command::Uptime => return Ok(step.now.since(step.serving_since).as_secs() as u32),
            Command::End => self.over = true,
        }
        Ok(self.count)
    }

    fn next_wake(&self) -> Option<Timestamp> {
        self.alarm
    }

    fn wake(&mut self, step: &mut Step<'_, String>) {
        if self.alarm.take_if(|at| *at <= step.now).is_some() {
            step.announce("ring".into());
        }
    }

    fn view(&self, _: Option<PlayerId>) -> u32 {
        self.count
    }
}

#[derive(Default)]
pub struct CounterHost<const FORMAT: u16 = 1> {
    pub failures_left: AtomicU32,
    /// How often outside work was begun. It cannot end while `gate` is held.
    pub works: AtomicU32,
    pub gate: tokio::sync::Mutex<()>,
    attempts: AtomicU32,
}

impl CounterHost {
    /// How many steps this replica has run, whether or not they were committed.
    pub fn attempts(&self) -> u32 {
        self.attempts.load(Ordering::SeqCst)
    }
}

impl<const FORMAT: u16> Host for CounterHost<FORMAT> {
    type Game = Counter;
    const FORMAT: u16 = FORMAT;

    fn prepare(&self, _: &mut Counter) {
        self.attempts.fetch_add(1, Ordering::SeqCst);
    }

    fn encode(&self, event: String) -> Bytes {
        event.into()
    }

    fn listing(&self, id: &RoomId, _: &Counter) -> Vec<u8> {
        id.as_str().into()
    }

    fn is_over(&self, game: &Counter) -> bool {
        game.over
    }

    fn work_due(&self, game: &Counter) -> Option<Timestamp> {
        game.unshipped.then(Timestamp::default)
    }

    async fn work(&self, _: &RoomId, _: &Counter) -> Result<Option<Command>, WorkError> {
        self.works.fetch_add(1, Ordering::SeqCst);
        drop(self.gate.lock().await);
        let spend = |left: u32| left.checked_sub(1);
        match self
            .failures_left
            .fetch_update(Ordering::SeqCst, Ordering::SeqCst, spend)
        {
            Ok(_) => Err("the other service is down".into()),
            Err(_) => Ok(Some(Command::Ship(false))),
        }
    }
}

pub fn replica(store: &Arc<dyn Store>) -> Arc<Rooms<CounterHost>> {
    Rooms::new(
        CounterHost::default(),
        Arc::clone(store),
        Environment::system(),
    )
}
