use tokio::net::{TcpSocket, TcpStream};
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

type Name = Arc<Mutex<Vec<SocketAddr>>>;

fn look_up(name: &Name) -> LookUp {
    let name = Arc::clone(name);
    Box::new(move || Box::pin(std::future::ready(Ok(name.lock().clone()))))
}

fn behind(name: &Name, fallback: Option<SocketAddr>) -> Arc<Replicas> {
    let endpoint = Endpoint::from_static("http://accounts").connect_timeout(Duration::from_secs(3));
    let fallback = fallback.map(|address| look_up(&Name::new(vec![address].into())));
    Replicas::found_by(endpoint, look_up(name), fallback)
}

/// An address that neither accepts nor refuses, as its queue of connections is full.
async fn silent() -> (SocketAddr, impl Sized) {
    let socket = TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let (address, listener) = (socket.local_addr().unwrap(), socket.listen(0).unwrap());
    (
        address,
        (listener, TcpStream::connect(address).await.unwrap()),
    )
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
    let name = Name::new(vec![old].into());
    let replicas = behind(&name, None);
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
    let unheard = TcpSocket::new_v4().unwrap();
    unheard.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let listed = vec![unheard.local_addr().unwrap(), replica(Serving).await];
    assert_eq!(share(&behind(&Name::new(listed.into()), None)).await, 6);
}

/// Tried one after another for a second each, these would outlast the time to connect.
#[tokio::test]
async fn silent_addresses_are_not_waited_for() {
    let gone = futures::future::join_all((0..5).map(|_| silent())).await;
    let mut listed: Vec<_> = gone.iter().map(|(address, _)| *address).collect();
    listed.push(replica(Serving).await);
    assert_eq!(share(&behind(&Name::new(listed.into()), None)).await, 6);
}

#[tokio::test]
async fn the_fallback_serves_only_while_the_name_has_no_live_address() {
    let name = Name::default();
    let replicas = behind(&name, Some(replica(Serving).await));
    assert_eq!(share(&replicas).await, 6);

    let (gone, _held) = silent().await;
    *name.lock() = vec![gone];
    replicas.refresh().await.unwrap();
    assert_eq!(share(&replicas).await, 6);

    *name.lock() = vec![replica(NotServing).await];
    replicas.refresh().await.unwrap();
    assert_eq!(share(&replicas).await, 0);
}
