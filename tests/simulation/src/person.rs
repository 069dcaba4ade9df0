//! A player who follows one table and makes calls, through any replica.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use croupier_api::tables::v1::{WatchTablesRequest, WatchedTable};
use croupier_game::PlayerId;
use croupier_rooms::Version;
use croupier_server::Caller;
use croupier_table_host::wire::EncodedEvents;
use croupier_table_host::{Hosted, TableHost};
use futures::StreamExt;
use prost::Message;
use tokio::sync::watch;
use tokio::time::timeout;
use tonic::{Code, Request, Status};

use crate::fleet::Fleet;
use crate::game::Simulated;
use crate::world::{World, lock};

const CALL_TIMEOUT: Duration = Duration::from_millis(1_500);

/// The fields that every game's stream has.
#[derive(Message)]
struct StreamMessage {
    #[prost(string, tag = "2")]
    cursor: String,
    #[prost(bytes = "vec", optional, tag = "4")]
    snapshot: Option<Vec<u8>>,
    #[prost(message, optional, tag = "5")]
    events: Option<EncodedEvents>,
    #[prost(message, optional, tag = "6")]
    caught_up: Option<()>,
    #[prost(message, optional, tag = "7")]
    gone: Option<()>,
    #[prost(int64, tag = "15")]
    sequence: i64,
}

pub struct Person<S: Simulated> {
    pub world: World,
    pub number: u64,
    pub caller: Caller,
    /// The house table that they come back to.
    pub home: String,
    pub fleet: Arc<Fleet<S>>,
    /// The table that they follow, with its invite code.
    watched: watch::Sender<WatchedTable>,
    mirror: Mutex<Option<(Version, S::Mirror)>>,
}

pub async fn play<S: Simulated>(world: World, fleet: Arc<Fleet<S>>, number: u64) {
    Person::new(world, fleet, number).play().await;
}

impl<S: Simulated> Person<S> {
    /// They start at home, if there are house tables.
    pub fn new(world: World, fleet: Arc<Fleet<S>>, number: u64) -> Self {
        let homes: Vec<_> = S::house_tables().0.into_keys().collect();
        let home = homes.iter().cycle().nth(number as usize);
        let person = Self {
            world,
            fleet,
            number,
            caller: Caller {
                player: PlayerId::person(number),
                name: "Player".into(),
                guest: true,
                session: "".into(),
                generation: 0,
                expires_at: Default::default(),
            },
            home: home.map(ToString::to_string).unwrap_or_default(),
            watched: watch::Sender::default(),
            mirror: Mutex::default(),
        };
        person.turn_to(&person.home, "");
        person
    }

    /// Follows a table and takes steps, until dropped.
    pub async fn play(&self) {
        let follow = async {
            loop {
                let (replica, mut watched) = (self.fleet.replica(), self.watched.subscribe());
                tokio::select! {
                    biased;
                    _ = watched.changed() => {}
                    () = replica.dead.cancelled() => {}
                    _ = self.follow(&replica.host), if !self.table_id().is_empty() => {}
                }
                self.world.pause(0..200).await;
            }
        };
        let act = async {
            for count in 0.. {
                self.world.pause(100..400).await;
                S::take_a_step(self, format!("{}-{count}", self.number)).await;
            }
        };
        futures::future::join(follow, act).await;
    }

    pub fn table_id(&self) -> String {
        self.watched.borrow().table_id.clone()
    }

    pub fn mirror(&self) -> Option<S::Mirror> {
        lock(&self.mirror).clone().map(|(_, mirror)| mirror)
    }

    /// Follows another table from now on.
    pub fn turn_to(&self, table_id: &str, invite_code: &str) {
        if self.table_id() != table_id {
            *lock(&self.mirror) = None;
            self.watched.send_replace(WatchedTable {
                table_id: table_id.to_owned(),
                invite_code: invite_code.to_owned(),
                cursor: String::new(),
            });
        }
    }

    async fn follow(&self, host: &TableHost<S::Game>) -> Option<()> {
        let cursor = lock(&self.mirror).as_ref().map(|(at, _)| at.to_string());
        let watched = WatchedTable {
            cursor: cursor.unwrap_or_default(),
            ..self.watched.borrow().clone()
        };
        let request = WatchTablesRequest {
            tables: vec![watched],
            ..Default::default()
        };
        let watching = host.watch(self.caller.player, request, Vec::new());
        let mut stream = watching.await.ok()?.boxed();
        while !self.world.strikes(20) {
            let bytes = stream.next().await?.ok()?.0;
            self.take_in(StreamMessage::decode(bytes).expect("a message"));
            if self.world.strikes(10) {
                self.world.pause(0..3_000).await;
            }
        }
        None
    }

    fn take_in(&self, message: StreamMessage) {
        let (history, viewer, table) = (self.world.history(), self.caller.player, self.table_id());
        let mirror = &mut *lock(&self.mirror);
        let cursor = || {
            let cursor: Version = message.cursor.parse().expect("a cursor");
            assert_eq!(cursor.sequence.cast_signed(), message.sequence);
            cursor
        };
        if let Some(snapshot) = &message.snapshot {
            *mirror = Some((cursor(), S::read_snapshot(snapshot)));
        } else if message.gone.is_some() {
            *mirror = None;
        } else if let Some(EncodedEvents { events }) = &message.events {
            let (at, mirror) = mirror.as_mut().expect("a snapshot before events");
            history.check_events(&table, viewer, *at, cursor(), events);
            *at = cursor();
            for event in events {
                S::apply_event(mirror, &viewer.to_string(), event);
            }
        } else if message.caught_up.is_some() {
            // What a client has built up is what the table showed them at that cursor.
            let (at, mirror) = mirror.as_mut().expect("a snapshot before catching up");
            *at = cursor();
            assert_eq!(
                *mirror,
                S::read_snapshot(&history.snapshot(&table, viewer, *at))
            );
        }
    }

    /// Sends a request until it is answered, sometimes to two replicas at once.
    pub async fn call<T: Clone, R, F>(
        &self,
        name: &'static str,
        message: T,
        rpc: impl Fn(S, Request<T>) -> F,
    ) -> Option<R>
    where
        F: Future<Output = Result<R, Status>>,
    {
        let attempt = || {
            let (replica, mut request) = (self.fleet.replica(), Request::new(message.clone()));
            request.extensions_mut().insert(self.caller.clone());
            let call = rpc(replica.service, request);
            timeout(CALL_TIMEOUT, replica.dead.run_until_cancelled_owned(call))
        };
        loop {
            if self.world.strikes(50) {
                let _ = futures::future::join(attempt(), attempt()).await;
            }
            // A later game's first buy-ins follow the upgrade, and a retry of one must not be refused.
            let is_upgraded = !S::Game::IS_IN_FIRST_RELEASE && self.world.is_upgrade_finished();
            match attempt().await {
                Ok(Some(Ok(reply))) if !self.world.strikes(50) => {
                    self.world.history().succeeded(name);
                    return Some(reply);
                }
                Ok(Some(Err(status)))
                    if status.code() != Code::Unavailable
                        && croupier_api::error::retry_delay(&status).is_none() =>
                {
                    assert_ne!(status.code(), Code::Internal, "{status}");
                    let reason = croupier_api::error::reason(&status).unwrap_or_default();
                    assert!(!is_upgraded || reason != "UPGRADE_NOT_FINISHED", "{status}");
                    return None;
                }
                _ => self.world.pause(0..200).await,
            }
        }
    }
}
