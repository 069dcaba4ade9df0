//! A server that is still waiting for its stores.

use std::future::pending;

use croupier_server::{Server, ServerArgs};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

#[tokio::test]
async fn a_browser_that_comes_early_is_told_why_and_asks_again() {
    let mut server = Server::bind(ServerArgs::ephemeral()).await.unwrap();
    let address = server.public_address();
    let visits = async {
        for path in ["/", "/assets/index.js"] {
            let request = format!("GET {path} HTTP/1.1\r\nhost: a\r\nconnection: close\r\n\r\n");
            let mut socket = TcpStream::connect(address).await.unwrap();
            socket.write_all(request.as_bytes()).await.unwrap();
            let mut reply = String::new();
            socket.read_to_string(&mut reply).await.unwrap();
            for part in [
                "HTTP/1.1 503",
                "location.reload()",
                "retry-after: 1",
                "is starting",
            ] {
                assert!(reply.contains(part), "{path}: {reply}");
            }
        }
    };
    let mut never = pending();
    tokio::select! {
        _ = server.start(Box::new(|_| Box::pin(pending())), &mut never) => panic!("it started"),
        () = visits => {}
    }
}
