//! `Act` and `WatchTables`, with nothing behind them but the store.

use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::Arc;
use std::task::{Context, Poll};

use bytes::Bytes;
use croupier_api::tables::v1::table_service_server::SERVICE_NAME;
use croupier_api::tables::v1::{ActRequest, ActResponse, WatchTablesRequest, WatchTablesResponse};
use croupier_api::{Encoded, LeanCodec};
use croupier_rooms::store::Commit;
use croupier_rooms::{Store, Version};
use futures::future::{BoxFuture, ready};
use parking_lot::Mutex;
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio_stream::wrappers::UnboundedReceiverStream;
use tonic::body::Body;
use tonic::server::{Grpc, NamedService};
use tonic::{Request, Response, Status};
use tower::{Service, service_fn};

/// As in the Colyseus room.
const PADDING_BYTES: usize = 120;

type Viewers = HashMap<String, Vec<UnboundedSender<Result<Encoded, Status>>>>;

#[derive(Clone)]
pub struct Floor(Arc<(Arc<dyn Store>, Mutex<Viewers>)>);

impl Floor {
    pub fn new(store: Arc<dyn Store>) -> Self {
        Self(Arc::new((store, Mutex::default())))
    }

    async fn act(&self, request: ActRequest) -> Result<Response<ActResponse>, Status> {
        let version = |turn: i32| Version::from((turn.unsigned_abs().into(), 0));
        let cursor = version(request.turn_id).to_string();
        let message = Encoded::new(&WatchTablesResponse {
            table_id: "x".repeat(PADDING_BYTES),
            cursor: cursor.clone(),
            ..Default::default()
        });
        let commit = Commit {
            expected: (request.turn_id > 1).then(|| version(request.turn_id - 1)),
            version: version(request.turn_id),
            state: Bytes::new(),
            previous: None,
            record: message.0.clone(),
            wake_at: Some(Default::default()),
            listing: request.table_id.clone().into(),
            resumes: false,
        };
        let id = (request.table_id.parse()).map_err(|_| Status::invalid_argument("table_id"))?;
        let (store, viewers) = &*self.0;
        if !matches!(store.commit_and_share(&id, &commit, false).await, Ok(true)) {
            return Err(Status::aborted("the commit failed"));
        }
        for viewer in viewers.lock().get(&request.table_id).into_iter().flatten() {
            let _unless_it_left = viewer.send(Ok(message.clone()));
        }
        let response = ActResponse {
            cursor,
            ..Default::default()
        };
        Ok(response.into())
    }

    fn watch(
        &self,
        request: WatchTablesRequest,
    ) -> UnboundedReceiverStream<Result<Encoded, Status>> {
        let ((sender, receiver), mut viewers) = (unbounded_channel(), self.0.1.lock());
        for table in request.tables {
            viewers
                .entry(table.table_id)
                .or_default()
                .push(sender.clone());
        }
        receiver.into()
    }
}

impl NamedService for Floor {
    const NAME: &'static str = SERVICE_NAME;
}

impl Service<http::Request<Body>> for Floor {
    type Response = http::Response<Body>;
    type Error = Infallible;
    type Future = BoxFuture<'static, Result<Self::Response, Infallible>>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), Infallible>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: http::Request<Body>) -> Self::Future {
        let floor = self.clone();
        Box::pin(async move {
            if request.uri().path().ends_with("/Act") {
                let act = service_fn(|it: Request<ActRequest>| floor.act(it.into_inner()));
                return Ok(Grpc::new(LeanCodec::default()).unary(act, request).await);
            }
            let watch = service_fn(|it: Request<WatchTablesRequest>| {
                ready(Ok::<_, Status>(Response::new(floor.watch(it.into_inner()))))
            });
            let mut grpc = Grpc::new(LeanCodec::default());
            Ok(grpc.server_streaming(watch, request).await)
        })
    }
}
