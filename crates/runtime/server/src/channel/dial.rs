//! Connects to the first of several addresses that answers.

use std::io;
use std::net::SocketAddr;
use std::time::Duration;

use futures::StreamExt;
use futures::stream::FuturesUnordered;
use tokio::net::TcpStream;
use tokio::time::timeout;

/// The address of a pod that has gone does not refuse: it is silent. So the next address is tried
/// this soon, beside it.
const HEAD_START: Duration = Duration::from_millis(100);

/// Tries `addresses` in order. The caller limits how long it takes.
pub async fn dial(addresses: Vec<SocketAddr>) -> io::Result<TcpStream> {
    let (mut untried, mut attempts) = (addresses.into_iter(), FuturesUnordered::new());
    let mut failure = io::Error::from(io::ErrorKind::NotFound);
    loop {
        attempts.extend(untried.next().map(TcpStream::connect));
        match timeout(HEAD_START, attempts.next()).await {
            Ok(Some(Ok(stream))) => return stream.set_nodelay(true).map(|()| stream),
            Ok(Some(Err(refused))) => failure = refused,
            Ok(None) => return Err(failure),
            Err(_still_trying) => {}
        }
    }
}
