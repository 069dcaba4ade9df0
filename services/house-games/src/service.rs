//! One replica of the service.

use std::sync::Arc;

use croupier_api::blackjack::v1::blackjack_service_server::BlackjackServiceServer;
use croupier_api::house::v1::house_admin_service_server::HouseAdminServiceServer;
use croupier_api::house::v1::house_table_service_server::HouseTableServiceServer;
use croupier_api::roulette::v1::roulette_service_server::RouletteServiceServer;
use croupier_game::Timestamp;
use croupier_rooms::{Environment, Store};
use croupier_server::rate::Rate;
use croupier_server::sql::Database;
use croupier_server::{InternalChannel, Server, clock, retention};
use croupier_table_host::{
    Archive, HouseFile, HouseTables, SettingsOf, SqlStorage, TableHost, house_file, wire,
};
use futures::future::BoxFuture;
use tracing::warn;

use crate::args::HouseGamesArgs;
use crate::games::{HostedBlackjack, HostedRoulette, HouseGame};
use crate::house_file::{HouseGameTables, load_house_tables};
use crate::tables::GameTables;

/// One replica of the service. Clones share it.
#[derive(Clone)]
#[allow(missing_docs)]
pub struct HouseGames {
    pub blackjack: Arc<GameTables<HostedBlackjack>>,
    pub roulette: Arc<GameTables<HostedRoulette>>,
}

/// What a replica works with.
pub struct Backends {
    /// Holds blackjack's rooms.
    pub blackjack: Arc<dyn Store>,
    /// Holds roulette's.
    pub roulette: Arc<dyn Store>,
    /// Holds the archives.
    pub database: Database,
    /// Reaches the ledger.
    pub accounts: InternalChannel,
}

impl HouseGames {
    /// Reads the tables file, migrates the archives, and opens the tables. It then serves players
    /// and operators, and runs timers and upkeep, until the server stops.
    pub fn mount<'a>(
        server: &'a mut Server,
        args: &'a HouseGamesArgs,
        backends: Backends,
    ) -> BoxFuture<'a, anyhow::Result<Self>> {
        Box::pin(async move {
            let path = args.house_tables_file.clone();
            let file =
                tokio::task::spawn_blocking(move || load_house_tables(path.as_deref())).await??;
            let blackjack = open(args, &backends, &backends.blackjack, file.blackjack).await?;
            let roulette = open(args, &backends, &backends.roulette, file.roulette).await?;
            run(server, args, &blackjack, |file| file.blackjack);
            run(server, args, &roulette, |file| file.roulette);
            server.mount_public(
                BlackjackServiceServer::from_arc(Arc::clone(&blackjack)),
                &[],
            );
            server.mount_public(RouletteServiceServer::from_arc(Arc::clone(&roulette)), &[]);
            let games = Self {
                blackjack,
                roulette,
            };
            server.mount_public(HouseTableServiceServer::new(games.clone()), &[]);
            server.mount_internal(HouseAdminServiceServer::new(games.clone()));
            Ok(games)
        })
    }

    /// Which game to ask about a table. Roulette answers for an id that is neither's.
    pub(crate) fn is_blackjack(table_id: &str) -> bool {
        wire::table_id(table_id).is_ok_and(|id| id.as_str().starts_with(&HostedBlackjack::prefix()))
    }
}

/// The built-in tables count as new.
fn written_at(args: &HouseGamesArgs) -> Timestamp {
    house_file::modified(args.house_tables_file.as_deref()).unwrap_or_else(clock::now)
}

async fn open<G: HouseGame>(
    args: &HouseGamesArgs,
    backends: &Backends,
    store: &Arc<dyn Store>,
    tables: HouseTables<SettingsOf<G>>,
) -> anyhow::Result<Arc<GameTables<G>>> {
    let archive = Archive::open(backends.database.clone(), G::NAME).await?;
    let host = TableHost::new(croupier_table_host::Backends {
        store: Arc::clone(store),
        storage: Arc::new(SqlStorage::open(G::NAME, archive.clone()).await?),
        accounts: backends.accounts.clone(),
        switch: None,
        house: HouseFile {
            tables: Arc::new(tables),
            written_at: written_at(args),
        },
        is_only_replica: args.is_only_replica,
        // Players open no tables.
        new_table_rate: Rate::OFF,
        environment: Environment::system(),
    });
    host.start().await;
    let tables = GameTables::new(host.into(), Some(archive), args.house_hint_rate);
    if let Err(refusal) = tables.check_store() {
        warn!(problem = refusal.message(), "nobody can sit down or bet");
    }
    Ok(Arc::new(tables))
}

fn run<G: HouseGame>(
    server: &Server,
    args: &HouseGamesArgs,
    tables: &GameTables<G>,
    own: fn(HouseGameTables) -> HouseTables<SettingsOf<G>>,
) {
    tables.host.run_on(server);
    let (args, house) = (args.clone(), Arc::clone(&tables.host.house));
    let (metrics, kept) = (G::metrics(), args.round_retention);
    if let Ok(archive) = tables.archive().cloned() {
        server.lifecycle().spawn(async move {
            retention::enforce(G::NAME, kept, |cutoff| archive.prune(cutoff)).await;
        });
    }
    if let Some(path) = args.house_tables_file.clone() {
        let read = move || (load_house_tables(Some(&path)).map(own)).map_err(|it| it.to_string());
        server.lifecycle().spawn(async move {
            house_file::follow(&house, read, || written_at(&args), &metrics.file_refused).await;
        });
    }
}
