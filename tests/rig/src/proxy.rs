//! A loopback TCP proxy, which stands for the address that leads to a server.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Mutex};

use tokio::io::{copy, copy_bidirectional, sink};
use tokio::net::{TcpListener, TcpStream};
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;

pub struct Proxy {
    pub port: u16,
    route: Arc<Mutex<Route>>,
    silent: Arc<AtomicUsize>,
    _accepting: AbortOnDropHandle<()>,
}

/// What becomes of the connections that are made from now on.
#[derive(Clone, Default)]
struct Route {
    /// With none, they are silent from the start.
    target: Option<u16>,
    silence: CancellationToken,
    cut: CancellationToken,
}

impl Proxy {
    pub async fn start(target: u16) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let route = Arc::new(Mutex::new(Route {
            target: Some(target),
            ..Route::default()
        }));
        let silent = Arc::<AtomicUsize>::default();
        Self {
            port: listener.local_addr().unwrap().port(),
            route: Arc::clone(&route),
            silent: Arc::clone(&silent),
            _accepting: AbortOnDropHandle::new(tokio::spawn(async move {
                while let Ok((client, _)) = listener.accept().await {
                    let route = route.lock().unwrap().clone();
                    tokio::spawn(relay(client, route, Arc::clone(&silent)));
                }
            })),
        }
    }

    /// Sends new connections to another port, or leaves them unanswered. Open ones stay as they are.
    pub fn point_at(&self, target: Option<u16>) {
        self.route.lock().unwrap().target = target;
    }

    /// The open connections carry nothing from now on, and neither end is told.
    pub fn silence(&self) {
        std::mem::take(&mut self.route.lock().unwrap().silence).cancel();
    }

    /// Closes the open connections.
    pub fn cut(&self) {
        std::mem::take(&mut self.route.lock().unwrap().cut).cancel();
    }

    /// How many silent connections their clients have not closed yet.
    pub fn silent_connections(&self) -> usize {
        self.silent.load(SeqCst)
    }
}

async fn relay(mut client: TcpStream, route: Route, silent: Arc<AtomicUsize>) -> Option<()> {
    let mut server = None;
    if let Some(port) = route.target {
        let server = server.insert(TcpStream::connect(("127.0.0.1", port)).await.ok()?);
        client
            .set_nodelay(true)
            .and(server.set_nodelay(true))
            .ok()?;
        tokio::select! {
            biased;
            () = route.silence.cancelled() => {}
            () = route.cut.cancelled() => return None,
            _ = copy_bidirectional(&mut client, server) => return None,
        }
    }
    silent.fetch_add(1, SeqCst);
    let _closed_either_way = copy(&mut client, &mut sink()).await;
    silent.fetch_sub(1, SeqCst);
    // The server never hears of it, and so keeps any locks.
    route.cut.cancelled().await;
    drop(server);
    None
}
