//! One game's replicas.

use std::sync::{Arc, Mutex};

use croupier_api::accounts::v1::control_service_server::ControlServiceServer;
use croupier_api::accounts::v1::ledger_service_server::LedgerServiceServer;
use croupier_api::accounts::v1::moderation_service_server::ModerationServiceServer;
use croupier_rooms::Store;
use croupier_server::InternalChannel;
use croupier_server::rate::Rate;
use croupier_table_host::{Backends, HouseFile, TableHost, audit};
use futures::future::join_all;
use tokio_util::sync::CancellationToken;
use tonic::service::Routes;

use crate::game::Simulated;
use crate::line::Line;
use crate::world::{World, lock};

const REPLICAS: usize = 3;

pub struct Replica<S: Simulated> {
    pub service: S,
    pub host: Arc<TableHost<S::Game>>,
    pub dead: CancellationToken,
}

impl<S: Simulated> Clone for Replica<S> {
    fn clone(&self) -> Self {
        Self {
            service: self.service.clone(),
            host: Arc::clone(&self.host),
            dead: self.dead.clone(),
        }
    }
}

pub struct Fleet<S: Simulated> {
    world: World,
    replicas: Mutex<[Option<Replica<S>>; REPLICAS]>,
}

impl<S: Simulated> Fleet<S> {
    pub fn new(world: World) -> Self {
        let replicas = Mutex::default();
        Self { world, replicas }
    }

    /// Any replica, as a load balancer would pick it. One that has crashed is started afresh.
    pub fn replica(&self) -> Replica<S> {
        let slot = &mut lock(&self.replicas)[self.world.roll(0..REPLICAS as u64) as usize];
        slot.take_if(|replica| replica.dead.is_cancelled());
        slot.get_or_insert_with(|| self.start_replica()).clone()
    }

    fn start_replica(&self) -> Replica<S> {
        let line = Line::new(self.world.clone());
        let accounts = Routes::new(LedgerServiceServer::new(line.clone()))
            .add_service(ModerationServiceServer::new(line.clone()))
            .add_service(ControlServiceServer::new(line.clone()));
        let accounts = InternalChannel::in_process(accounts);
        let host = Arc::new(TableHost::new(Backends {
            store: Arc::new(line.clone()),
            storage: Arc::new(line.clone()),
            accounts: accounts.clone(),
            switch: None,
            house: HouseFile {
                tables: Arc::new(S::house_tables()),
                written_at: Default::default(),
            },
            is_only_replica: false,
            new_table_rate: Rate::OFF,
            environment: self.world.environment(),
        }));
        let work = join_all(host.background_work());
        tokio::spawn(line.dead.clone().run_until_cancelled_owned(work));
        Replica {
            service: S::serve(Arc::clone(&host), &line, accounts),
            host,
            dead: line.dead,
        }
    }

    /// What `croupier audit` would find.
    pub async fn differences(&self) -> Vec<String> {
        let store: &dyn Store = &self.world.shards[0];
        let mut tables = audit::table_ids::<S::Game>(store).await.expect("the rooms");
        let staked = self.world.own_stakes("");
        tables.extend(staked.into_iter().map(|stake| stake.table_id));
        let mut found = Vec::new();
        for table in tables {
            let books = self.world.ledger().books(&table);
            let compared = audit::compare::<S::Game>(store, &table, &books).await;
            found.extend(compared.expect("a room").expect("a table of this game"));
        }
        found
    }
}
