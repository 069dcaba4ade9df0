//! The tables service: Texas Hold'em over gRPC, on any number of replicas.
//!
//! The rules are in `croupier-holdem` and the running of rooms in `croupier-rooms`. This crate
//! converts between those and the wire, and carries chips to and from the ledger.

mod archive;
mod args;
pub mod audit;
mod directory;
mod error;
mod host;
mod house;
mod ledger;
mod maintenance;
mod metrics;
mod patrol;
mod people;
mod reload;
mod roster;
mod rpc;
mod sandbox;
#[cfg(test)]
mod simulation;
mod upkeep;
pub mod wire;

use std::sync::Arc;

use croupier_api::tables::v1::table_admin_service_server::TableAdminServiceServer;
use croupier_api::tables::v1::table_service_server::TableServiceServer;
use croupier_game::PlayerId;
use croupier_holdem::table::{Maintenance, Roster};
use croupier_hosting::Attendance;
use croupier_rooms::{Environment, Rooms, Store};
use croupier_server::rate::RateLimiter;
use croupier_server::sql::Database;
use croupier_server::{InternalChannel, Server};
use futures::future::BoxFuture;
use tokio::sync::watch;

pub use args::TablesArgs;
pub use house::HouseTables;
pub use roster::{load_roster, parse_style};

use archive::Archive;
use directory::LobbyCache;
use host::TableHost;
use ledger::Ledger;
use people::People;

/// Keeps this service's rooms apart from those of others.
pub const NAME: &str = "tables";

/// One replica of the service. Clones share it.
#[derive(Clone)]
pub struct Tables {
    rooms: Arc<Rooms<TableHost>>,
    args: Arc<TablesArgs>,
    house: watch::Sender<Arc<HouseTables>>,
    /// The switch, as last read.
    maintenance: watch::Sender<Option<Maintenance>>,
    people: People,
    roster: Arc<Roster>,
    evaluator: Option<InternalChannel>,
    lobbies: Arc<LobbyCache>,
    openings: Arc<RateLimiter<PlayerId>>,
    attendance: Attendance,
    hints: Arc<RateLimiter<PlayerId>>,
}

/// What a replica works with.
pub struct Backends {
    /// Holds the rooms.
    pub store: Arc<dyn Store>,
    /// Holds the archive.
    pub database: Database,
    /// Reaches the ledger.
    pub accounts: InternalChannel,
    /// Reaches the evaluator service. Without it, hints have no equity.
    pub evaluator: Option<InternalChannel>,
    /// The clock and the randomness.
    pub environment: Environment,
}

impl Tables {
    /// Reads the tables and bots files, migrates the archive, and brings the house tables into line.
    pub fn open(args: &TablesArgs, backends: Backends) -> BoxFuture<'_, anyhow::Result<Self>> {
        Box::pin(Self::start(args, backends))
    }

    async fn start(args: &TablesArgs, backends: Backends) -> anyhow::Result<Self> {
        let roster = Arc::new(load_roster(args.bots_file.as_deref())?);
        let house = HouseTables::load(args.tables_file.as_deref(), &roster)?;
        let Backends {
            store,
            database,
            accounts,
            evaluator,
            environment,
        } = backends;
        let archive = Archive::open(database).await?;
        let tables = Self {
            roster,
            evaluator,
            ..Self::assemble(args, house, archive, store, accounts, environment)
        };
        tables.read_switch().await?;
        tables.adopt_house_tables().await?;
        Ok(tables)
    }

    fn assemble(
        args: &TablesArgs,
        house: HouseTables,
        archive: Archive,
        store: Arc<dyn Store>,
        accounts: InternalChannel,
        environment: Environment,
    ) -> Self {
        let ledger = Ledger::new(accounts.clone());
        Self {
            rooms: Rooms::new(TableHost { ledger, archive }, store, environment),
            args: Arc::new(args.clone()),
            house: watch::Sender::new(Arc::new(house)),
            maintenance: watch::Sender::new(None),
            people: People::new(accounts),
            roster: Arc::default(),
            evaluator: None,
            lobbies: Arc::default(),
            openings: Arc::new(RateLimiter::new("new tables", args.new_table_rate)),
            attendance: Attendance::default(),
            hints: Arc::new(RateLimiter::new("hints", args.table_hint_rate)),
        }
    }

    /// Serves players and operators, and runs timers and upkeep until the server stops.
    pub fn mount(&self, server: &mut Server) {
        server.mount_public(TableServiceServer::new(self.clone()), &[]);
        server.mount_internal(TableAdminServiceServer::new(self.clone()));
        let lifecycle = server.lifecycle();
        lifecycle.spawn(Arc::clone(&self.rooms).run());
        lifecycle.spawn(self.clone().keep_up());
        lifecycle.spawn(self.clone().make_rounds());
        lifecycle.spawn(self.clone().prune_hands(self.args.hand_retention));
        if let Some(path) = self.args.tables_file.clone() {
            lifecycle.spawn(self.clone().follow_file(path));
        }
        lifecycle.spawn(self.clone().follow_evictions(server.verifier().evictions()));
    }

    fn ledger(&self) -> &Ledger {
        &self.rooms.host().ledger
    }
}
