//! The ways to an issuer's keys. The service runs as a process, as some of them are variables.
//!
//! `issuer.crt` is for 127.0.0.1 and lasts until 2126. `issuer_ca.crt` signed it, with a key that
//! was not kept.

use std::net::SocketAddr;
use std::process::Stdio;

use axum::response::Redirect;
use axum::routing::get;
use croupier_api::accounts::v1::account_service_client::AccountServiceClient;
use croupier_server::sql::Dialect;
use croupier_server::sql::testing::TestDatabase;
use serde_json::json;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, copy_bidirectional};
use tokio::net::{TcpListener, TcpStream};
use tokio::process::Command;
use tokio::sync::mpsc;
use tonic::transport::server::TcpIncoming;
use tonic::transport::{Identity, Server, ServerTlsConfig};

use crate::casino::reason;
use crate::oidc::{Key, seconds};

const CA_FILE: &str = "tests/data/issuer_ca.crt";

/// Serves `key` at `/keys`, which `/moved` redirects to, and gives the URL. `/away` leads to `away`.
fn serve(key: &Key, scheme: &str, away: &str) -> String {
    let incoming = TcpIncoming::bind(([127, 0, 0, 1], 0).into()).unwrap();
    let url = format!("{scheme}://{}", incoming.local_addr().unwrap());
    let (keys, away) = (json!({"keys": [key.jwk()]}), Redirect::temporary(away));
    let discovery = json!({"jwks_uri": format!("{url}/moved")});
    let routes = axum::Router::new()
        .route("/keys", get(async move || keys.to_string()))
        .route("/moved", get(async || Redirect::permanent("/keys")))
        .route("/away", get(async move || away))
        .route("/discovery", get(async move || discovery.to_string()))
        .route(
            "/.well-known/openid-configuration",
            get(async || Redirect::to("/discovery")),
        );
    let mut server = Server::builder().accept_http1(true);
    if scheme == "https" {
        let identity = Identity::from_pem(
            include_str!("../data/issuer.crt"),
            include_str!("../data/issuer.key"),
        );
        let tls = ServerTlsConfig::new().identity(identity);
        server = server.tls_config(tls).unwrap();
    }
    let router = server.add_routes(routes.into());
    tokio::spawn(router.serve_with_incoming(incoming));
    url
}

/// An HTTP proxy that tunnels to `to`, and reports the first line of each request.
async fn proxy(to: SocketAddr) -> (String, mpsc::UnboundedReceiver<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let (report, requests) = mpsc::unbounded_channel();
    tokio::spawn(async move {
        while let Ok((inbound, _)) = listener.accept().await {
            let mut lines = BufReader::new(inbound).lines();
            drop(report.send(lines.next_line().await.unwrap().unwrap()));
            while !lines.next_line().await.unwrap().unwrap().is_empty() {}
            let mut inbound = lines.into_inner();
            inbound.write_all(b"HTTP/1.1 200 OK\r\n\r\n").await.unwrap();
            let mut outbound = TcpStream::connect(to).await.unwrap();
            tokio::spawn(async move { copy_bidirectional(&mut inbound, &mut outbound).await });
        }
    });
    (url, requests)
}

/// Starts the service with `--oidc issuer=ISSUER,audience=casino,MORE`, and signs in once.
/// It gives the reason for a refusal, or else all that the service printed if it did not start.
async fn sign_in(key: &Key, issuer: &str, more: &str, env: &[(&str, &str)]) -> Result<(), String> {
    let database = TestDatabase::new(Dialect::Sqlite).await;
    let mut service = Command::new(env!("CARGO_BIN_EXE_croupier-accounts"))
        .env_clear()
        .envs(env.iter().copied())
        .args(["--database-url", database.url(), "--listen=127.0.0.1:0"])
        .args(["--accounts-secret", &"a".repeat(32)])
        .args(["--internal-secret", &"b".repeat(32)])
        .arg(format!("--oidc=issuer={issuer},audience=casino,{more}"))
        .stderr(Stdio::piped())
        .kill_on_drop(true)
        .spawn()
        .unwrap();
    let mut log = BufReader::new(service.stderr.take().unwrap()).lines();
    let mut printed = String::new();
    while !printed.contains("public=") {
        printed += &log.next_line().await.unwrap().ok_or(&printed)?;
    }
    let address = printed.split_once("public=").unwrap().1.split(' ').next();
    let url = format!("http://{}", address.unwrap());
    let claims = json!({"iss": issuer, "sub": "1", "aud": "casino", "exp": seconds() + 600});
    let reply = call!(
        AccountServiceClient::connect(url).await.unwrap(),
        exchange_identity_token,
        ExchangeIdentityTokenRequest {
            identity_token: key.sign("ES256", &claims)
        }
    );
    match reply {
        Ok(_) => Ok(()),
        refused => Err(reason(refused)),
    }
}

#[tokio::test]
async fn keys_are_found_behind_redirects() {
    let key = Key::new();
    let issuer = serve(&key, "http", "/");
    assert_eq!(sign_in(&key, &issuer, "", &[]).await, Ok(()));
}

#[tokio::test]
async fn a_private_authority_is_trusted_only_if_it_is_named() {
    let key = Key::new();
    let (issuer, ca) = (serve(&key, "https", "/"), format!("ca={CA_FILE}"));
    let untrusted = sign_in(&key, &issuer, "", &[]).await;
    assert_eq!(untrusted.unwrap_err(), "ISSUER_UNAVAILABLE");
    assert_eq!(sign_in(&key, &issuer, &ca, &[]).await, Ok(()));
    let in_the_system = [("SSL_CERT_FILE", CA_FILE)];
    assert_eq!(sign_in(&key, &issuer, "", &in_the_system).await, Ok(()));

    let said = sign_in(&key, &issuer, "ca=Cargo.toml", &[]).await;
    let said = said.unwrap_err();
    assert!(said.contains("Cargo.toml: expected certificates"), "{said}");
}

#[tokio::test]
async fn a_redirect_cannot_lead_out_of_https() {
    let key = Key::new();
    let plain = format!("{}/keys", serve(&key, "http", "/"));
    let issuer = serve(&key, "https", &plain);
    let more = format!("ca={CA_FILE},jwks={issuer}/away");
    let refused = sign_in(&key, &issuer, &more, &[]).await;
    assert_eq!(refused.unwrap_err(), "ISSUER_UNAVAILABLE");
}

#[tokio::test]
async fn https_goes_through_the_proxy_unless_it_is_exempt() {
    let key = Key::new();
    let (issuer, plain) = (serve(&key, "https", "/"), serve(&key, "http", "/"));
    let address = issuer.strip_prefix("https://").unwrap().parse().unwrap();
    let (proxy, mut requests) = proxy(address).await;
    let env = [
        ("SSL_CERT_FILE", CA_FILE),
        ("HTTPS_PROXY", &proxy),
        ("NO_PROXY", "127.0.0.1"),
    ];
    assert_eq!(sign_in(&key, &issuer, "", &env).await, Ok(()));
    assert_eq!(sign_in(&key, &plain, "", &env[..2]).await, Ok(()));
    assert!(requests.is_empty());
    assert_eq!(sign_in(&key, &issuer, "", &env[..2]).await, Ok(()));
    let request = requests.try_recv().unwrap();
    assert_eq!(request, format!("CONNECT {address} HTTP/1.1"));
}
