//! Plays Nim through two replicas. `docs/adding-a-game.md` explains it.

mod game;

use std::sync::Arc;

use croupier_game::PlayerId;
use croupier_game::matches::{Command, Match, Request, Setup};
use croupier_game::turns::{Level, Pace, Play, TurnBased};
use croupier_rooms::store::SqliteStore;
use croupier_rooms::{Environment, RoomId, Rooms, Seen};
use futures::StreamExt;

use game::{Nim, NimHost};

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
