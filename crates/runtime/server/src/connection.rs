//! One connection, over HTTP/2 or HTTP/1.1.

use std::convert::Infallible;
use std::net::IpAddr;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use futures::future::BoxFuture;
use hyper::body::Incoming;
use hyper_util::rt::{TokioExecutor, TokioIo, TokioTimer};
use hyper_util::server::conn::auto::Builder;
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_rustls::TlsAcceptor;
use tokio_util::either::Either;
use tokio_util::sync::CancellationToken;
use tonic::body::Body;

const MAX_CALLS_PER_CONNECTION: u32 = 1024;
pub const KEEPALIVE_INTERVAL: Duration = Duration::from_secs(30);
const KEEPALIVE_TIMEOUT: Duration = Duration::from_secs(20);
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);

pub type Request = http::Request<Body>;
pub type Response = http::Response<Body>;
/// Boxed, so that a stream does not keep the memory that opening it took.
pub type Answer = BoxFuture<'static, Result<Response, Infallible>>;
/// Answers every request on a socket.
pub type Handler = Arc<dyn Fn(Request) -> Answer + Send + Sync>;

/// The other end of a request's connection.
#[derive(Clone, Copy)]
pub struct Peer(pub IpAddr);

static HTTP: LazyLock<Builder<TokioExecutor>> = LazyLock::new(|| {
    let mut builder = Builder::new(TokioExecutor::new());
    // Without a timer, a client could take for ever over its headers.
    builder.http1().timer(TokioTimer::new());
    (builder.http2().timer(TokioTimer::new()))
        .max_concurrent_streams(MAX_CALLS_PER_CONNECTION)
        .keep_alive_interval(KEEPALIVE_INTERVAL)
        .keep_alive_timeout(KEEPALIVE_TIMEOUT);
    builder
});

/// Serves until the client leaves, or until `stop` and the end of the calls in progress.
pub async fn serve(
    stream: TcpStream,
    tls: Option<TlsAcceptor>,
    handler: Handler,
    stop: CancellationToken,
) -> Option<()> {
    let peer = Peer(stream.peer_addr().ok()?.ip());
    let io = match tls {
        None => Either::Left(stream),
        Some(tls) => {
            let handshake = Box::pin(timeout(HANDSHAKE_TIMEOUT, tls.accept(stream)));
            Either::Right(Box::new(
                stop.run_until_cancelled(handshake).await?.ok()?.ok()?,
            ))
        }
    };
    let service = hyper::service::service_fn(move |mut request: http::Request<Incoming>| {
        request.extensions_mut().insert(peer);
        handler(request.map(Body::new))
    });
    let mut connection = std::pin::pin!(HTTP.serve_connection(TokioIo::new(io), service));
    tokio::select! {
        biased;
        // First, or a server that has just started could still answer that it is starting.
        () = stop.cancelled() => connection.as_mut().graceful_shutdown(),
        ended = &mut connection => return ended.ok(),
    }
    connection.await.ok()
}
