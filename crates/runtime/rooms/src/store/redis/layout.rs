//! Finds the masters, and which of them holds each shard: alone, by Sentinel, or in a Cluster.

use redis::aio::MultiplexedConnection;
use redis::{InfoDict, RedisResult, Value, cmd, from_redis_value_ref};

use super::checks;
use super::dial::{Address, Dialer};
use super::failure::unusable;
use super::keys::SHARDS;

#[derive(Default)]
pub(super) struct Layout {
    pub masters: Vec<Address>,
    /// By shard.
    pub owners: Vec<Option<Address>>,
}

enum Mode {
    Single,
    /// The master's name.
    Sentinel(String),
    /// Each shard's slot.
    Cluster(Vec<u16>),
}

pub(super) struct Discovery {
    /// `None` until a node has answered.
    mode: Option<Mode>,
    /// Who can be asked. The first is tried first.
    seed_nodes: Vec<Address>,
    connection: Option<MultiplexedConnection>,
}

impl Layout {
    fn single(master: Address) -> Self {
        Self {
            owners: vec![Some(master.clone()); SHARDS as usize],
            masters: vec![master],
        }
    }
}

async fn detect(node: &mut MultiplexedConnection, seeds: usize) -> RedisResult<Mode> {
    let info: InfoDict = cmd("INFO").query_async(node).await?;
    if info.get("redis_mode").or(info.get("server_mode")) == Some("sentinel".to_owned()) {
        return Err(unusable(
            "this is a sentinel, so --redis-sentinel-master is needed",
        ));
    }
    checks::version(&info)?;
    if info.get("cluster_enabled") == Some(true) {
        let mut slots = redis::pipe();
        for shard in 0..SHARDS {
            slots.cmd("CLUSTER").arg("KEYSLOT").arg(shard);
        }
        return Ok(Mode::Cluster(slots.query_async(node).await?));
    } else if seeds > 1 {
        return Err(unusable(
            "several URLs need a Cluster or --redis-sentinel-master",
        ));
    }
    Ok(Mode::Single)
}

fn cluster_layout(ranges: &[Vec<Value>], slots: &[u16], asked: &Address) -> RedisResult<Layout> {
    let mut layout = Layout {
        masters: Vec::new(),
        owners: vec![None; slots.len()],
    };
    for range in ranges {
        let [first, last, Value::Array(master), ..] = &range[..] else {
            continue;
        };
        let [host, port, ..] = &master[..] else {
            continue;
        };
        let host: Option<String> = from_redis_value_ref(host)?;
        let host = host.filter(|host| !host.is_empty());
        let master = (host.unwrap_or(asked.0.clone()), from_redis_value_ref(port)?);
        let held = from_redis_value_ref::<u16>(first)?..=from_redis_value_ref(last)?;
        for (slot, owner) in slots.iter().zip(&mut layout.owners) {
            if held.contains(slot) {
                *owner = Some(master.clone());
            }
        }
        if !layout.masters.contains(&master) {
            layout.masters.push(master);
        }
    }
    Ok(layout)
}

impl Discovery {
    pub fn new(dialer: &Dialer, sentinel_master: Option<&str>) -> Self {
        Self {
            mode: sentinel_master.map(|name| Mode::Sentinel(name.trim().to_owned())),
            seed_nodes: dialer.seeds.clone(),
            connection: None,
        }
    }

    fn is_cluster(&self) -> bool {
        matches!(self.mode, Some(Mode::Cluster(_)))
    }

    /// Asks someone else next time: this node may be cut off from the rest.
    pub fn distrust(&mut self) {
        self.seed_nodes.rotate_left(1);
        self.connection = None;
    }

    pub async fn layout(&mut self, dialer: &Dialer) -> RedisResult<Layout> {
        let mut outcome = self.ask(dialer).await;
        for _ in 0..self.seed_nodes.len() {
            if outcome.is_err() {
                self.distrust();
                outcome = self.ask(dialer).await;
            }
        }
        if let (Ok(layout), true) = (&outcome, self.is_cluster()) {
            let mut known = [&dialer.seeds[..], &layout.masters].concat();
            self.seed_nodes.retain(|seed| known.contains(seed));
            known.retain(|node| !self.seed_nodes.contains(node));
            known.dedup();
            self.seed_nodes.extend(known);
        }
        outcome
    }

    async fn ask(&mut self, dialer: &Dialer) -> RedisResult<Layout> {
        let seed = &self.seed_nodes[0];
        let mut node = match (&self.mode, self.connection.take()) {
            (Some(Mode::Single), _) => return Ok(Layout::single(seed.clone())),
            (_, Some(connection)) => connection,
            (Some(Mode::Sentinel(_)), None) => dialer.sentinel(seed).await?,
            (_, None) => dialer.node(seed, drop).await?,
        };
        let mode = match &mut self.mode {
            Some(mode) => mode,
            unknown => unknown.insert(detect(&mut node, dialer.seeds.len()).await?),
        };
        let layout = match mode {
            Mode::Single => return Ok(Layout::single(seed.clone())),
            Mode::Sentinel(name) => {
                let mut question = cmd("SENTINEL");
                question.arg("GET-MASTER-ADDR-BY-NAME").arg(&*name);
                let master: Option<Address> = question.query_async(&mut node).await?;
                Layout::single(master.ok_or(unusable("no sentinel knows that master's name"))?)
            }
            Mode::Cluster(slots) => {
                let ranges: Vec<_> = cmd("CLUSTER").arg("SLOTS").query_async(&mut node).await?;
                cluster_layout(&ranges, slots, seed)?
            }
        };
        self.connection = Some(node);
        Ok(layout)
    }
}
