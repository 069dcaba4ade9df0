//! Keeps a working link to each master, and knows which of them holds each shard.

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};
use std::time::Duration;

use croupier_game::Timestamp;
use futures::future::join_all;
use parking_lot::Mutex;
use redis::{RedisError, RedisResult};
use tokio::time::{Instant, sleep};
use tracing::warn;

use super::RedisArgs;
use super::barrier::Durability;
use super::clock::Clock;
use super::dial::{Address, Dialer};
use super::failure::not_ready;
use super::layout::{Discovery, Layout};
use super::link::Link;
use super::outages::Outages;
use crate::store::StoreError;

/// A master that Sentinel has replaced goes on taking writes for a while, so errors are not enough.
const SURVEY_INTERVAL: Duration = Duration::from_secs(1);

pub(super) struct Masters {
    pub durability: Durability,
    pub outages: Outages,
    dialer: Dialer,
    /// With the start of the last survey.
    discovery: tokio::sync::Mutex<(Discovery, Option<Instant>)>,
    map: Mutex<Map>,
    clock: Mutex<Clock>,
}

#[derive(Default)]
struct Map {
    layout: Layout,
    links: BTreeMap<Address, Arc<Link>>,
    /// Why the last survey found no layout, or could not reach a master.
    failure: Option<RedisError>,
}

async fn keep_surveying(masters: Weak<Masters>) {
    loop {
        sleep(SURVEY_INTERVAL).await;
        let Some(masters) = masters.upgrade() else {
            return;
        };
        masters.survey(false).await;
    }
}

/// Closes the link when a connection that only listens goes silent. The next survey replaces it.
async fn keep_pinging(link: Weak<Link>) {
    loop {
        sleep(SURVEY_INTERVAL).await;
        let Some(link) = link.upgrade().filter(|link| !link.inbox.is_closed()) else {
            return;
        };
        if let Err(error) = link.inbox.check(link.ping().await) {
            warn!(%error, "closed the connections to a Redis master, as one did not answer");
        }
    }
}

impl Masters {
    pub async fn connect(args: &RedisArgs) -> Result<Arc<Self>, StoreError> {
        let dialer = Dialer::new(args)?;
        let discovery = Discovery::new(&dialer, args.redis_sentinel_master.as_deref());
        let masters = Arc::new(Self {
            durability: Durability {
                replicas: args.redis_wait_replicas,
                disk: args.redis_wait_disk,
            },
            outages: Outages::default(),
            dialer,
            discovery: (discovery, None).into(),
            map: Mutex::default(),
            clock: Mutex::default(),
        });
        masters.survey(false).await;
        if masters.links().is_empty() {
            return Err(masters.failure().into());
        }
        tokio::spawn(keep_surveying(Arc::downgrade(&masters)));
        Ok(masters)
    }

    /// The time by the masters' clocks.
    pub fn now(&self) -> Option<Timestamp> {
        self.clock.lock().at(std::time::Instant::now())
    }

    /// Every master that can be reached.
    pub fn links(&self) -> Vec<(Address, Arc<Link>)> {
        self.map.lock().links.clone().into_iter().collect()
    }

    pub fn owner(&self, shard: u32) -> Option<Arc<Link>> {
        let map = self.map.lock();
        let address = map.layout.owners.get(shard as usize)?.as_ref()?;
        let link = map.links.get(address)?;
        (!link.inbox.is_closed()).then(|| Arc::clone(link))
    }

    /// Why a shard has no owner.
    pub fn failure(&self) -> RedisError {
        let failure = self.map.lock().failure.clone();
        failure.unwrap_or_else(|| not_ready("no master is connected for the slot"))
    }

    /// Brings the map up to date. Callers who arrive during one survey share the next.
    pub async fn survey(&self, after_failure: bool) {
        let asked_at = Instant::now();
        let (discovery, started_at) = &mut *self.discovery.lock().await;
        if started_at.is_some_and(|at| at > asked_at) {
            return;
        }
        *started_at = Some(Instant::now());
        if after_failure {
            discovery.distrust();
        }
        let found = discovery.layout(&self.dialer).await;
        let masters = {
            let mut map = self.map.lock();
            // With no node to ask, the masters are most likely where they were.
            map.failure = found.map(|layout| map.layout = layout).err();
            let masters = map.layout.masters.clone();
            let retired = (map.links).extract_if(.., |address, _| !masters.contains(address));
            retired.for_each(|(_, link)| link.inbox.close());
            masters
        };
        self.clock.lock().retain(&masters);
        join_all(masters.iter().map(|master| async move {
            if let Err(error) = self.visit(master).await {
                let mut map = self.map.lock();
                map.links.remove(master).inspect(|link| link.inbox.close());
                map.failure = Some(error);
            }
        }))
        .await;
    }

    async fn visit(&self, address: &Address) -> RedisResult<()> {
        let known = self.map.lock().links.get(address).cloned();
        let known = known.filter(|link| !link.inbox.is_closed());
        let link = match &known {
            Some(link) => Arc::clone(link),
            None => Arc::new(Link::open(&self.dialer, address, self.durability).await?),
        };
        if let Some(reading) = link.identify().await? {
            self.clock.lock().note(address, reading);
        }
        if known.is_none() {
            tokio::spawn(keep_pinging(Arc::downgrade(&link)));
            let mut map = self.map.lock();
            map.links.insert(address.clone(), link);
            let owners = (0..).zip(&map.layout.owners);
            let own = owners.filter(|(_, owner)| owner.as_ref() == Some(address));
            own.for_each(|(shard, _)| self.outages.end(shard));
        }
        Ok(())
    }
}
