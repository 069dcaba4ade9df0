//! Sends each call to the master of its shard, and follows failovers and moving slots.
//!
//! The client library can do that too, but it reconnects unseen. A commit must know which run of
//! which server it speaks to, or a rollback would go unnoticed.

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};
use std::time::Duration;

use futures::future::join_all;
use redis::{RedisError, RedisResult};
use tokio::sync::Mutex;
use tokio::time::{Instant, sleep, timeout};

use super::RedisArgs;
use super::dial::{Address, Dialer, TIMEOUT};
use super::layout::{Layout, Scout};
use super::link::{Durability, Link};
use crate::store::StoreError;

/// A master that Sentinel has replaced goes on taking writes for a while, so errors are not enough.
const SURVEY_INTERVAL: Duration = Duration::from_secs(1);
const REDIRECT_PAUSE: Duration = Duration::from_millis(10);

pub(super) struct Router {
    dialer: Dialer,
    pub durability: Durability,
    /// With the start of the last survey.
    scout: Mutex<(Scout, Option<Instant>)>,
    map: parking_lot::Mutex<Map>,
}

#[derive(Default)]
struct Map {
    layout: Layout,
    links: BTreeMap<Address, Arc<Link>>,
    /// Why the last survey found no layout, or could not reach a master.
    failure: Option<RedisError>,
}

/// Whether the server has said that it did not run the command, and that this may soon change.
/// The keys of a moving slot are split between two nodes, so ASK is waited out like the rest.
fn is_redirect(error: &RedisError) -> bool {
    let codes = [
        "MOVED",
        "ASK",
        "TRYAGAIN",
        "CLUSTERDOWN",
        "LOADING",
        "READONLY",
    ];
    error.code().is_some_and(|code| codes.contains(&code))
}

async fn keep_surveying(router: Weak<Router>) {
    loop {
        sleep(SURVEY_INTERVAL).await;
        match router.upgrade() {
            Some(router) => router.survey(false).await,
            None => return,
        }
    }
}

impl Router {
    pub async fn connect(args: &RedisArgs) -> Result<Arc<Self>, StoreError> {
        let dialer = Dialer::new(args)?;
        let scout = Scout::new(&dialer, args.redis_sentinel_master.as_deref());
        let router = Arc::new(Self {
            dialer,
            durability: Durability {
                replicas: args.redis_wait_replicas,
                disk: args.redis_wait_disk,
            },
            scout: Mutex::new((scout, None)),
            map: parking_lot::Mutex::default(),
        });
        router.survey(false).await;
        if router.links().is_empty() {
            return Err(router.failure());
        }
        tokio::spawn(keep_surveying(Arc::downgrade(&router)));
        Ok(router)
    }

    /// Every master that can be reached.
    pub fn links(&self) -> Vec<(Address, Arc<Link>)> {
        self.map.lock().links.clone().into_iter().collect()
    }

    fn owner(&self, shard: u32) -> Option<Arc<Link>> {
        let map = self.map.lock();
        let link = map
            .links
            .get(map.layout.owners.get(shard as usize)?.as_ref()?)?;
        (!link.is_broken()).then(|| Arc::clone(link))
    }

    fn failure(&self) -> StoreError {
        let failure = self.map.lock().failure.clone();
        failure.map_or(StoreError("no master holds the slot".into()), Into::into)
    }

    /// Runs `call` on the shard's master. It is repeated only if the server did not run it.
    pub async fn with<T, F>(
        self: &Arc<Self>,
        shard: u32,
        call: impl Fn(Arc<Link>) -> F,
    ) -> Result<T, StoreError>
    where
        F: Future<Output = RedisResult<T>>,
    {
        let mut give_up_at = None;
        loop {
            let link = match self.owner(shard) {
                Some(link) => link,
                None => {
                    self.resurvey(true).await;
                    self.owner(shard).ok_or_else(|| self.failure())?
                }
            };
            let error = match call(Arc::clone(&link)).await {
                Ok(answer) => return Ok(answer),
                Err(error) => error,
            };
            let now = Instant::now();
            if !is_redirect(&error) || now > *give_up_at.get_or_insert(now + TIMEOUT) {
                if error.is_io_error() || error.is_unrecoverable_error() {
                    link.close();
                }
                return Err(error.into());
            }
            sleep(REDIRECT_PAUSE).await;
            self.resurvey(true).await;
        }
    }

    /// Whether a room last written under `history` can have lost nothing, because that master is
    /// still running: the room has only moved.
    pub async fn is_unbroken(self: &Arc<Self>, history: &str) -> bool {
        self.resurvey(false).await;
        let links = self.links();
        links.iter().any(|(_, link)| link.history() == history)
    }

    /// Surveys in a task, so that a caller who gives up does not cut it short for the others.
    async fn resurvey(self: &Arc<Self>, after_failure: bool) {
        let router = Arc::clone(self);
        let survey = tokio::spawn(async move { router.survey(after_failure).await });
        let _ = timeout(TIMEOUT, survey).await;
    }

    /// Brings the map up to date. Callers who arrive during one survey share the next.
    async fn survey(&self, after_failure: bool) {
        let asked_at = Instant::now();
        let (scout, started_at) = &mut *self.scout.lock().await;
        if started_at.is_some_and(|at| at > asked_at) {
            return;
        }
        *started_at = Some(Instant::now());
        if after_failure {
            scout.distrust();
        }
        let found = scout.layout(&self.dialer).await;
        let masters = {
            let mut map = self.map.lock();
            // With no guide to ask, the masters are most likely where they were.
            map.failure = found.map(|layout| map.layout = layout).err();
            let masters = map.layout.masters.clone();
            let retired = map
                .links
                .extract_if(.., |address, _| !masters.contains(address));
            retired.for_each(|(_, link)| link.close());
            masters
        };
        join_all(masters.iter().map(|master| self.visit(master))).await;
    }

    async fn visit(&self, address: &Address) {
        let known = self.map.lock().links.get(address).cloned();
        let reach = async {
            let link = match known.filter(|link| !link.is_broken()) {
                Some(link) => link,
                None => Link::open(&self.dialer, address, self.durability)
                    .await?
                    .into(),
            };
            link.identify().await.map(|()| link)
        };
        let reached = reach.await;
        let mut map = self.map.lock();
        match reached {
            Ok(link) => drop(map.links.insert(address.clone(), link)),
            Err(error) => {
                map.links.remove(address).inspect(|link| link.close());
                map.failure = Some(error);
            }
        }
    }
}
