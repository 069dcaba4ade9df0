//! The slots service.
//!
//! A spin is first recorded, with its counter and its hidden result; then the ledger settles it under
//! the spin's id; and only then is it shown. Any replica can finish a spin that another recorded, so
//! none is lost or paid twice.

mod catalog;
mod epoch;
mod error;
mod history;
mod machine_files;
mod players;
mod queue;
mod record;
mod retention;
mod rpc;
mod scripts;
mod seeds;
mod settle;
mod spin;
mod sweep;
mod wire;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use croupier_api::accounts::v1::ledger_service_client::LedgerServiceClient;
use croupier_api::slots::v1::slots_service_server::SlotsServiceServer;
use croupier_game::PlayerId;
use croupier_hosting::Controls;
use croupier_server::fair::DatabaseTurns;
use croupier_server::sql::Database;
use croupier_server::{InternalChannel, Server};
use futures::future::BoxFuture;

pub use error::StartError;
pub use machine_files::{MachineFileError, read_machine};
pub use scripts::SpinScripts;

use catalog::Catalog;
use epoch::Epoch;

/// What the operator switches off by.
const GAME: &str = "slots";

const PUBLIC_RPCS: &[&str] = &[
    "/croupier.slots.v1.SlotsService/ListMachines",
    "/croupier.slots.v1.SlotsService/GetMachine",
];

const MIGRATIONS: &[&str] = &[
    include_str!("../migrations/0001_slots.sql"),
    include_str!("../migrations/0002_retention.sql"),
    include_str!("../migrations/0003_restores.sql"),
];

/// The flags of the slots service.
#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Slots", about = None, long_about = None)]
pub struct SlotsArgs {
    /// A directory of machine files (ID.toml), which is watched for changes [default: the built-in machines]
    #[arg(long, env = "CROUPIER_MACHINES", value_name = "DIR")]
    pub machines: Option<PathBuf>,

    /// How long spins are kept, such as 90days [default: for ever]
    #[arg(long, env = "CROUPIER_SPIN_RETENTION", value_name = "TIME")]
    #[arg(value_parser = croupier_server::retention::parse)]
    pub spin_retention: Option<Duration>,
}

/// What every part of the service works with.
struct Slots {
    db: Database,
    catalog: Catalog,
    epoch: Epoch,
    /// A sandbox's choice of symbols, by player, machine and version.
    scripts: parking_lot::Mutex<HashMap<(PlayerId, String, String), Vec<u8>>>,
    ledger: LedgerServiceClient<InternalChannel>,
    controls: Controls,
}

/// Migrates the database, reads the machines and mounts the service on `server`.
pub fn mount<'a>(
    server: &'a mut Server,
    args: &'a SlotsArgs,
    db: Database,
    accounts: InternalChannel,
) -> BoxFuture<'a, Result<SpinScripts, StartError>> {
    Box::pin(start(server, args, db, accounts))
}

async fn start(
    server: &mut Server,
    args: &SlotsArgs,
    db: Database,
    accounts: InternalChannel,
) -> Result<SpinScripts, StartError> {
    let files = match &args.machines {
        Some(directory) => machine_files::read_all(directory)?,
        None => machine_files::built_in(),
    };
    let machines = machine_files::parse_all(&files)?;
    db.migrate("slots", MIGRATIONS).await?;
    let slots = Arc::new(Slots {
        catalog: Catalog::new(db.clone()),
        epoch: Epoch::open(&db).await.map_err(StartError::Epoch)?,
        scripts: Default::default(),
        db,
        controls: Controls::new(accounts.clone()),
        ledger: LedgerServiceClient::new(accounts),
    });
    slots.catalog.offer(machines).await?;
    // A replica starts while the accounts service is down, and takes no spin until it has answered.
    let _or_left_to_the_poll = slots.controls.refresh().await;

    let lifecycle = server.lifecycle();
    lifecycle.spawn(slots.controls.clone().follow());
    if let Some(directory) = args.machines.clone() {
        let slots = Arc::clone(&slots);
        lifecycle.spawn(async move { slots.catalog.watch(directory, files).await });
    }
    lifecycle.spawn(sweep::sweep(Arc::clone(&slots)));
    let (db, kept) = (slots.db.clone(), args.spin_retention);
    lifecycle.spawn(async move {
        croupier_server::retention::enforce("spins", kept, |cutoff| retention::prune(&db, cutoff))
            .await;
    });
    let queue = queue::Queue::start(&slots, lifecycle);
    let scripts = SpinScripts(Arc::clone(&slots));
    let service = SlotsServiceServer::new(rpc::Rpc { slots, queue });
    // Spins take their turns in the queue.
    let service = DatabaseTurns::default().around(service, &["Spin", "ListMachines"]);
    server.mount_public(service, PUBLIC_RPCS);
    Ok(scripts)
}
