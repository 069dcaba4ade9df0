//! Bounds the size, the duration and the number of calls.

use std::fmt::Display;
use std::time::Duration;

use http_body_util::{BodyExt, Full, Limited};
use tonic::body::Body;
use tonic::{Code, Status};

use super::deadline::timed_out;
use crate::connection::{Request, Response};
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
    pub async fn enforce<F: Future<Output = Response>>(
        &self,
        request: Request,
        next: impl FnOnce(Request) -> F,
    ) -> Response {
        let call = async {
            // The request is read first, so that a slow sender holds no place among the calls.
            let (head, body) = request.into_parts();
            let body = Limited::new(body, self.max_request_bytes + FRAME_HEADER_BYTES);
            let body = body.collect().await.map_err(|it| self.body_failure(it))?;
            let claimant = Claimant::caller(&head.extensions);
            let _place = self.calls.take(claimant).map_err(|_| error::overloaded())?;
            let body = Body::new(Full::new(body.to_bytes()));
            Ok(next(Request::from_parts(head, body)).await)
        };
        tokio::time::timeout(CALL_TIMEOUT, call)
            .await
            .unwrap_or_else(|_| Err(timed_out()))
            .unwrap_or_else(Status::into_http)
    }

    fn body_failure(&self, failure: tower::BoxError) -> Status {
        match failure.downcast::<Status>() {
            // Decompression has already said what is wrong.
            Ok(status) if status.code() == Code::InvalidArgument => *status,
            Ok(status) => unreadable(status.message()),
            // A body fails only with a status, so this is the limit.
            Err(_) => too_large(self.max_request_bytes),
        }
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
