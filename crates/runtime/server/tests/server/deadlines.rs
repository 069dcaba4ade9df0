//! A caller's deadline, and ours on a call to another service.

use std::convert::Infallible;

use axum::Router;
use axum::body::Body;
use bytes::Bytes;
use croupier_api::accounts::v1::PollAccessRequest;
use croupier_api::accounts::v1::access_service_client::AccessServiceClient;
use croupier_server::{InternalChannel, Secret, ServerArgs};
use futures::stream;
use tonic::transport::server::TcpIncoming;

use crate::stand_in::*;
use crate::web_call::*;

#[tokio::test]
async fn an_expired_timeout_is_timed_out_and_a_page_can_read_that() {
    let server = Running::start(ServerArgs::ephemeral()).await;
    for timeout in ["1n", "4000u", "6m", "50m"] {
        let header = format!("grpc-timeout: {timeout}");
        let reply = post(&server, PUBLIC_RPC, &header, &frame(0, &order("wait"))).await;
        assert_eq!(outcome(&reply), "TIMED_OUT", "{timeout}");
        for header in [
            "grpc-status: 4",
            "content-type: application/grpc-web+proto",
            "access-control-allow-origin: *",
        ] {
            assert!(reply.contains(header), "{reply}");
        }
    }
    for timeout in ["1M", "99999999H", "soon"] {
        let header = format!("grpc-timeout: {timeout}");
        let reply = post(&server, PUBLIC_RPC, &header, &frame(0, &order(""))).await;
        assert_eq!(outcome(&reply), "OK", "{timeout}");
    }
}

#[tokio::test]
async fn a_service_that_stalls_in_the_middle_of_its_answer_is_given_up_on() {
    let stall = async || Body::from_stream(stream::pending::<Result<Bytes, Infallible>>());
    let incoming = TcpIncoming::bind(([127, 0, 0, 1], 0).into()).unwrap();
    let url = format!("http://{}", incoming.local_addr().unwrap());
    let routes = Router::new().fallback(stall).into();
    let server = tonic::transport::Server::builder().add_routes(routes);
    tokio::spawn(server.serve_with_incoming(incoming));

    let channel = InternalChannel::connect(url.parse().unwrap(), &Secret::generate());
    let mut client = AccessServiceClient::new(channel);
    let call = client.poll_access(PollAccessRequest::default());
    let answer = tokio::time::timeout(std::time::Duration::from_mins(2), call).await;
    assert_eq!(reason(answer.unwrap()), "SERVICE_UNREACHABLE");
}
