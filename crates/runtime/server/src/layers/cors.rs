//! Lets pages on other origins make gRPC-Web calls.

use std::time::Duration;

use http::{HeaderName, HeaderValue, Method};
use tower_http::cors::{AllowHeaders, AllowOrigin, CorsLayer};

const EXPOSED: [&str; 3] = ["grpc-status", "grpc-message", "grpc-status-details-bin"];

/// Any origin is safe as the default: credentials travel in a header, never in a cookie.
pub fn layer(origins: &[HeaderValue]) -> CorsLayer {
    let origins = match origins {
        [] => AllowOrigin::any(),
        listed => AllowOrigin::list(listed.iter().cloned()),
    };
    CorsLayer::new()
        .allow_origin(origins)
        .allow_methods([Method::GET, Method::POST])
        .allow_headers(AllowHeaders::mirror_request())
        .expose_headers(EXPOSED.map(HeaderName::from_static))
        .max_age(Duration::from_hours(2))
}
