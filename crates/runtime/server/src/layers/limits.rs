//! Bounds the size, the duration and the number of calls.

use std::error::Error;
use std::fmt::Display;
use std::iter::successors;
use std::sync::Arc;
use std::time::Duration;

use axum::body::{self, Body};
use axum::extract::{Request, State};
use axum::middleware::Next;
use axum::response::Response;
use http_body_util::LengthLimitError;
use tonic::{Code, Status};

use super::deadline::timed_out;
use crate::fair::{Claimant, Places};
use crate::{Failure, Reason, error};

/// How long a call may take to answer, or a stream to open.
const CALL_TIMEOUT: Duration = Duration::from_secs(30);
pub const FRAME_HEADER_BYTES: usize = 5;

pub struct Limits {
    pub max_request_bytes: usize,
    pub calls: Places,
}

impl Limits {
    async fn run(&self, request: Request, next: Next) -> Result<Response, Status> {
        // The request is read first, so that a slow sender holds no place among the calls.
        let (head, body) = request.into_parts();
        let body = body::to_bytes(body, self.max_request_bytes + FRAME_HEADER_BYTES).await;
        let body = body.map_err(|failure| self.body_failure(&failure))?;
        let claimant = Claimant::caller(&head.extensions);
        let _place = self.calls.take(claimant).map_err(|_| error::overloaded())?;
        Ok(next.run(Request::from_parts(head, Body::from(body))).await)
    }

    fn body_failure(&self, failure: &axum::Error) -> Status {
        let mut causes = successors(failure.source(), |&cause| cause.source());
        let known = causes.find_map(|cause| match cause.downcast_ref::<Status>() {
            // Decompression has already said what is wrong.
            Some(status) if status.code() == Code::InvalidArgument => Some(status.clone()),
            _ => (cause.is::<LengthLimitError>()).then(|| too_large(self.max_request_bytes)),
        });
        known.unwrap_or_else(|| unreadable(failure))
    }
}

pub fn too_large(limit: usize) -> Status {
    let message = format!("a request may be at most {limit} bytes");
    let failure = Failure::new(Reason::RequestTooLarge, message);
    failure.with("limit", limit).into()
}

pub fn unreadable(cause: impl Display) -> Status {
    let message = format!("cannot read the request: {cause}");
    error::status(Reason::RequestUnreadable, message)
}

pub async fn enforce(State(limits): State<Arc<Limits>>, request: Request, next: Next) -> Response {
    tokio::time::timeout(CALL_TIMEOUT, limits.run(request, next))
        .await
        .unwrap_or_else(|_| Err(timed_out()))
        .unwrap_or_else(Status::into_http)
}
