//! One replica's parts, put together.

use std::sync::Arc;

use croupier_api::Encoded;
use croupier_api::tables::v1 as pb;
use croupier_game::PlayerId;
use croupier_hosting::lobby::{Lobby, Page};
use croupier_hosting::stream::{self, Part, Wanted};
use croupier_hosting::{AdminLog, Attendance, Controls, TurnRelay, invite};
use croupier_rooms::{Environment, Rooms, Store};
use croupier_server::rate::Rate;
use croupier_server::{InternalChannel, Server, clock};
use futures::future::BoxFuture;
use futures::{Stream, StreamExt};
use prost::Message;
use tonic::Status;

use crate::admin::Admin;
use crate::cashier::Cashier;
use crate::directory::{self, TableFilter};
use crate::error::{room_status, table_not_found};
use crate::game::{Hosted, RecordOf, SettingsOf};
use crate::host::RoomHost;
use crate::house::{House, HouseFile};
use crate::ledger::{Ledger, Names};
use crate::maintenance::{Maintainer, MaintenanceSwitch};
use crate::moderation::Moderator;
use crate::opener::Opener;
use crate::people::People;
use crate::quick_join::QuickJoin;
use crate::reconciler::Reconciler;
use crate::rooms::TableRooms;
use crate::shipper::Shipper;
use crate::storage::Storage;
use crate::wire;

/// What a replica works with.
pub struct Backends<G: Hosted> {
    /// Holds this game's rooms, and no other's.
    pub store: Arc<dyn Store>,
    /// Holds the archive.
    pub storage: Arc<dyn Storage<RecordOf<G>>>,
    /// Reaches the ledger.
    pub accounts: InternalChannel,
    /// The maintenance switch, for the one game that keeps it. The others hear of it from accounts.
    pub switch: Option<Arc<dyn MaintenanceSwitch>>,
    /// The operator's tables.
    pub house: HouseFile<SettingsOf<G>>,
    /// Whether no other replica can be running, so that `house` is in force whatever came before.
    /// Such a casino is small, so it also settles each round at once.
    pub is_only_replica: bool,
    /// How often one player may open a table.
    pub new_table_rate: Rate,
    /// The clock and the randomness.
    pub environment: Environment,
}

/// One replica of a staked game's service.
///
/// Make it, [start](Self::start) it, and then [run](Self::run_on) it. Until it runs no timer fires,
/// so rounds stall and chips wait. The service's handlers call its parts.
#[allow(missing_docs)]
pub struct TableHost<G: Hosted> {
    pub rooms: TableRooms<G>,
    pub lobby: Lobby<TableFilter>,
    pub cashier: Arc<Cashier<G>>,
    pub opener: Arc<Opener<G>>,
    pub quick_join: QuickJoin<G>,
    pub house: Arc<House<G>>,
    pub maintainer: Arc<Maintainer<G>>,
    pub reconciler: Arc<Reconciler<G>>,
    pub people: People,
    pub admin: Admin<G>,
    attendance: Attendance,
}

impl<G: Hosted> TableHost<G> {
    /// Puts the parts together, and calls nothing.
    pub fn new(backends: Backends<G>) -> Self {
        let (accounts, store) = (backends.accounts, backends.store);
        let controls = Controls::new(accounts.clone());
        let switch = (backends.switch).unwrap_or_else(|| Arc::new(controls.clone()));
        let ledger = Ledger::new(accounts.clone(), Names::of::<G>());
        let host = RoomHost {
            shipper: Shipper::new(ledger.clone(), Arc::clone(&backends.storage)),
            ships_together: !backends.is_only_replica,
            turns: TurnRelay::new(G::NAME, accounts.clone(), controls.clone()),
            director: Default::default(),
            ledger,
            storage: backends.storage,
            controls,
        };
        let lobby = Lobby::new(Arc::clone(&store));
        let rooms = TableRooms::new(Rooms::new(host, store, backends.environment));
        let maintainer = Arc::new(Maintainer::new(rooms.clone(), switch));
        let (file, is_alone) = (backends.house, backends.is_only_replica);
        let house = House::new(rooms.clone(), Arc::clone(&maintainer), file, is_alone);
        let house = Arc::new(house);
        let opener = Opener::new(
            rooms.clone(),
            Arc::clone(&maintainer),
            backends.new_table_rate,
        );
        let opener = Arc::new(opener);
        let cashier = Arc::new(Cashier::new(rooms.clone(), Arc::clone(&house)));
        Self {
            quick_join: QuickJoin {
                rooms: rooms.clone(),
                lobby: lobby.clone(),
                house: Arc::clone(&house),
                opener: Arc::clone(&opener),
                cashier: Arc::clone(&cashier),
            },
            reconciler: Arc::new(Reconciler::new(rooms.clone())),
            admin: Admin {
                rooms: rooms.clone(),
                log: AdminLog::new(accounts.clone()),
            },
            people: People::new(accounts),
            attendance: Attendance::default(),
            rooms,
            lobby,
            cashier,
            opener,
            house,
            maintainer,
        }
    }

