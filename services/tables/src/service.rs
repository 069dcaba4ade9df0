//! One replica of the service.

use std::sync::Arc;
use std::time::Duration;

use croupier_api::tables::v1::table_admin_service_server::TableAdminServiceServer;
use croupier_api::tables::v1::table_service_server::TableServiceServer;
use croupier_api::tournaments::v1::tournament_admin_service_server::TournamentAdminServiceServer;
use croupier_api::tournaments::v1::tournament_service_server::TournamentServiceServer;
use croupier_game::PlayerId;
use croupier_holdem::table::{HandRecord, Roster};
use croupier_hosting::Controls;
use croupier_rooms::{Environment, Store, WorkError};
use croupier_server::rate::RateLimiter;
use croupier_server::sql::Database;
use croupier_server::{InternalChannel, Server, error, retention};
use croupier_table_host::{Archive, Hosted, HouseFile, SqlStorage, TableHost, house_file};
use futures::future::BoxFuture;
use tonic::Status;

use crate::archive::hand_archive;
use crate::args::TablesArgs;
use crate::house_file::{load_house_tables, written_at};
use crate::maintenance::Switch;
use crate::metrics::METRICS;
use crate::poker::Poker;
use crate::roster::load_roster;
use crate::tournaments::{self, Tournaments, load_schedule};

const MIGRATIONS: &[&str] = &[
    include_str!("../migrations/0001_archive.sql"),
    include_str!("../migrations/0002_operations.sql"),
];

/// One replica of the service. Clones share it.
#[derive(Clone)]
pub struct Tables {
    pub(crate) host: Arc<TableHost<Poker>>,
    pub(crate) roster: Arc<Roster>,
    pub(crate) evaluator: Option<InternalChannel>,
    pub(crate) hints: Arc<RateLimiter<PlayerId>>,
    pub(crate) waits: Arc<RateLimiter<PlayerId>>,
    pub(crate) args: Arc<TablesArgs>,
    /// Only the simulation has no database.
    sql: Option<(Archive<HandRecord>, Arc<Switch>)>,
    tournaments: Option<Tournaments>,
}

/// What a replica works with.
pub struct Backends {
    /// Holds the rooms.
    pub store: Arc<dyn Store>,
    /// Holds the archive and the tournaments.
    pub database: Database,
    /// Reaches the ledger.
    pub accounts: InternalChannel,
    /// Reaches the evaluator service. Without it, hints have no equity.
    pub evaluator: Option<InternalChannel>,
    /// The clock and the randomness.
    pub environment: Environment,
}

