//! Spreads calls over every address of a name, such as the pods of a headless Kubernetes Service.
//!
//! HTTP/2 sends all calls down one connection, so a balancer of connections would leave them on
//! one replica. Here each address has a connection, and calls take turns. A connection that cannot
//! be made goes to another address, so a dead replica costs only the calls that it had in hand.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use futures::future::BoxFuture;
use hyper_util::rt::TokioIo;
use parking_lot::Mutex;
use tokio::net::TcpStream;
use tokio::time::{Instant, timeout};
use tonic::transport::{Channel, Endpoint};

use crate::random;

/// Shorter than the shutdown delay that the manifests give a replica which is leaving.
const LOOK_UP_EVERY: Duration = Duration::from_secs(2);
const LOOK_UP_TIMEOUT: Duration = Duration::from_secs(3);
const DIAL_TIMEOUT: Duration = Duration::from_secs(1);

type Addresses = Arc<Mutex<Vec<SocketAddr>>>;
type LookUp = Box<dyn Fn() -> BoxFuture<'static, io::Result<Vec<SocketAddr>>> + Send + Sync>;

pub struct Replicas {
    endpoint: Endpoint,
    look_up: LookUp,
    /// The latest answer, where connections find another address to try.
    addresses: Addresses,
    state: Mutex<State>,
}

struct State {
    channels: Vec<(SocketAddr, Channel)>,
    turn: usize,
    look_up_at: Instant,
}

impl Replicas {
    pub fn new(endpoint: Endpoint) -> Arc<Self> {
        let url = endpoint.uri();
        let usual_port = if super::is_tls(url) { 443 } else { 80 };
        let port = url.port_u16().unwrap_or(usual_port);
        let name = format!("{}:{port}", url.host().unwrap_or_default());
        let look_up: LookUp = Box::new(move || {
            let name = name.clone();
            Box::pin(async { Ok(tokio::net::lookup_host(name).await?.collect()) })
        });
        Self::found_by(endpoint, look_up)
    }

    fn found_by(endpoint: Endpoint, look_up: LookUp) -> Arc<Self> {
        let state = State {
            channels: Vec::new(),
            turn: random::bytes::<1>()[0].into(),
            look_up_at: Instant::now(),
        };
        Arc::new(Self {
            endpoint,
            look_up,
            addresses: Addresses::default(),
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

    /// Follows the name. If it cannot be looked up, the addresses that it last had stay in use.
    async fn refresh(&self) -> io::Result<()> {
        let mut found = timeout(LOOK_UP_TIMEOUT, (self.look_up)()).await??;
        if found.is_empty() {
            return Err(io::ErrorKind::NotFound.into());
        }
        found.sort();
        found.dedup();
        self.addresses.lock().clone_from(&found);
        let mut state = self.state.lock();
        state.look_up_at = Instant::now() + LOOK_UP_EVERY;
        state.channels.retain(|(known, _)| found.contains(known));
        for address in found {
            if !state.channels.iter().any(|(known, _)| *known == address) {
                let others = Arc::clone(&self.addresses);
                let connector = tower::service_fn(move |_| dial(address, Arc::clone(&others)));
                let channel = self.endpoint.connect_with_connector_lazy(connector);
                state.channels.push((address, channel));
            }
        }
        Ok(())
    }
}

async fn dial(first: SocketAddr, others: Addresses) -> io::Result<TokioIo<TcpStream>> {
    let mut addresses = others.lock().clone();
    let start = addresses.partition_point(|address| *address < first);
    addresses.rotate_left(start);
    let mut failure = io::Error::from(io::ErrorKind::NotFound);
    for address in addresses {
        match timeout(DIAL_TIMEOUT, TcpStream::connect(address)).await {
            Ok(Ok(stream)) => return stream.set_nodelay(true).map(|()| TokioIo::new(stream)),
            Ok(Err(refused)) => failure = refused,
            Err(elapsed) => failure = elapsed.into(),
        }
    }
    Err(failure)
}

#[cfg(test)]
mod tests {
    use tonic::transport::server::TcpIncoming;
    use tonic_health::ServingStatus::{self, NotServing, Serving};
    use tonic_health::pb::HealthCheckRequest;
    use tonic_health::pb::health_client::HealthClient;

    use super::*;

    /// A server that is known by the health which it reports.
    async fn replica(status: ServingStatus) -> SocketAddr {
        let (reporter, health) = tonic_health::server::health_reporter();
        reporter.set_service_status("", status).await;
        let incoming = TcpIncoming::bind(([127, 0, 0, 1], 0).into()).unwrap();
        let address = incoming.local_addr().unwrap();
        tokio::spawn(tonic::transport::Server::builder().serve_with_incoming(health, incoming));
        address
    }

    fn behind(name: &Addresses) -> Arc<Replicas> {
        let name = Arc::clone(name);
        let look_up: LookUp =
            Box::new(move || Box::pin(std::future::ready(Ok(name.lock().clone()))));
        Replicas::found_by(Endpoint::from_static("http://accounts"), look_up)
    }

    /// How many of six calls reach the replica that is serving. All must be answered.
    async fn share(replicas: &Arc<Replicas>) -> usize {
        let mut count = 0;
        for _ in 0..6 {
            let mut client = HealthClient::new(replicas.next().await.unwrap());
            let answer = client.check(HealthCheckRequest::default()).await.unwrap();
            count += usize::from(answer.get_ref().status() == Serving.into());
        }
        count
    }

    #[tokio::test]
    async fn calls_follow_the_replicas_as_they_come_and_go() {
        let (old, new) = (replica(NotServing).await, replica(Serving).await);
        let name = Addresses::new(vec![old].into());
        let replicas = behind(&name);
        assert_eq!(share(&replicas).await, 0);

        name.lock().push(new);
        while share(&replicas).await == 0 {
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
        assert_eq!(share(&replicas).await, 3);

        *name.lock() = vec![new];
        replicas.refresh().await.unwrap();
        assert_eq!(share(&replicas).await, 6);

        name.lock().clear();
        replicas.refresh().await.unwrap_err();
        assert_eq!(share(&replicas).await, 6);
    }

    #[tokio::test]
    async fn a_dead_replica_that_is_still_listed_fails_no_call() {
        let unheard = tokio::net::TcpSocket::new_v4().unwrap();
        unheard.bind(([127, 0, 0, 1], 0).into()).unwrap();
        let listed = vec![unheard.local_addr().unwrap(), replica(Serving).await];
        assert_eq!(share(&behind(&Addresses::new(listed.into()))).await, 6);
    }
}
