//! One replica's unreliable line to the store, SQL and the accounts service.

use std::future::{pending, ready};

use bytes::Bytes;
use croupier_api::accounts::v1::control_service_server::ControlService;
use croupier_api::accounts::v1::ledger_service_server::LedgerService;
use croupier_api::accounts::v1::moderation_service_server::ModerationService;
use croupier_api::accounts::v1::*;
use croupier_game::{PlayerId, Timestamp};
use croupier_rooms::store::{Commit, MemoryStore, StoreError, Stored, Topic};
use croupier_rooms::{RoomId, Store, Version, WorkError};
use croupier_table::RoundRecord;
use croupier_table_host::{HouseVersion, Rank, Storage};
use futures::FutureExt;
use futures::stream::{BoxStream, StreamExt};
use tokio_util::sync::CancellationToken;
use tonic::{Request, Response, Status};

use crate::timeline::Moment;
use crate::world::World;

#[derive(Clone)]
pub struct Line {
    pub world: World,
    pub dead: CancellationToken,
}

type Stores<T> = Result<T, StoreError>;
type Answer<T> = Result<Response<T>, Status>;

/// The stand-ins never wait.
fn now<T>(call: impl Future<Output = Stores<T>>) -> T {
    call.now_or_never()
        .and_then(Result::ok)
        .expect("an answer at once")
}

fn carrier<'a>(world: &'a World, topic: &Topic) -> &'a MemoryStore {
    match topic {
        Topic::Room(id) => world.store_of(id),
        _ => &world.shards[0],
    }
}

fn settle(world: &World, request: &SettleTableRequest) -> Result<SettleTableResponse, Status> {
    world.history().touch(&request.table_id);
    let mut ledger = world.ledger();
    let known = ledger.hands.len();
    let answer = ledger.settle(request);
    let is_early = ledger.rake > 0 && !world.is_upgrade_finished();
    (world.history()).require(!is_early, || "a hand was raked before the upgrade".into());
    (world.history()).recorded(&request.table_id, &ledger.hands[known..]);
    answer
}

impl Line {
    pub fn new(world: World) -> Self {
        let dead = CancellationToken::new();
        Self { world, dead }
    }

    /// One way of a round trip, during which the replica may crash.
    pub async fn travel(&self) {
        let longest = if self.world.strikes(10) { 1_000 } else { 4 };
        self.world.pause(0..longest).await;
        if self.world.strikes(1) {
            self.dead.cancel();
        }
        if self.dead.is_cancelled() {
            pending::<()>().await;
        }
    }

    /// Makes a call. It or its answer may be lost, and it may arrive long after, or twice.
    async fn call<T>(&self, risk: u64, call: impl Fn(&World) -> T + Send + 'static) -> Option<T> {
        let world = self.world.clone();
        self.travel().await;
        let answer = (!world.strikes(risk)).then(|| call(&world));
        if world.strikes(if answer.is_some() { risk } else { 700 }) {
            tokio::spawn(async move {
                world.pause(0..3_000).await;
                call(&world);
            });
        }
        self.travel().await;
        answer.filter(|_| !self.world.strikes(risk))
    }

    async fn store<T>(&self, call: impl Fn(&World) -> T + Send + 'static) -> Stores<T> {
        let call = move |world: &World| {
            let is_down = world.conditions().is_store_down;
            (!is_down).then(|| call(world))
        };
        let answer = self.call(15, call).await.flatten();
        answer.ok_or_else(|| StoreError("timed out".into()))
    }

    /// Makes a call that needs the database.
    pub async fn sql<T>(
        &self,
        risk: u64,
        call: impl Fn(&World) -> T + Send + 'static,
    ) -> Result<T, Status> {
        let call = move |world: &World| {
            let is_down = world.conditions().is_database_down;
            (!is_down).then(|| call(world))
        };
        let answer = self.call(risk, call).await.flatten();
        answer.ok_or_else(|| Status::unavailable("timed out"))
    }

    async fn ledger<T>(
        &self,
        call: impl Fn(&World) -> Result<T, Status> + Send + 'static,
    ) -> Answer<T> {
        self.sql(100, call).await?.map(Response::new)
    }
}

#[tonic::async_trait]
impl Store for Line {
    async fn head(&self, id: &RoomId) -> Stores<Option<Version>> {
        let id = id.clone();
        self.store(move |world| now(world.store_of(&id).head(&id)))
            .await
    }

    async fn load(&self, id: &RoomId) -> Stores<Option<Stored>> {
        let id = id.clone();
        self.store(move |world| now(world.store_of(&id).load(&id)))
            .await
    }

    async fn commit(&self, id: &RoomId, commit: &Commit) -> Stores<bool> {
        self.commit_and_share(id, commit, false).await
    }