impl Tables {
    /// Reads the operator's files, migrates the database, and opens the house's tables and tournaments.
    pub fn open(args: &TablesArgs, backends: Backends) -> BoxFuture<'_, anyhow::Result<Self>> {
        Box::pin(Self::start(args, backends))
    }

    async fn start(args: &TablesArgs, backends: Backends) -> anyhow::Result<Self> {
        croupier_bots::prepare_master();
        let roster = Arc::new(load_roster(args.bots_file.as_deref())?);
        let house = HouseFile {
            tables: Arc::new(load_house_tables(
                args.tables_file.as_deref(),
                &roster,
                args.rake,
            )?),
            written_at: written_at(args),
        };
        let schedule = Arc::new(load_schedule(args.tournaments_file.as_deref())?);
        let (database, accounts) = (backends.database, backends.accounts);
        database.migrate("tables", MIGRATIONS).await?;
        let archive = hand_archive(database.clone());
        let tournament_storage = Arc::new(tournaments::SqlStorage::open(database.clone()).await?);
        let switch = Arc::new(Switch::new(database, Controls::new(accounts.clone())));
        let host = Arc::new(TableHost::new(croupier_table_host::Backends {
            store: backends.store,
            storage: Arc::new(SqlStorage::open(Poker::NAME, archive.clone()).await?),
            accounts: accounts.clone(),
            switch: Some(switch.clone()),
            house,
            is_only_replica: args.is_only_replica,
            new_table_rate: args.new_table_rate,
            environment: backends.environment,
        }));
        host.start().await;
        let tournaments = Tournaments::new(
            Arc::clone(&host),
            (tournament_storage, accounts),
            &roster,
            args,
        );
        tournaments.adopt(schedule);
        let _or_left_to_the_background = tournaments.sync_series().await;
        Ok(Self {
            roster,
            evaluator: backends.evaluator,
            sql: Some((archive, switch)),
            ..Self::without_database(host, args).with_tournaments(tournaments)
        })
    }

    /// The players' calls over a host that is already made, less those that read the archive.
    pub fn without_database(host: Arc<TableHost<Poker>>, args: &TablesArgs) -> Self {
        Self {
            host,
            roster: Arc::default(),
            evaluator: None,
            hints: Arc::new(RateLimiter::new("hints", args.table_hint_rate)),
            waits: Arc::new(RateLimiter::new("waiting lists", args.waiting_list_rate)),
            args: Arc::new(args.clone()),
            sql: None,
            tournaments: None,
        }
    }

    /// The same, whose streams tell of these tournaments.
    #[must_use]
    pub fn with_tournaments(self, tournaments: Tournaments) -> Self {
        Self {
            tournaments: Some(tournaments),
            ..self
        }
    }

    /// The tournaments, which a replica that was [opened](Self::open) always has.
    pub fn tournaments(&self) -> Option<&Tournaments> {
        self.tournaments.as_ref()
    }

    /// Serves players and operators, and runs timers and upkeep until the server stops.
    pub fn mount(&self, server: &mut Server) {
        server.mount_public(TableServiceServer::new(self.clone()), &[]);
        server.mount_internal(TableAdminServiceServer::new(self.clone()));
        if let Some(tournaments) = &self.tournaments {
            server.mount_public(TournamentServiceServer::new(tournaments.clone()), &[]);
            server.mount_internal(TournamentAdminServiceServer::new(tournaments.clone()));
            let mut work = tournaments.background_work();
            if let Some(path) = self.args.tournaments_file.clone() {
                work.push(Box::pin(tournaments.clone().follow_file(path)));
            }
            work.into_iter().for_each(|it| server.lifecycle().spawn(it));
        }
        self.host.run_on(server);
        let lifecycle = server.lifecycle();
        lifecycle.spawn(self.clone().prune_hands(self.args.hand_retention));
        lifecycle.spawn(self.args.rake.sync_loop(self.host.rooms.clone()));
        if self.args.tables_file.is_some() {
            lifecycle.spawn(self.clone().follow_file());
        }
    }

    /// Reopens lost house tables, and starts the recovery of every open stake that its room does
    /// not account for.
    pub fn reconcile(&self) -> BoxFuture<'_, Result<(), WorkError>> {
        Box::pin(async {
            self.host.house.sync().await?;
            self.host.reconciler.reconcile().await
        })
    }

    /// Deletes hands as they grow older than `kept`, until dropped.
    pub async fn prune_hands(self, kept: Option<Duration>) {
        if let Ok(archive) = self.archive() {
            retention::enforce("hands", kept, |cutoff| archive.prune(cutoff)).await;
        }
    }

    pub(crate) fn archive(&self) -> Result<&Archive<HandRecord>, Status> {
        Ok(&self.sql()?.0)
    }

    pub(crate) fn switch(&self) -> Result<&Switch, Status> {
        Ok(&self.sql()?.1)
    }

    fn sql(&self) -> Result<&(Archive<HandRecord>, Arc<Switch>), Status> {
        (self.sql.as_ref()).ok_or_else(|| error::internal("this replica has no database"))
    }

    async fn follow_file(self) {
        let (args, roster) = (Arc::clone(&self.args), Arc::clone(&self.roster));
        let read = move || {
            let tables = load_house_tables(args.tables_file.as_deref(), &roster, args.rake);
            tables.map_err(|problem| problem.to_string())
        };
        let written_at = || written_at(&self.args);
        house_file::follow(&self.host.house, read, written_at, &METRICS.file_refused).await;
    }
}
