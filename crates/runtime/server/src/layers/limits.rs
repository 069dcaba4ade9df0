//! Bounds the size, the duration and the number of calls.

use std::error::Error;
use std::sync::Arc;
use std::time::Duration;

use axum::body::{self, Body};
use axum::extract::{Request, State};
use axum::middleware::Next;
use axum::response::Response;
use http_body_util::LengthLimitError;
use tonic::Status;

use crate::fair::{Claimant, Places};
use crate::{Failure, Reason, error};

/// How long a call may take to answer, or a stream to open.
const CALL_TIMEOUT: Duration = Duration::from_secs(30);
const FRAME_HEADER_BYTES: usize = 5;

pub struct Limits {
    pub max_request_bytes: usize,
    pub calls: Places,
}

impl Limits {
    async fn run(&self, request: Request, next: Next) -> Result<Response, Status> {
        // The request is read first, so that a slow sender holds no place among the calls.
        let (head, body) = request.into_parts();
        let body = body::to_bytes(body, self.max_request_bytes + FRAME_HEADER_BYTES).await;
        let body = body.map_err(|failure| self.unreadable(&failure))?;
        let claimant = Claimant::caller(&head.extensions);
        let _place = self.calls.take(claimant).map_err(|_| error::overloaded())?;
        Ok(next.run(Request::from_parts(head, Body::from(body))).await)
    }

    fn unreadable(&self, failure: &axum::Error) -> Status {
        if failure
            .source()
            .is_some_and(|cause| cause.is::<LengthLimitError>())
        {
            let message = format!("a request may be at most {} bytes", self.max_request_bytes);
            let failure = Failure::new(Reason::RequestTooLarge, message);
            failure.with("limit", self.max_request_bytes).into()
        } else {
            error::status(
                Reason::RequestUnreadable,
                format_args!("cannot read the request: {failure}"),
            )
        }
    }
}

pub async fn enforce(State(limits): State<Arc<Limits>>, request: Request, next: Next) -> Response {
    let late = |_| {
        Err(error::status(
            Reason::TimedOut,
            "the call took too long; it may have taken effect",
        ))
    };
    tokio::time::timeout(CALL_TIMEOUT, limits.run(request, next))
        .await
        .unwrap_or_else(late)
        .unwrap_or_else(Status::into_http)
}
