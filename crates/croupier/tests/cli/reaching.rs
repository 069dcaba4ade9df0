//! Commands that are aimed at the wrong thing, or at a casino behind TLS.

use tokio::runtime::Runtime;
use tonic::Status;
use tonic::transport::server::TcpIncoming;
use tonic::transport::{Endpoint, Identity, Server, ServerTlsConfig};

use crate::casino::Casino;
use crate::command::run;

/// A self-signed certificate for 127.0.0.1, and its key.
const CERTIFICATE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/loopback.pem");

/// The address of `server`, which passes on to the casino the calls whose path starts with `package`.
fn in_front(runtime: &Runtime, server: Server, casino: &Casino, package: &'static str) -> String {
    let _within = runtime.enter();
    let endpoint = Endpoint::from_shared(format!("http://{}", casino.address));
    let channel = endpoint.expect("an address").connect_lazy();
    let forward = tower::service_fn(move |request: http::Request<_>| {
        let channel = channel.clone();
        async move {
            if !request.uri().path().starts_with(package) {
                return Ok(Status::unimplemented("").into_http());
            }
            let reply = tower::ServiceExt::oneshot(channel, request).await;
            reply.map_err(|cause| cause.to_string())
        }
    });
    let incoming = TcpIncoming::bind(([127, 0, 0, 1], 0).into()).expect("a port");
    let address = incoming.local_addr().expect("an address").to_string();
    runtime.spawn(server.serve_with_incoming(forward, incoming));
    address
}

#[track_caller]
fn assert_fails(command: &[&str], server: &str, cause: &str) {
    let done = run(&[command, &["--server", server]].concat(), "");
    assert!(!done.ok && done.stderr.contains(cause), "{}", done.stderr);
}

#[test]
fn a_missing_service_is_named() {
    let (runtime, casino) = (Runtime::new().unwrap(), Casino::open(&[]));
    let accounts = in_front(&runtime, Server::builder(), &casino, "/croupier.accounts.");
    assert_fails(&["play"], &accounts, "has no tables service");
    assert_fails(&["slots", "spin"], &accounts, "has no slots service");
    let tables = in_front(&runtime, Server::builder(), &casino, "/croupier.tables.");
    assert_fails(&["play"], &tables, "has no accounts service");
}

#[test]
fn an_untrusted_certificate_is_named_and_a_ca_file_cures_it() {
    let (runtime, casino) = (Runtime::new().unwrap(), Casino::open(&[]));
    let pem = std::fs::read(CERTIFICATE).unwrap();
    let tls = ServerTlsConfig::new().identity(Identity::from_pem(&pem, &pem));
    let gateway = Server::builder().tls_config(tls).unwrap();
    let server = format!("https://{}", in_front(&runtime, gateway, &casino, "/"));
    assert_fails(&["play"], &server, "is not trusted");
    let spin = [
        "slots",
        "spin",
        "--json",
        "--server",
        &server,
        "--ca-file",
        CERTIFICATE,
    ];
    let done = run(&spin, "");
    assert!(done.ok, "{}", done.stderr);
}
