//! The web pod's console, which passes operators' calls on to the other pods.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use croupier_api::accounts::v1::ListStakesRequest;
use croupier_api::accounts::v1::ledger_service_client::LedgerServiceClient;
use croupier_api::error::reason;
use croupier_api::tables::v1::SpectateTableRequest;
use croupier_api::tables::v1::table_admin_service_client::TableAdminServiceClient;
use croupier_api::tables::v1::watch_tables_response::Kind;
use croupier_client::Bearer;
use croupier_rig::{PATIENCE, binary, output};
use serde_json::Value;
use tokio::time::timeout;
use tonic::Code;

use super::Production;
use super::manifests::{items, pod};
use super::pods::{Pods, Ports};

const PORT: u64 = 7779;

/// The whole reply to a gRPC-Web call with no fields, over HTTP/1.1.
fn web_call(address: &str, rpc: &str, header: &str) -> String {
    let mut socket = TcpStream::connect(address).unwrap();
    socket
        .set_read_timeout(Some(Duration::from_mins(1)))
        .unwrap();
    write!(
        socket,
        "POST /croupier.{rpc} HTTP/1.1\r\nhost: {address}\r\nconnection: close\r\n{header}\r\n\
         content-type: application/grpc-web+proto\r\ncontent-length: 5\r\n\r\n\0\0\0\0\0"
    )
    .unwrap();
    let mut reply = Vec::new();
    socket.read_to_end(&mut reply).unwrap();
    String::from_utf8_lossy(&reply).into_owned()
}

#[tokio::test]
async fn one_address_reaches_every_admin_service_with_only_the_callers_authority() {
    let production = Production::as_shipped().await;
    let manifests = &production.manifests;
    let web = manifests.get("Deployment", "web");
    let settings = manifests.environment(web);
    assert_eq!(settings["CROUPIER_CONSOLE_LISTEN"], "127.0.0.1:7779");
    assert!(!settings.keys().any(|name| name.contains("SECRET")));
    for volume in items(&pod(web)["volumes"]) {
        let keys = items(&volume["secret"]["items"]).iter();
        assert!(keys.map(|it| &it["key"]).eq(["ca.crt"]));
    }

    let mut pods = Pods::start(&production.scratch, manifests, Ports::default(), &[]).await;
    let console = pods.address("web", PORT);
    let admin = |credential: &str, words: &str| {
        let line = format!("admin --console-url {console} {credential} {words}");
        output(binary("croupier").args(line.split(' ')))
    };
    let secret = pods.by_name["tables"].environment["CROUPIER_INTERNAL_SECRET"].clone();
    let made = admin(
        &format!("--internal-secret {secret}"),
        "keys create floor --scopes tables,events --json",
    );
    let made: Value = serde_json::from_str(&made.unwrap()).unwrap();
    let key = made["secret"].as_str().unwrap();
    let with_key = format!("--key {key}");
    let listed = admin(&with_key, "tables list").unwrap();
    assert!(listed.contains("beginners") && listed.contains("blackjack-classic"));
    admin(&with_key, "events").unwrap();
    assert!(admin(&with_key, "overview").unwrap().contains("Chips"));
    assert!(admin(&with_key, "log").unwrap_err().contains("SCOPE_ADMIN"));

    let bearer = format!("authorization: Bearer {key}");
    for rpc in [
        "accounts.v1.KeyService/GetOwnKey",
        "tables.v1.TableAdminService/CheckTables",
        "house.v1.HouseAdminService/GetMaintenance",
    ] {
        assert!(web_call(&console, rpc, &bearer).contains("grpc-status:0"));
        assert!(web_call(&console, rpc, "cookie: a=b").contains("grpc-status: 16"));
        assert!(web_call(&pods.address("web", 7777), rpc, &bearer).contains("grpc-status: 12"));
    }
    let channel = pods.channel("web", PORT);
    for credential in [key.to_owned(), secret] {
        let mut ledger = LedgerServiceClient::with_interceptor(channel.clone(), Bearer(credential));
        let refusal = ledger.list_stakes(ListStakesRequest::default()).await;
        assert_eq!(refusal.unwrap_err().code(), Code::Unimplemented);
    }

    // An empty table is silent for longer than one service waits for another.
    let mut tables = TableAdminServiceClient::with_interceptor(channel, Bearer(key.to_owned()));
    let watch = SpectateTableRequest {
        table_id: "beginners".into(),
        ..Default::default()
    };
    let mut stream = tables.spectate_table(watch).await.unwrap().into_inner();
    let mut next = async || {
        let message = timeout(PATIENCE, stream.message()).await.unwrap();
        message.map(|it| it.unwrap().update.unwrap().kind.unwrap())
    };
    assert!(matches!(next().await.unwrap(), Kind::Snapshot(_)));
    while !matches!(next().await.unwrap(), Kind::Heartbeat(_)) {}
    pods.by_name.get_mut("tables").unwrap().process.kill();
    let broken = next().await.unwrap_err();
    assert_eq!(reason(&broken).unwrap(), "SERVICE_UNREACHABLE");
}
