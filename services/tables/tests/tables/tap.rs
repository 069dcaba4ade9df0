//! A line to the accounts service that keeps each request, and can fail or divert some.

use std::sync::{Arc, Mutex, MutexGuard};

use axum::body::{Body, Bytes};
use croupier_accounts::{Accounts, Settings};
use croupier_server::sql::Dialect;
use croupier_server::sql::testing::TestDatabase;
use croupier_server::{InternalChannel, Secret, Server, ServerArgs};
use prost::Message;
use tonic::{Code, Status};
use tower::ServiceExt;

/// Clones share it.
#[derive(Clone, Default)]
pub struct Tap(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    requests: Vec<(String, Bytes)>,
    failing: Option<(&'static str, Code)>,
    controls: Option<(InternalChannel, Server, TestDatabase)>,
}

impl Tap {
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().expect("no panic")
    }

    pub fn before(&self, accounts: InternalChannel) -> InternalChannel {
        let tap = self.clone();
        let forward = async move |request: axum::extract::Request| {
            let (head, body) = request.into_parts();
            let body = axum::body::to_bytes(body, usize::MAX)
                .await
                .expect("a body");
            let rpc = head.uri.path().rsplit('/').next().unwrap_or_default();
            let target = match tap.route(rpc, &body) {
                Ok(other) => other.unwrap_or(accounts),
                Err(code) => return Status::new(code, "the line is cut").into_http(),
            };
            let request = http::Request::from_parts(head, tonic::body::Body::new(Body::from(body)));
            target
                .oneshot(request)
                .await
                .expect("an answer")
                .map(Body::new)
        };
        InternalChannel::in_process(axum::Router::new().fallback(forward).into())
    }

    fn route(&self, rpc: &str, body: &Bytes) -> Result<Option<InternalChannel>, Code> {
        let mut state = self.state();
        state.requests.push((rpc.to_owned(), body.slice(5..)));
        match (state.failing, &state.controls) {
            (Some((failing, code)), _) if failing == rpc => Err(code),
            (_, Some((other, ..))) if rpc == "GetControls" => Ok(Some(other.clone())),
            _ => Ok(None),
        }
    }

    /// Makes one RPC fail, or with `None` mends it.
    pub fn fail(&self, failing: Option<(&'static str, Code)>) {
        self.state().failing = failing;
    }

    /// Gives the controls of an accounts service that has been started again with these settings.
    pub async fn restart_with(&self, settings: Settings) {
        let files = TestDatabase::new(Dialect::Sqlite).await;
        let mut server = Server::bind(ServerArgs::ephemeral()).await.expect("a port");
        let other = Accounts::mount(
            &mut server,
            files.open().await,
            Secret::generate(),
            settings,
        );
        let other = other.await.expect("accounts").channel();
        self.state().controls = Some((other, server, files));
    }

    /// Every request of one RPC so far, whether or not it got through.
    pub fn requests<T: Message + Default>(&self, rpc: &str) -> Vec<T> {
        let state = self.state();
        let own = state.requests.iter().filter(|(name, _)| name == rpc);
        own.map(|(_, body)| T::decode(body.clone()).expect("a request"))
            .collect()
    }
}