    async fn commit_and_share(&self, id: &RoomId, commit: &Commit, _: bool) -> Stores<bool> {
        let (id, commit) = (id.clone(), commit.clone());
        self.store(move |world| {
            let before = now(world.store_of(&id).load(&id));
            let accepted = now(world.store_of(&id).commit_and_share(&id, &commit, false));
            if before != now(world.store_of(&id).load(&id)) {
                world.history().commit(&id, &commit);
            }
            accepted
        })
        .await
    }

    async fn remove(&self, id: &RoomId, expected: Option<Version>) -> Stores<bool> {
        let id = id.clone();
        self.store(move |world| now(world.store_of(&id).remove(&id, expected)))
            .await
    }

    async fn log(&self, id: &RoomId, from: u64) -> Stores<Vec<Bytes>> {
        let id = id.clone();
        self.store(move |world| now(world.store_of(&id).log(&id, from)))
            .await
    }

    async fn claim_due(
        &self,
        due: Timestamp,
        until: Timestamp,
        limit: usize,
    ) -> Stores<Vec<RoomId>> {
        self.store(move |world| {
            let mut claimed = Vec::new();
            for shard in &world.shards {
                claimed.extend(now(shard.claim_due(due, until, limit - claimed.len())));
            }
            claimed
        })
        .await
    }

    async fn list(&self, after: &[u8], limit: usize) -> Stores<Vec<Vec<u8>>> {
        let after = after.to_vec();
        self.store(move |world| {
            let shards = world.shards.iter();
            let mut listings: Vec<_> = shards.flat_map(|it| now(it.list(&after, limit))).collect();
            listings.sort_unstable();
            listings.truncate(limit);
            listings
        })
        .await
    }

    async fn publish(&self, topic: &Topic, message: Bytes) -> Stores<()> {
        let topic = topic.clone();
        self.store(move |world| now(carrier(world, &topic).publish(&topic, message.clone())))
            .await
    }

    async fn subscribe(&self, topic: &Topic) -> Stores<BoxStream<'static, Bytes>> {
        let (topic, world) = (topic.clone(), self.world.clone());
        let messages = self
            .store(move |world| now(carrier(world, &topic).subscribe(&topic)))
            .await?;
        Ok(messages.filter(move |_| ready(!world.strikes(30))).boxed())
    }
}

#[tonic::async_trait]
impl LedgerService for Line {
    async fn fund_stake(&self, request: Request<FundStakeRequest>) -> Answer<FundStakeResponse> {
        let request = request.into_inner();
        self.world.history().touch(&request.table_id);
        self.ledger(move |world| world.ledger().fund(&request))
            .await
    }

    async fn settle_table(
        &self,
        request: Request<SettleTableRequest>,
    ) -> Answer<SettleTableResponse> {
        let request = request.into_inner();
        self.ledger(move |world| settle(world, &request)).await
    }

    async fn settle_tables(
        &self,
        request: Request<SettleTablesRequest>,
    ) -> Answer<SettleTablesResponse> {
        let tables = request.into_inner().tables;
        self.ledger(move |world| {
            if !world.is_upgrade_finished() {
                return Err(Status::unimplemented("the first release has no such call"));
            }
            let tables = tables.iter().map(|table| settle(world, table));
            let tables = tables.collect::<Result<_, _>>()?;
            Ok(SettleTablesResponse { tables })
        })
        .await
    }

    async fn recover_table(
        &self,
        request: Request<RecoverTableRequest>,
    ) -> Answer<RecoverTableResponse> {
        let request = request.into_inner();
        self.world.history().touch(&request.table_id);
        self.ledger(move |world| Ok(world.ledger().recover(&request)))
            .await
    }

    async fn get_table_books(
        &self,
        request: Request<GetTableBooksRequest>,
    ) -> Answer<GetTableBooksResponse> {
        let table = request.into_inner().table_id;
        self.ledger(move |world| {
            let books = Some(world.ledger().books(&table));
            Ok(GetTableBooksResponse { books })
        })
        .await
    }

    async fn list_stakes(&self, request: Request<ListStakesRequest>) -> Answer<ListStakesResponse> {
        let player = request.into_inner().player_id;
        self.ledger(move |world| Ok(world.ledger().stakes(&player)))
            .await
    }

    async fn post_transfers(
        &self,
        _: Request<PostTransfersRequest>,
    ) -> Answer<PostTransfersResponse> {
        Err(Status::unimplemented("tables post no transfers"))
    }
}

/// The simulated players have no profiles, and block nobody.
#[tonic::async_trait]
impl ModerationService for Line {
    async fn get_speaker(&self, _: Request<GetSpeakerRequest>) -> Answer<GetSpeakerResponse> {
        self.ledger(|_| Ok(GetSpeakerResponse::default())).await
    }

