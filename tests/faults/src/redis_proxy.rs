//! Stands between a store and a real Redis, to make that look like another server or go silent.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;
use tokio_util::task::AbortOnDropHandle;

use croupier_rig::Redis;

/// A field of `INFO`, and what overwrites the start of its value.
type Lie = (&'static str, &'static str);

pub struct Proxy {
    pub url: String,
    state: Arc<State>,
    _task: AbortOnDropHandle<()>,
}

#[derive(Default)]
struct State {
    silencings: AtomicU32,
    silent_closed: AtomicU32,
}

fn find(bytes: &[u8], text: &str) -> Option<usize> {
    (bytes.windows(text.len())).position(|window| window == text.as_bytes())
}

async fn relay(
    mut client: TcpStream,
    port: u16,
    lie: Option<Lie>,
    state: Arc<State>,
) -> Option<()> {
    let mut server = TcpStream::connect(("127.0.0.1", port)).await.ok()?;
    let (mut request, mut reply) = (vec![0; 1 << 16], vec![0; 1 << 16]);
    let (silencings, mut has_subscribed) = (state.silencings.load(SeqCst), false);
    let is_silent = |has_subscribed| has_subscribed && state.silencings.load(SeqCst) > silencings;
    loop {
        tokio::select! {
            length = client.read(&mut request) => {
                let bytes = &request[..length.unwrap_or(0)];
                if bytes.is_empty() {
                    state.silent_closed.fetch_add(is_silent(has_subscribed).into(), SeqCst);
                    return None;
                }
                has_subscribed |= find(bytes, "SSUBSCRIBE").is_some() && find(bytes, "EVAL").is_none();
                server.write_all(bytes).await.ok()?;
            }
            length = server.read(&mut reply) => {
                let bytes = &mut reply[..length.ok().filter(|length| *length > 0)?];
                if let Some((field, value)) = lie && let Some(at) = find(bytes, field) {
                    bytes[at + field.len()..][..value.len()].copy_from_slice(value.as_bytes());
                }
                if !is_silent(has_subscribed) {
                    client.write_all(bytes).await.ok()?;
                }
            }
        }
    }
}

impl Proxy {
    pub async fn start(redis: &Redis, lie: Option<Lie>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let (port, own_port) = (redis.port, listener.local_addr().unwrap().port());
        let state = Arc::<State>::default();
        let shared = Arc::clone(&state);
        let accept = async move {
            let mut relays = JoinSet::new();
            while let Ok((client, _)) = listener.accept().await {
                relays.spawn(relay(client, port, lie, Arc::clone(&shared)));
            }
        };
        Self {
            url: (redis.url()).replace(&format!(":{port}"), &format!(":{own_port}")),
            state,
            _task: AbortOnDropHandle::new(tokio::spawn(accept)),
        }
    }

    /// Nothing more comes down the open connections that subscribe. All others work.
    pub fn silence_subscribers(&self) {
        self.state.silencings.fetch_add(1, SeqCst);
    }

    /// How many silent connections the store has closed.
    pub fn silent_closed(&self) -> u32 {
        self.state.silent_closed.load(SeqCst)
    }
}
