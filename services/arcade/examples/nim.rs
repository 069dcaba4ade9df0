//! A whole new game, Nim, played through two replicas. `docs/adding-a-game.md` explains it.

use std::sync::Arc;

use bytes::Bytes;
use croupier_game::matches::{Command, Ending, Event, Match, Request, Setup};
use croupier_game::turns::{Level, Order, Pace, Play, Rules, TurnBased, TurnEvent};
use croupier_game::{PlayerId, Timestamp};
use croupier_rooms::store::SqliteStore;
use croupier_rooms::{Environment, Host, RoomId, Rooms, Seen, WorkError};
use futures::StreamExt;
use rand::{Rng, RngExt, SeedableRng};
use serde::{Deserialize, Serialize};

/// Take one, two or three stones. Whoever takes the last one wins.
#[derive(Clone, Serialize, Deserialize)]
struct Nim {
    stones: u8,
    last_seat: usize,
}

impl Rules for Nim {
    type Move = u8;
    type Illegal = &'static str;

    fn play(&mut self, seat: usize, taken: u8) -> Result<(), &'static str> {
        if !(1..=self.stones.min(3)).contains(&taken) {
            return Err("take one to three of the stones that are left");
        }
        self.stones -= taken;
        self.last_seat = seat;
        Ok(())
    }

    fn ending(&self) -> Option<Ending> {
        (self.stones == 0).then_some(Ending::Win(self.last_seat))
    }

    fn choose(&self, level: Level, _: &Order, rng: &mut (impl Rng + ?Sized)) -> u8 {
        match level {
            Level::Random => rng.random_range(1..=self.stones.min(3)),
            Level::Regular | Level::Expert => (self.stones % 4).max(1),
        }
    }
}

type NimMatch = Match<TurnBased<Nim>>;

struct NimHost;

impl Host for NimHost {
    type Game = NimMatch;
    const FORMAT: u16 = 1;

    /// A service gives protobuf here.
    fn encode(&self, event: Event<TurnBased<Nim>>) -> Bytes {
        match event {
            Event::Contest(TurnEvent::Moved(seat, taken)) => {
                format!("{seat} takes {taken}. ").into()
            }
            Event::Verdict(verdict) => format!("{verdict:?}!").into(),
            _ => Bytes::new(),
        }
    }

    fn listing(&self, id: &RoomId, _: &NimMatch) -> Vec<u8> {
        id.as_str().into()
    }

    fn is_over(&self, game: &NimMatch) -> bool {
        game.party().is_over()
    }

    fn work_due(&self, game: &NimMatch) -> Option<Timestamp> {
        game.computer_turn().map(|(.., due)| due)
    }

    async fn work(
        &self,
        _: &RoomId,
        game: &NimMatch,
    ) -> Result<Option<Command<Play<u8>>>, WorkError> {
        let (player, level, turn, _) = game.computer_turn().ok_or("no computer is to move")?;
        let rng = &mut rand_chacha::ChaCha8Rng::from_seed(croupier_server::random::bytes());
        let (turn, chosen) = (turn.id, game.contest().turns().suggest(level, rng));
        Ok(chosen.map(|chosen| Command::Act(player, Play { turn, chosen })))
    }
}

/// Ann moves through one replica, which then dies. The computer answers on the other.
async fn play() -> anyhow::Result<String> {
    let store = Arc::new(SqliteStore::in_memory().await?);
    let [first, second] =
        [(); 2].map(|()| Rooms::new(NimHost, store.clone(), Environment::system()));
    tokio::spawn(Arc::clone(&second).run());

    let (id, ann) = (RoomId::from_bits(1), PlayerId::person(1));
    let computers = vec![(Level::Expert, "Hal".to_owned())];
    let setup = Setup {
        people: 1,
        computers,
        first: Some(0),
        ..Setup::default()
    };
    let contest = TurnBased::new(
        Nim {
            stones: 4,
            last_seat: 0,
        },
        Pace::default(),
    );
    first
        .create(&id, Match::new(setup, contest, first.now()))
        .await?;
    let join = Request::Join {
        name: "Ann".to_owned(),
        invite_code: None,
    };
    let cursor = first
        .apply(&id, None, Command::Party(ann, join))
        .await?
        .version;
    first
        .apply(&id, None, Command::Act(ann, Play { turn: 1, chosen: 1 }))
        .await?;
    drop(first);

    let (mut stream, mut story) = (second.watch(&id, Some(cursor)).await?.boxed(), Vec::new());
    while !story.ends_with(b"!")
        && let Some(seen) = stream.next().await
    {
        if let Seen::Update(update) = seen {
            story.extend(update.events(Some(ann)).flatten());
        }
    }
    Ok(String::from_utf8(story)?)
}

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    println!("{}", play().await?);
    Ok(())
}

#[tokio::test]
async fn the_game_outlives_its_replica() {
    assert_eq!(play().await.unwrap(), "0 takes 1. 1 takes 3. Lost!");
}
