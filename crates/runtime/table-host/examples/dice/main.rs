//! Plays dice against a real ledger. `docs/contributors/adding-a-game.md` explains it.

mod rules;
mod wire;

use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use croupier_accounts::{Accounts, Settings as AccountsSettings};
use croupier_api::tables::v1::watch_tables_response::Kind;
use croupier_api::tables::v1::{WatchTablesRequest, WatchTablesResponse, WatchedTable, event};
use croupier_client::{Client, Options};
use croupier_game::{Chips, PlayerId};
use croupier_rooms::store::MemoryStore;
use croupier_rooms::{Environment, RoomId};
use croupier_server::rate::Rate;
use croupier_server::sql::Dialect;
use croupier_server::sql::testing::TestDatabase;
use croupier_server::{Secret, Server, ServerArgs};
use croupier_table::{Command, Join, Request, Utterance};
use croupier_table_host::directory::TableFilter;
use croupier_table_host::{
    Archive, Backends, Hosted, HouseFile, HouseTables, SqlStorage, TableHost,
};
use futures::StreamExt;
use prost::Message;
use tokio::time::{sleep, timeout};

use rules::{Bet, Round, Settings};
use wire::HostedDice;

async fn eventually<T>(mut attempt: impl AsyncFnMut() -> Option<T>) -> anyhow::Result<T> {
    let polling = async {
        loop {
            match attempt().await {
                Some(found) => return found,
                None => sleep(Duration::from_millis(10)).await,
            }
        }
    };
    Ok(timeout(Duration::from_secs(60), polling).await?)
}

/// Gives the round that was played, and the player's wallet afterwards.
async fn play() -> anyhow::Result<(Round, i64)> {
    let files = TestDatabase::new(Dialect::Sqlite).await;
    let (database, mut server) = (
        files.open().await,
        Server::bind(ServerArgs::ephemeral()).await?,
    );
    let (secret, settings) = (Secret::generate(), AccountsSettings::default());
    let accounts = Accounts::mount(&mut server, database.clone(), secret, settings).await?;

    // The whole service: one house table, and the game's name.
    let id: RoomId = "sixes".parse()?;
    let settings = Settings {
        seat_count: 6,
        window: Duration::from_millis(300),
    };
    let (store, archive) = (
        MemoryStore::default(),
        Archive::open(database, HostedDice::NAME).await?,
    );
    let host = TableHost::<HostedDice>::new(Backends {
        store: Arc::new(store),
        storage: Arc::new(SqlStorage::open(HostedDice::NAME, archive.clone()).await?),
        accounts: accounts.channel(),
        switch: None,
        house: HouseFile {
            tables: Arc::new(HouseTables([(id.clone(), settings.into())].into())),
            written_at: Default::default(),
        },
        is_only_replica: true,
        new_table_rate: Rate::OFF,
        environment: Environment::system(),
    });
    host.start().await;
    host.run_on(&server);
    let url = format!("http://{}", server.public_address());
    tokio::spawn(server.run(Secret::generate(), std::future::pending()));

    // A player finds the table in the lobby, buys in and says hello.
    let client = Client::guest(Options::new(&url)?, "").await?;
    let player: PlayerId = client.player().player_id.parse()?;
    let lobby = host
        .lobby
        .page(&TableFilter::new(Default::default())?, 10, "")
        .await?;
    let table_id = lobby.rows().pop().context("an empty lobby")?.table_id;
    let tables = vec![WatchedTable {
        table_id,
        ..Default::default()
    }];
    let request = WatchTablesRequest {
        tables,
        ..Default::default()
    };
    let mut stream = host.watch(player, request, Vec::new()).await?.boxed();
    let join = async || {
        (host
            .cashier
            .join(id.clone(), None, (player, Join::default()))
            .await)
            .ok()
    };
    eventually(join).await?;
    let ask = |request| {
        host.rooms
            .apply(&id, None, Command::Seated(player, request))
    };
    let hello = host
        .people
        .line(player, Utterance::Text("Hello".into()))
        .await?;
    ask(Request::Chat(hello)).await?;
    loop {
        let message = stream.next().await.context("the stream ended")??;
        if let Some(Kind::Events(batch)) = WatchTablesResponse::decode(message.0)?.kind
            && (batch.events.iter()).any(|e| matches!(e.kind, Some(event::Kind::ChatMessage(_))))
        {
            break;
        }
    }

    // They bet 10 on a six, and the round reaches the archive.
    let bet = Bet {
        face: 6,
        chips: Chips(10),
    };
    eventually(async || ask(Request::Play(bet)).await.ok()).await?;
    let played = eventually(async || archive.of_player(player, None, 1).await.ok()?.pop()).await?;

    // The room is lost, and their chips come back from the ledger.
    let store = host.rooms.runtime().store();
    eventually(async || {
        let head = store.head(&id).await.ok()?;
        store.remove(&id, head).await.ok()?.then_some(())
    })
    .await?;
    let refunded = eventually(async || {
        host.reconciler.reconcile().await.ok()?;
        client
            .balance()
            .await
            .ok()
            .filter(|balance| balance.at_tables == 0)
    });
    Ok((played.record, refunded.await?.wallet))
}

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let (round, wallet) = play().await?;
    let roll = round.roll.unwrap_or_default();
    println!("Bet 10 on a six, and rolled a {roll}. The wallet holds {wallet}.");
    Ok(())
}

#[tokio::test]
async fn dice_has_buy_ins_chat_the_lobby_and_recovery() {
    let (round, wallet) = play().await.unwrap();
    assert_eq!(wallet, if round.roll == Some(6) { 10_040 } else { 9_990 });
    assert!(include_str!("rules.rs").lines().count() < 200);
}
