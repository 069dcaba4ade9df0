//! Takes a gRPC call through the layers to its service.
//!
//! The layers are plain functions in one future, so a call is boxed once and its reply not at all.

use std::collections::HashMap;
use std::convert::Infallible;
use std::pin::pin;
use std::sync::Arc;

use tonic::Status;
use tower::Service;
use tower::util::BoxCloneSyncService;

use crate::connection::{Answer, Request, Response};
use crate::layers::auth::Guard;
use crate::layers::limits::Limits;
use crate::layers::{deadline, gzip, trace};
use crate::telemetry::metrics::Rpcs;
use crate::{Mountable, Reason, error, framing};

type Boxed = BoxCloneSyncService<Request, Response, Infallible>;

/// Services by their full names.
#[derive(Default)]
pub struct Services(HashMap<&'static str, Boxed>);

/// A listener's own services, and what stands before them.
pub struct Guarded {
    pub services: Services,
    pub rpcs: Rpcs,
    pub guard: Guard,
    pub limits: Limits,
}

pub struct Dispatcher {
    /// `None` while the server is starting.
    pub guarded: Option<Guarded>,
    /// Health and reflection.
    pub open: Services,
    pub max_request_bytes: usize,
}

impl Services {
    pub fn add<S: Mountable>(&mut self, service: S) {
        self.0.insert(S::NAME, BoxCloneSyncService::new(service));
    }

    fn find(&self, request: &Request) -> Option<Boxed> {
        let (name, _method) = request.uri().path().strip_prefix('/')?.split_once('/')?;
        self.0.get(name).cloned()
    }
}

async fn call(mut service: Boxed, request: Request) -> Response {
    // A generated server is always ready.
    let Ok(mut response) = service.call(request).await;
    framing::install(&mut response);
    response
}

impl Dispatcher {
    pub fn answer(self: Arc<Self>, mut request: Request) -> Answer {
        Box::pin(async move {
            if !gzip::decompress(&mut request, self.max_request_bytes) {
                return Ok(gzip::unsupported());
            }
            let timeout = deadline::call_timeout(request.headers());
            Ok(deadline::enforce(timeout, pin!(self.route(request))).await)
        })
    }

    async fn route(&self, request: Request) -> Response {
        if let Some(guarded) = &self.guarded
            && let Some(service) = guarded.services.find(&request)
        {
            let limited = |request| {
                guarded
                    .limits
                    .enforce(request, |request| call(service, request))
            };
            let admitted = |request| guarded.guard.admit(request, limited);
            return trace::record(&guarded.rpcs, request, admitted).await;
        }
        match (self.open.find(&request), &self.guarded) {
            (Some(service), _) => call(service, request).await,
            (None, Some(_)) => Status::unimplemented("").into_http(),
            (None, None) => {
                let message = "this server is starting, and is waiting for its stores; try again";
                error::status(Reason::StoreUnavailable, message).into_http()
            }
        }
    }
}
