//! Spreads calls over every address of a name, such as the pods of a headless Kubernetes Service.
//!
//! HTTP/2 sends all calls down one connection, so a balancer of connections would leave them on
//! one replica. Here each address has a connection, and calls take turns. A connection that cannot
//! be made goes to another address, so a dead replica costs only the calls that it had in hand.
//! A [`Fallback`](super::Fallback) covers the time in which DNS names only dead ones.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use futures::TryFutureExt;
use futures::future::BoxFuture;
use hyper_util::rt::TokioIo;
use parking_lot::Mutex;
use tokio::time::{Instant, timeout};
use tonic::transport::{Channel, Endpoint};

use super::dial::dial;
use crate::random;

/// Shorter than the shutdown delay that the manifests give a replica which is leaving.
const LOOK_UP_EVERY: Duration = Duration::from_secs(2);
const LOOK_UP_TIMEOUT: Duration = Duration::from_secs(3);

type LookUp = Box<dyn Fn() -> BoxFuture<'static, io::Result<Vec<SocketAddr>>> + Send + Sync>;

pub struct Replicas {
    endpoint: Endpoint,
    look_up: LookUp,
    look_up_fallback: Option<LookUp>,
    addresses: Arc<Mutex<Addresses>>,
    state: Mutex<State>,
}

/// The latest answers, where connections find another address to try.
#[derive(Default)]
struct Addresses {
    /// Sorted.
    replicas: Vec<SocketAddr>,
    fallback: Vec<SocketAddr>,
}

impl Addresses {
    /// The fallback comes second: if one replica has gone, the others may have too.
    fn starting_with(&self, first: SocketAddr) -> Vec<SocketAddr> {
        let mut order = self.replicas.clone();
        let start = order.partition_point(|address| *address < first);
        order.rotate_left(start);
        let second = order.len().min(1);
        order.splice(second..second, self.fallback.iter().copied());
        order
    }
}

struct State {
    channels: Vec<(SocketAddr, Channel)>,
    turn: usize,
    look_up_at: Instant,
}

impl Replicas {
    pub fn new(endpoint: Endpoint, fallback: Option<&str>) -> Arc<Self> {
        let url = endpoint.uri();
        let usual_port = if super::is_tls(url) { 443 } else { 80 };
        let port = url.port_u16().unwrap_or(usual_port);
        let look_up = |host: &str| -> LookUp {
            let name = format!("{host}:{port}");
            Box::new(move || {
                let name = name.clone();
                Box::pin(async { Ok(tokio::net::lookup_host(name).await?.collect()) })
            })
        };
        let replicas = look_up(url.host().unwrap_or_default());
        Self::found_by(endpoint, replicas, fallback.map(look_up))
    }

    fn found_by(
        endpoint: Endpoint,
        look_up: LookUp,
        look_up_fallback: Option<LookUp>,
    ) -> Arc<Self> {
        let state = State {
            channels: Vec::new(),
            turn: random::bytes::<1>()[0].into(),
            look_up_at: Instant::now(),
        };
        Arc::new(Self {
            endpoint,
            look_up,
            look_up_fallback,
            addresses: Arc::default(),
            state: Mutex::new(state),
        })
    }

    /// The channel whose turn it is. Only a call that has no address at all waits for DNS.
    pub async fn next(self: &Arc<Self>) -> io::Result<Channel> {
        if let Some(channel) = self.take_turn() {
            return Ok(channel);
        }
        self.refresh().await?;
        self.take_turn().ok_or(io::ErrorKind::NotFound.into())
    }

    fn take_turn(self: &Arc<Self>) -> Option<Channel> {
        let mut state = self.state.lock();
        state.turn = (state.turn + 1).checked_rem(state.channels.len())?;
        if state.look_up_at <= Instant::now() {
            state.look_up_at = Instant::now() + LOOK_UP_EVERY;
            let replicas = Arc::clone(self);
            tokio::spawn(async move { replicas.refresh().await });
        }
        Some(state.channels[state.turn].1.clone())
    }

    /// Follows both names. One that cannot be looked up keeps the addresses that it last had.
    async fn refresh(&self) -> io::Result<()> {
        let fallback = async { find(self.look_up_fallback.as_ref()?).await.ok() };
        let (found, fallback) = tokio::join!(find(&self.look_up), fallback);
        let mut addresses = self.addresses.lock();
        if let Some(fallback) = fallback {
            addresses.fallback = fallback;
        }
        let found = match found {
            Ok(found) => found,
            // That a name has no address yet is cached too.
            Err(_) if addresses.replicas.is_empty() && !addresses.fallback.is_empty() => {
                addresses.fallback.clone()
            }
            Err(failure) => return Err(failure),
        };
        addresses.replicas.clone_from(&found);
        drop(addresses);

        let mut state = self.state.lock();
        state.look_up_at = Instant::now() + LOOK_UP_EVERY;
        state.channels.retain(|(known, _)| found.contains(known));
        for address in found {
            if !state.channels.iter().any(|(known, _)| *known == address) {
                let latest = Arc::clone(&self.addresses);
                let connect =
                    move |_| dial(latest.lock().starting_with(address)).map_ok(TokioIo::new);
                let connector = tower::service_fn(connect);
                let channel = self.endpoint.connect_with_connector_lazy(connector);
                state.channels.push((address, channel));
            }
        }
        Ok(())
    }
}

/// Some addresses, sorted.
async fn find(look_up: &LookUp) -> io::Result<Vec<SocketAddr>> {
    let mut found = timeout(LOOK_UP_TIMEOUT, look_up()).await??;
    if found.is_empty() {
        return Err(io::ErrorKind::NotFound.into());
    }
    found.sort();
    found.dedup();
    Ok(found)
}

#[cfg(test)]
mod tests;
