//! A gRPC-Web call as a page makes it, byte for byte.

use croupier_api::accounts::v1::ListStatementEntriesRequest;
use prost::Message;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use crate::stand_in::Running;

/// The request of the stand-in's public RPC.
pub fn order(text: &str) -> Vec<u8> {
    let request = ListStatementEntriesRequest {
        page_size: 0,
        page_token: text.into(),
    };
    request.encode_to_vec()
}

pub fn frame(flag: u8, message: &[u8]) -> Vec<u8> {
    [&[flag][..], &(message.len() as u32).to_be_bytes(), message].concat()
}

/// Gives the whole reply as text. `header` is one more line.
pub async fn post(server: &Running, path: &str, header: &str, body: &[u8]) -> String {
    let head = format!(
        "POST {path} HTTP/1.1\r\nhost: casino\r\nconnection: close\r\norigin: https://a.example\r\n\
         content-type: application/grpc-web+proto\r\ncontent-length: {}\r\n{header}\r\n\r\n",
        body.len()
    );
    let mut socket = TcpStream::connect(server.address).await.unwrap();
    let request = [head.as_bytes(), body].concat();
    socket.write_all(&request).await.unwrap();
    let mut reply = Vec::new();
    socket.read_to_end(&mut reply).await.unwrap();
    String::from_utf8_lossy(&reply).into_owned()
}

/// The reason of a reply that is an error, or `OK`.
pub fn outcome(reply: &str) -> String {
    if reply.contains("grpc-status:0") {
        return "OK".to_owned();
    }
    let headers = reply.lines().filter_map(|line| line.split_once(": "));
    let headers = headers.map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap()));
    let status = tonic::Status::from_header_map(&headers.collect()).unwrap();
    croupier_api::error::reason(&status).unwrap_or_else(|| reply.to_owned())
}