    /// Reads the switches and opens the house tables, so that the first call finds them. Whatever
    /// cannot be reached yet is left to the background work.
    pub async fn start(&self) {
        let _ = self.rooms.controls().refresh().await;
        let _ = self.maintainer.read().await;
        let _ = self.house.sync().await;
    }

    /// The timers and the upkeep. Each runs until it is dropped.
    pub fn background_work(&self) -> Vec<BoxFuture<'static, ()>> {
        let (rooms, people) = (self.rooms.clone(), self.people.clone());
        vec![
            Box::pin(Arc::clone(rooms.runtime()).run()),
            Box::pin(rooms.runtime().host().turns.clone().run()),
            Box::pin(rooms.controls().clone().follow()),
            Box::pin(Arc::clone(&self.house).sync_loop()),
            Box::pin(Arc::clone(&self.reconciler).reconcile_loop()),
            Box::pin(Arc::clone(&self.maintainer).sync_loop()),
            Box::pin(self.moderator().follow_renames(people)),
        ]
    }

    /// Runs that work, and cashes out closed accounts, until `server` stops.
    pub fn run_on(&self, server: &Server) {
        let (lifecycle, closed) = (server.lifecycle(), server.verifier().evictions());
        self.attendance.end_with(lifecycle.draining());
        for work in self.background_work() {
            lifecycle.spawn(work);
        }
        lifecycle.spawn(self.moderator().follow_evictions(closed));
    }

    fn moderator(&self) -> Moderator<G> {
        Moderator {
            rooms: self.rooms.clone(),
            lobby: self.lobby.clone(),
        }
    }

    /// One stream of the tables and the lobby that `request` names, with the service's own `parts`
    /// and heartbeats. It leaves out the chat of those whom `viewer` has blocked.
    pub async fn watch(
        &self,
        viewer: PlayerId,
        request: pb::WatchTablesRequest,
        mut parts: Vec<Part>,
    ) -> Result<impl Stream<Item = Result<Encoded, Status>> + use<G>, Status> {
        let (rooms, mut tables) = (self.rooms.runtime(), request.tables);
        let named = (tables.iter_mut()).map(|each| (&mut each.table_id, &*each.invite_code));
        invite::fill_in_ids(rooms.store(), named.collect(), table_not_found).await?;
        let entries = tables.iter().map(|each| {
            let id = wire::table_id(&each.table_id);
            (id, &*each.cursor, &*each.invite_code)
        });
        let wanted = Wanted::new("tables", entries)?;
        if let Some(filter) = request.lobby {
            parts.push(self.watch_lobby(TableFilter::new(filter)?).await?);
        }
        let messages = stream::watch(rooms, viewer, wanted, parts, &self.attendance).await;
        Ok((self.people).screen(viewer, rooms.now(), messages.map_err(room_status)?))
    }

    async fn watch_lobby(&self, filter: TableFilter) -> Result<Part, Status> {
        let encode = |page: &Page<pb::TableSummary>| {
            let lobby = pb::watch_tables_response::Kind::Lobby(directory::lobby_message(page));
            let message = pb::WatchTablesResponse {
                kind: Some(lobby),
                ..Default::default()
            };
            message.encode_to_vec().into()
        };
        let (heads, rooms) = (self.lobby.watch(filter).await?, self.rooms.clone());
        let messages = heads.map(move |head| {
            let time = pb::WatchTablesResponse {
                server_time: Some(clock::to_proto(rooms.now())),
                ..Default::default()
            };
            // Protobuf merges messages that are joined end to end.
            let mut bytes = time.encode_to_vec();
            bytes.extend_from_slice(&head.message(encode));
            Encoded(bytes.into())
        });
        Ok(messages.boxed())
    }
}