    async fn get_listener(&self, _: Request<GetListenerRequest>) -> Answer<GetListenerResponse> {
        self.ledger(|_| Ok(GetListenerResponse::default())).await
    }

    async fn list_abuse_reports(
        &self,
        _: Request<ListAbuseReportsRequest>,
    ) -> Answer<ListAbuseReportsResponse> {
        Err(Status::unimplemented("tables do not moderate"))
    }

    async fn resolve_abuse_report(
        &self,
        _: Request<ResolveAbuseReportRequest>,
    ) -> Answer<ResolveAbuseReportResponse> {
        Err(Status::unimplemented("tables do not moderate"))
    }

    async fn mute_player(&self, _: Request<MutePlayerRequest>) -> Answer<MutePlayerResponse> {
        Err(Status::unimplemented("tables do not moderate"))
    }

    async fn rename_player(&self, _: Request<RenamePlayerRequest>) -> Answer<RenamePlayerResponse> {
        Err(Status::unimplemented("tables do not moderate"))
    }

    async fn find_chip_flows(
        &self,
        _: Request<FindChipFlowsRequest>,
    ) -> Answer<FindChipFlowsResponse> {
        Err(Status::unimplemented("tables do not moderate"))
    }

    async fn get_chat_enabled(
        &self,
        _: Request<GetChatEnabledRequest>,
    ) -> Answer<GetChatEnabledResponse> {
        Err(Status::unimplemented("tables do not moderate"))
    }

    async fn set_chat_enabled(
        &self,
        _: Request<SetChatEnabledRequest>,
    ) -> Answer<SetChatEnabledResponse> {
        Err(Status::unimplemented("tables do not moderate"))
    }
}

#[tonic::async_trait]
impl ControlService for Line {
    async fn get_controls(&self, _: Request<GetControlsRequest>) -> Answer<GetControlsResponse> {
        self.ledger(|world| {
            let conditions = world.conditions();
            let controls = Some(Controls {
                maintenance: conditions
                    .is_in_maintenance
                    .then(MaintenanceNotice::default),
                disabled: conditions.disabled.clone(),
                upgrade_finished: world.is_upgrade_finished(),
                ..Controls::default()
            });
            Ok(GetControlsResponse { controls })
        })
        .await
    }

    async fn list_player_changes(
        &self,
        _: Request<ListPlayerChangesRequest>,
    ) -> Answer<ListPlayerChangesResponse> {
        Ok(Response::new(ListPlayerChangesResponse::default()))
    }

    async fn finish_upgrade(
        &self,
        _: Request<FinishUpgradeRequest>,
    ) -> Answer<FinishUpgradeResponse> {
        Err(Status::unimplemented("tables do not turn the switch on"))
    }

    async fn relay_maintenance(
        &self,
        _: Request<RelayMaintenanceRequest>,
    ) -> Answer<RelayMaintenanceResponse> {
        Err(Status::unimplemented("no replica here keeps that switch"))
    }
}

/// Only the ids of rounds are kept, pins last the whole run, and every replica has the same house tables.
#[tonic::async_trait]
impl<Record: RoundRecord + Sync> Storage<Record> for Line {
    async fn archive(&self, rounds: &[(&RoomId, &Record)], _: bool) -> Result<(), WorkError> {
        if rounds.is_empty() {
            return Ok(());
        }
        let ids: Vec<_> = rounds.iter().map(|it| it.1.id().to_string()).collect();
        let archiving = self.sql(15, move |world| {
            (ids.iter().cloned()).for_each(|hand| world.history().note(Moment::Archived { hand }));
        });
        Ok(archiving.await?)
    }

    async fn pinned(&self, key: (PlayerId, &str), _: Timestamp) -> Result<Option<RoomId>, Status> {
        let key = (key.0, key.1.to_owned());
        let found = self.ledger(move |world| Ok(world.pins().get(&key).cloned()));
        found.await.map(Response::into_inner)
    }

    async fn pin(
        &self,
        key: (PlayerId, &str),
        table: &RoomId,
        refused: Option<&RoomId>,
        _: Timestamp,
    ) -> Result<RoomId, Status> {
        let (key, table, refused) = ((key.0, key.1.to_owned()), table.clone(), refused.cloned());
        let pinned = self.ledger(move |world| {
            let mut pins = world.pins();
            let pinned = pins.entry(key.clone()).or_insert(table.clone());
            if Some(&*pinned) == refused.as_ref() {
                *pinned = table.clone();
            }
            Ok(pinned.clone())
        });
        pinned.await.map(Response::into_inner)
    }

    async fn hold(&self, _: &HouseVersion, _: Timestamp) -> Result<Rank, WorkError> {
        Ok(Rank::Newest)
    }
}
