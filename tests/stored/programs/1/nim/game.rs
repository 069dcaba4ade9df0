//! A whole game: the rules of Nim, and what the runtime needs to know about them.

use bytes::Bytes;
use croupier_game::Timestamp;
use croupier_game::matches::{Command, Ending, Event, Match};
use croupier_game::turns::{Level, Order, Play, Rules, TurnBased, TurnEvent};
use croupier_rooms::{Host, RoomId, WorkError};
use rand::{Rng, RngExt, SeedableRng};
use serde::{Deserialize, Serialize};

/// Take one, two or three stones. Whoever takes the last one wins.
#[derive(Clone, Serialize, Deserialize)]
pub struct Nim {
    pub stones: u8,
    pub last_seat: usize,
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

pub struct NimHost;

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
