//! Commands that are aimed at the wrong thing, or at a casino behind TLS.

use std::sync::Arc;

use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::Runtime;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::rustls::crypto::ring;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tonic::Status;
use tonic::transport::Server;
use tonic::transport::server::TcpIncoming;

use crate::casino::Casino;
use crate::command::run;

/// A self-signed certificate for 127.0.0.1, and its key.
const CERTIFICATE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/loopback.pem");

fn listen(runtime: &Runtime) -> (TcpListener, String) {
    let listener = runtime
        .block_on(TcpListener::bind("127.0.0.1:0"))
        .expect("a port");
    let address = listener.local_addr().expect("an address").to_string();
    (listener, address)
}

/// The address of a server that has only the casino's services in the protobuf `package`.
fn alone(runtime: &Runtime, casino: &Casino, package: &'static str) -> String {
    let _within = runtime.enter();
    let endpoint = tonic::transport::Endpoint::from_shared(format!("http://{}", casino.address));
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
    let (listener, address) = listen(runtime);
    runtime.spawn(Server::builder().serve_with_incoming(forward, TcpIncoming::from(listener)));
    address
}

fn behind_tls(runtime: &Runtime, casino: &Casino) -> String {
    let chain = vec![CertificateDer::from_pem_file(CERTIFICATE).expect("a certificate")];
    let key = PrivateKeyDer::from_pem_file(CERTIFICATE).expect("a key");
    let config = ServerConfig::builder_with_provider(Arc::new(ring::default_provider()));
    let config = config
        .with_safe_default_protocol_versions()
        .expect("versions")
        .with_no_client_auth();
    let mut config = config.with_single_cert(chain, key).expect("a pair");
    config.alpn_protocols = vec![b"h2".to_vec()];
    let acceptor = TlsAcceptor::from(Arc::new(config));
    let ((listener, address), casino) = (listen(runtime), casino.address.clone());
    runtime.spawn(async move {
        while let Ok((client, _)) = listener.accept().await {
            let (handshake, casino) = (acceptor.accept(client), casino.clone());
            tokio::spawn(async move {
                let (mut client, mut server) =
                    (handshake.await?, TcpStream::connect(casino).await?);
                tokio::io::copy_bidirectional(&mut client, &mut server).await
            });
        }
    });
    format!("https://{address}")
}

#[track_caller]
fn assert_fails(command: &[&str], server: &str, cause: &str) {
    let done = run(&[command, &["--server", server]].concat(), "");
    assert!(!done.ok && done.stderr.contains(cause), "{}", done.stderr);
}

#[test]
fn a_missing_service_is_named() {
    let (runtime, casino) = (Runtime::new().unwrap(), Casino::open(&[]));
    let accounts = alone(&runtime, &casino, "/croupier.accounts.");
    assert_fails(&["play"], &accounts, "has no tables service");
    assert_fails(&["slots", "spin"], &accounts, "has no slots service");
    let tables = alone(&runtime, &casino, "/croupier.tables.");
    assert_fails(&["play"], &tables, "has no accounts service");
}

#[test]
fn an_untrusted_certificate_is_named_and_a_ca_file_cures_it() {
    let (runtime, casino) = (Runtime::new().unwrap(), Casino::open(&[]));
    let server = behind_tls(&runtime, &casino);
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
