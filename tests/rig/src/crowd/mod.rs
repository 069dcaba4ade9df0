//! People who play, top up, leave and come back at many tables, through the Rust client.

mod player;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use croupier_client::{Client, Options};
use futures::future::join_all;
use parking_lot::Mutex;
use tokio::task::JoinSet;

use self::player::Player;
use crate::{Deployment, Replica, Scratch, until};

const PEOPLE_PER_TABLE: usize = 2;

/// What the players have seen so far.
#[derive(Default)]
pub struct Tally {
    /// By table, counted once for each viewer.
    hands: Vec<usize>,
    pub actions: usize,
    pub recoveries: usize,
    /// Snapshots other than each stream's first.
    pub resyncs: usize,
    /// How often a table was said not to exist.
    pub missing: usize,
    /// Comparisons of a table as built from events with the server's own.
    comparisons: usize,
    /// By player's number, the longest time between two pieces of news from their table.
    pub pauses: BTreeMap<usize, Duration>,
    problems: Vec<String>,
}

pub struct Crowd {
    pub tally: Arc<Mutex<Tally>>,
    closing: Arc<AtomicBool>,
    players: JoinSet<Player>,
}

pub fn table_id(number: usize) -> String {
    format!("table-{number}")
}

/// Starts tables replicas whose house tables each have these settings.
pub async fn open_tables(
    scratch: &Scratch,
    deployment: &Deployment<'_>,
    (replicas, tables): (usize, usize),
    settings: &str,
) -> Vec<Replica> {
    let section = |number| format!("[tables.{}]\n{settings}\n", table_id(number));
    let file = scratch.write("tables.toml", &(0..tables).map(section).collect::<String>());
    let mut flags = deployment.storage_flags();
    flags.push(format!("--tables-file={file}"));
    deployment.add("tables", replicas, flags).await
}

impl Crowd {
    pub const SETTINGS: &str = "seat_count = 3\nbot_count = 1\nbot_delay = '300ms'\n\
                                run_out_pause = '100ms'\nhand_pause = '500ms'";

    /// Seats two people at each table, on different replicas.
    pub async fn gather(deployment: &Deployment<'_>, replicas: &[Replica], tables: usize) -> Self {
        Self::gather_with(|number| deployment.options(replicas, number), tables).await
    }

    /// Seats two people at each table, with the options for each one's number.
    pub async fn gather_with(options: impl Fn(usize) -> Options, tables: usize) -> Self {
        let hands = vec![0; tables];
        let mut crowd = Self {
            tally: Arc::new(Mutex::new(Tally {
                hands,
                ..Tally::default()
            })),
            closing: Arc::default(),
            players: JoinSet::new(),
        };
        let guest = |number| Client::guest(options(number), "");
        let guests = join_all((0..tables * PEOPLE_PER_TABLE).map(guest)).await;
        for (number, guest) in guests.into_iter().enumerate() {
            let (tally, closing) = (Arc::clone(&crowd.tally), Arc::clone(&crowd.closing));
            let player = Player::new(guest.unwrap(), number, tally, closing);
            crowd.players.spawn(player.play());
        }
        crowd.plays_on("at the start").await;
        crowd
    }

    fn check(&self) {
        assert_eq!(self.tally.lock().problems, [""; 0]);
    }

    /// Waits until every table has finished another hand.
    pub async fn plays_on(&self, when: &str) {
        println!("playing on {when}");
        let before = self.tally.lock().hands.clone();
        until(&format!("every table has played {when}"), async || {
            self.check();
            let tally = self.tally.lock();
            let mut pairs = tally.hands.iter().zip(&before);
            pairs.all(|(now, before)| *now > before + PEOPLE_PER_TABLE)
        })
        .await;
    }

    /// Waits for this many more actions, at whichever tables.
    pub async fn acts(&self, count: usize) {
        let goal = self.tally.lock().actions + count;
        until("players have acted", async || {
            self.tally.lock().actions >= goal
        })
        .await;
    }

    /// Sends everyone home, and checks the books. If no write was lost, no hand may have been
    /// voided, and each wallet must be just what its owner was told.
    pub async fn disperse(self, deployment: &Deployment<'_>, writes_were_lost: bool) {
        self.disperse_with(|| deployment.audit(), writes_were_lost)
            .await;
    }

    /// The same, where `audit` gives the report of `croupier audit --json`.
    pub async fn disperse_with(
        mut self,
        audit: impl Fn() -> Result<serde_json::Value, String>,
        writes_were_lost: bool,
    ) {
        let has_compared = async || self.tally.lock().comparisons > 0;
        until("events have been compared with a snapshot", has_compared).await;
        self.closing.store(true, Ordering::Relaxed);
        let mut players = Vec::new();
        until("everyone has left", async || {
            players.extend(std::iter::from_fn(|| self.players.try_join_next()).map(Result::unwrap));
            self.players.is_empty()
        })
        .await;
        self.check();
        let is_settled = async || {
            audit()
                .inspect_err(|found| println!("{found}"))
                .is_ok_and(|report| report["at_tables"] == 0)
        };
        until("every stake is paid out, and the books balance", is_settled).await;

        if !writes_were_lost {
            join_all(players.iter().map(Player::check_wallet)).await;
        }
        let tally = self.tally.lock();
        let Tally {
            actions,
            recoveries,
            resyncs,
            comparisons,
            ..
        } = *tally;
        println!(
            "{actions} actions, {comparisons} comparisons, {recoveries} recoveries, {resyncs} resyncs"
        );
        assert_eq!(recoveries > 0, writes_were_lost);
        assert!(writes_were_lost || resyncs + tally.missing == 0);
    }
}
