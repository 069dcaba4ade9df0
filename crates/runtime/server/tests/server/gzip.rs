//! Compressed requests, to a service that was mounted with no setting for them.

use std::io::Write;

use croupier_server::{MAX_PUBLIC_REQUEST_BYTES, ServerArgs};
use flate2::Compression;
use flate2::write::GzEncoder;

use crate::stand_in::*;
use crate::web_call::*;

const GZIP: &str = "grpc-encoding: gzip";

fn compressed(message: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(message).unwrap();
    frame(1, &encoder.finish().unwrap())
}

#[tokio::test]
async fn a_gzip_request_is_read_and_its_plain_size_is_what_is_limited() {
    let server = Running::start(ServerArgs::ephemeral()).await;
    // The field's tag and length take four bytes.
    let of_size = |bytes: usize| compressed(&order(&"x".repeat(bytes - 4)));
    let whole = compressed(&order("hello"));
    for (body, expected) in [
        (compressed(&order("panic")), "INTERNAL"),
        (frame(0, &order("panic")), "INTERNAL"),
        (of_size(MAX_PUBLIC_REQUEST_BYTES), "OK"),
        (of_size(MAX_PUBLIC_REQUEST_BYTES + 1), "REQUEST_TOO_LARGE"),
        (of_size(1 << 20), "REQUEST_TOO_LARGE"),
        (of_size(40_000).repeat(2), "REQUEST_TOO_LARGE"),
        (vec![1, 255, 255, 255, 255], "REQUEST_TOO_LARGE"),
        (frame(1, b"this is not gzip at all"), "REQUEST_UNREADABLE"),
        (whole[..whole.len() - 1].to_vec(), "REQUEST_UNREADABLE"),
        (compressed(&[]).repeat(300), "REQUEST_UNREADABLE"),
    ] {
        let reply = post(&server, PUBLIC_RPC, GZIP, &body).await;
        assert_eq!(outcome(&reply), expected, "{reply}");
    }
}

#[tokio::test]
async fn health_takes_gzip_too_and_another_encoding_is_told_what_works() {
    let server = Running::start(ServerArgs::ephemeral()).await;
    let check = "/grpc.health.v1.Health/Check";
    let reply = post(&server, check, GZIP, &compressed(&[])).await;
    assert_eq!(outcome(&reply), "OK");
    let reply = post(&server, PUBLIC_RPC, "grpc-encoding: zstd", &frame(1, b"?")).await;
    for header in ["grpc-status: 12", "grpc-accept-encoding: gzip,identity"] {
        assert!(reply.contains(header), "{reply}");
    }
}
