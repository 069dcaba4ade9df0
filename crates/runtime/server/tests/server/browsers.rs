//! gRPC-Web and CORS, in plain HTTP/1.1.

use croupier_api::accounts::v1::GetBalanceResponse;
use croupier_server::ServerArgs;
use prost::Message;
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use crate::stand_in::*;

const PATH: &str = "/croupier.accounts.v1.WalletService/GetBalance";
const EMPTY_CALL: &str =
    "content-type: application/grpc-web+proto\r\ncontent-length: 5\r\n\r\n\0\0\0\0\0";

async fn send(server: &Running, method: &str, origin: &str, rest: &str) -> String {
    let mut socket = tokio::net::TcpStream::connect(server.address)
        .await
        .unwrap();
    let request = format!(
        "{method} {PATH} HTTP/1.1\r\nhost: casino\r\nconnection: close\r\norigin: {origin}\r\n{rest}"
    );
    socket.write_all(request.as_bytes()).await.unwrap();
    let mut reply = Vec::new();
    socket.read_to_end(&mut reply).await.unwrap();
    String::from_utf8_lossy(&reply).into_owned()
}

#[tokio::test]
async fn a_page_can_call_and_read_errors() {
    let server = Running::start(ServerArgs::ephemeral()).await;
    let reply = send(
        &server,
        "POST",
        "https://a.example",
        &format!("authorization: {}\r\n{EMPTY_CALL}", bearer(7)),
    )
    .await;
    let mut expected = GetBalanceResponse::default();
    expected.balance.get_or_insert_default().wallet = 7;
    assert!(
        reply.contains(&String::from_utf8(expected.encode_to_vec()).unwrap())
            && reply.contains("grpc-status:0"),
        "{reply:?}"
    );

    let refusal = send(&server, "POST", "https://a.example", EMPTY_CALL).await;
    for header in [
        "grpc-status: 16",
        "grpc-status-details-bin: ",
        "access-control-allow-origin: *",
        "access-control-expose-headers: grpc-status,grpc-message,grpc-status-details-bin",
    ] {
        assert!(refusal.contains(header), "{refusal:?}");
    }
}

#[tokio::test]
async fn a_preflight_passes_only_for_a_listed_origin() {
    let allowed_origins = vec!["https://a.example".parse().unwrap()];
    let server = Running::start(ServerArgs {
        allowed_origins,
        ..ServerArgs::ephemeral()
    })
    .await;
    let asks = "access-control-request-method: POST\r\naccess-control-request-headers: authorization\r\n\r\n";
    let listed = send(&server, "OPTIONS", "https://a.example", asks).await;
    assert!(
        listed.contains("allow-origin: https://a.example")
            && listed.contains("allow-headers: authorization"),
        "{listed}"
    );
    assert!(
        !send(&server, "OPTIONS", "https://b.example", asks)
            .await
            .contains("allow-origin")
    );
}
