//! A player who asks for nearly all that the default limits allow, of everything at once.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use croupier_api::tables::v1::{TableFilter, WatchTablesRequest, WatchedTable};
use croupier_client::Watcher;
use tokio::time::{interval, sleep, timeout};

use crate::casino::Urls;
use crate::player::{PATIENCE, Player};
use crate::tally::Tally;

const BOT_TABLES: usize = 30;
/// A player has at most 24 seats, and one is at the table for hints.
const SEATS_AT_BOT_TABLES: usize = 23;
const LOBBY_STREAMS: i64 = 30;
const EXHIBITIONS: usize = 10;
/// Both the calculations and the pending spins that a player may have.
const AT_ONCE: usize = 8;

pub struct Greedy {
    number: u8,
    player: Player,
    /// Where it is this player's turn, and stays so.
    table_id: String,
    match_id: String,
}

fn keep_open(mut watcher: Watcher) {
    tokio::spawn(async move { while watcher.next().await.is_ok() {} });
}

/// Starts a burst of calls, and then one more every so many milliseconds, however long they take.
async fn burst<F>(at_once: usize, millis: u64, call: impl Fn(usize) -> F)
where
    F: Future<Output: Send> + Send + 'static,
{
    let mut ticks = interval(Duration::from_millis(millis));
    for count in 0.. {
        if count >= at_once {
            ticks.tick().await;
        }
        tokio::spawn(call(count));
    }
}

impl Greedy {
    /// Gets ready to ask for hints, leaves tables of bots behind, and opens lobby streams.
    pub async fn arrive(urls: Urls, number: u8) -> anyhow::Result<Self> {
        let player = Player::guest(&urls).await?;
        let match_id = player.open_gomoku(1).await?;
        player.first_move(&match_id).await?;

        // Someone else opens this one, as a player may open only thirty in an hour.
        let table_id = Player::guest(&urls).await?.open_table(6, 5).await?;
        player.sit(&table_id).await?;
        let mut watcher = player.client.watch_table(&table_id);
        while (watcher.table(&table_id)).is_none_or(|table| player.turn_at(table).is_none()) {
            let next = timeout(PATIENCE, watcher.next()).await;
            next.context("a greedy player's turn did not come")??;
        }
        keep_open(watcher);

        abandon_bot_tables(&player).await?;
        for stream in 0..LOBBY_STREAMS {
            let lobby = Some(TableFilter {
                min_big_blind: 900_000 + i64::from(number) * LOBBY_STREAMS + stream,
                ..Default::default()
            });
            let mut watcher = player.client.watch(WatchTablesRequest {
                lobby,
                ..Default::default()
            });
            watcher.next().await?;
            keep_open(watcher);
        }
        Ok(Self {
            number,
            player,
            table_id,
            match_id,
        })
    }

    /// Runs for ever.
    pub async fn flood(self, tally: Tally) {
        let shared = Arc::new((self, tally));
        for _ in 0..AT_ONCE {
            tokio::spawn(Self::calculate(Arc::clone(&shared)));
            tokio::spawn(Self::spin(Arc::clone(&shared)));
        }
        let gomoku_hints = burst(110, 500, |_| {
            let shared = Arc::clone(&shared);
            async move {
                let (me, tally) = &*shared;
                tally
                    .time("gomoku hint", me.player.gomoku_hint(&me.match_id))
                    .await
            }
        });
        let poker_hints = burst(50, 1000, |_| {
            let shared = Arc::clone(&shared);
            async move {
                let (me, tally) = &*shared;
                tally
                    .time("poker hint", me.player.poker_hint(&me.table_id))
                    .await
            }
        });
        // A name that nobody has costs a hash like any other.
        let log_ins = burst(50, 1000, |count| {
            let shared = Arc::clone(&shared);
            async move {
                let (me, tally) = &*shared;
                let name = format!("Nobody {} {count}", me.number);
                tally
                    .time("log-in", me.player.passwords.log_in(&name, me.number))
                    .await
            }
        });
        let exhibitions = async {
            let (me, tally) = &*shared;
            for _ in 0..EXHIBITIONS {
                tally.time("exhibition", me.player.open_gomoku(2)).await;
            }
        };
        tokio::join!(gomoku_hints, poker_hints, log_ins, exhibitions);
    }

    async fn calculate(shared: Arc<(Self, Tally)>) {
        let (me, tally) = &*shared;
        loop {
            tally.time("equity", me.player.equity(9, 0)).await;
            sleep(Duration::from_millis(250)).await;
        }
    }

    /// Eight of these make up to 178 of the 200 calls that a player may make in a second.
    async fn spin(shared: Arc<(Self, Tally)>) {
        let (me, tally) = &*shared;
        loop {
            let spinning = tally.time("spin", me.player.spin());
            tokio::join!(spinning, sleep(Duration::from_millis(45)));
        }
    }
}

/// Opens tables of experts with no delays, sits at most of them, sees them all, and disconnects.
async fn abandon_bot_tables(player: &Player) -> anyhow::Result<()> {
    let mut tables = Vec::new();
    for count in 0..BOT_TABLES {
        let table_id = player.open_table(6, 5).await?;
        if count < SEATS_AT_BOT_TABLES {
            player.sit(&table_id).await?;
        }
        tables.push(WatchedTable {
            table_id,
            ..Default::default()
        });
    }
    let mut watcher = player.client.watch(WatchTablesRequest {
        tables: tables.clone(),
        ..Default::default()
    });
    while (tables.iter()).any(|table| watcher.table(&table.table_id).is_none()) {
        watcher.next().await?;
    }
    Ok(())
}
