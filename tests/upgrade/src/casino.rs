//! Two replicas of each service, of the release before at first, and everyone who plays on them.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use croupier_client::{Client, Options};
use croupier_rig::crowd::{Crowd, open_tables, table_id};
use croupier_rig::{Deployment, Redis, Replica, Scratch};
use croupier_rooms::Store;
use croupier_rooms::store::RedisArgs;

use crate::grid_match::{GAMES, GridMatch};
use crate::private_table::PrivateTable;

const TABLES: usize = 8;

pub struct Casino<'a> {
    pub deployment: Deployment<'a>,
    pub tables: Vec<Replica>,
    pub arcade: Vec<Replica>,
    /// Its people use the first tables replica.
    pub private_table: PrivateTable,
    crowd: Crowd,
    grid_match: GridMatch,
    table_rooms: Arc<dyn Store>,
    arcade_rooms: Arc<dyn Store>,
}

/// A client that waits for its replica to come back. If it moved to the other, one release would
/// soon be serving everyone.
fn pinned(deployment: &Deployment<'_>, replicas: &[Replica], number: usize) -> Options {
    let mut options = deployment.options(&replicas[number % 2..][..1], number);
    options.patience = Duration::from_mins(2);
    options
}

/// The folder of the release before.
fn released() -> PathBuf {
    let folder = std::env::var("CROUPIER_TEST_RELEASED_BINARIES");
    folder.expect("see suite.sh").into()
}

async fn format_of(store: &dyn Store, id: &str) -> u16 {
    let room = store.load(&id.parse().unwrap()).await.unwrap().unwrap();
    u16::from_be_bytes([room.state[0], room.state[1]])
}

impl<'a> Casino<'a> {
    pub async fn open(scratch: &'a Scratch, redis: &Redis) -> Self {
        let deployment = Deployment::start_from(&released(), scratch, redis.flags()).await;
        let tables = open_tables(scratch, &deployment, (2, TABLES), Crowd::SETTINGS).await;
        let mut flags = redis.flags();
        flags.push(format!(
            "--games-file={}",
            scratch.write("games.toml", GAMES)
        ));
        let arcade = deployment.add("arcade", 2, flags).await;

        let guest = async |replicas: &[Replica], number| {
            Client::guest(pinned(&deployment, replicas, number), "")
                .await
                .unwrap()
        };
        let rooms = async |service: &str| {
            let args = RedisArgs::new(&redis.url(), "croupier");
            args.connect(service).await.unwrap().unwrap()
        };
        let private_table =
            PrivateTable::open(guest(&tables, 0).await, guest(&tables, 0).await).await;
        let grid_match = GridMatch::start([guest(&arcade, 0).await, guest(&arcade, 1).await]).await;
        let crowd = Crowd::gather_with(|number| pinned(&deployment, &tables, number), TABLES).await;
        Self {
            table_rooms: rooms("tables").await,
            arcade_rooms: rooms("arcade").await,
            deployment,
            tables,
            arcade,
            private_table,
            crowd,
            grid_match,
        }
    }

    fn replicas(&mut self) -> impl Iterator<Item = &mut Replica> {
        let games = self.tables.iter_mut().chain(&mut self.arcade);
        games.chain(&mut self.deployment.accounts)
    }

    /// Puts every replica back on the release before, one at a time.
    pub async fn go_back(&mut self) {
        for replica in self.replicas() {
            replica.restart_from(&released()).await;
        }
    }

    pub async fn upgrade_all(&mut self) {
        for replica in self.replicas() {
            replica.upgrade().await;
        }
    }

    /// Waits for more hands at every table, and plays a round of the match.
    pub async fn plays_on(&mut self, when: &str) {
        self.crowd.acts(2 * TABLES).await;
        self.crowd.plays_on(when).await;
        self.grid_match.play_round().await;
        self.private_table.check_stake().await;
        assert_eq!(
            self.crowd.tally.lock().recoveries,
            0,
            "a hand was voided {when}"
        );
        assert_eq!(format_of(&*self.arcade_rooms, &self.grid_match.id).await, 1);
    }

    pub async fn tables_are_in_format(&self, format: u16) -> bool {
        for id in (0..TABLES)
            .map(table_id)
            .chain([self.private_table.id.clone()])
        {
            if format_of(&*self.table_rooms, &id).await != format {
                return false;
            }
        }
        true
    }

    /// Sends everyone home. No hand may have been voided, each wallet must be just what its owner
    /// was told, and the audit must pass.
    pub async fn close(self) {
        self.grid_match.finish().await;
        self.private_table.leave().await;
        self.crowd.disperse(&self.deployment, false).await;
    }
}
