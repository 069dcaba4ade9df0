//! Health, reflection and the stages of shutting down.

use std::time::Duration;

use croupier_server::ServerArgs;
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_health::pb::health_client::HealthClient;
use tonic_reflection::pb::v1::ServerReflectionRequest;
use tonic_reflection::pb::v1::server_reflection_client::ServerReflectionClient;
use tonic_reflection::pb::v1::server_reflection_request::MessageRequest;
use tonic_reflection::pb::v1::server_reflection_response::MessageResponse;

use crate::stand_in::*;

const AGES: Duration = Duration::from_hours(1);

#[tokio::test]
async fn reflection_lists_what_is_mounted_to_anyone() {
    assert_eq!(
        listed(ServerArgs::ephemeral()).await,
        [
            "croupier.accounts.v1.WalletService",
            "grpc.health.v1.Health"
        ]
    );
}

#[tokio::test]
async fn reflection_also_lists_the_services_that_it_is_told_of_once_each() {
    let names = [
        "croupier.accounts.v1.WalletService",
        "croupier.tables.v1.TableService",
        "grpc.health.v1.Health",
    ];
    let args = ServerArgs {
        also_list_services: vec![names[1].into(), names[0].into()],
        ..ServerArgs::ephemeral()
    };
    assert_eq!(listed(args).await, names);
}

async fn listed(args: ServerArgs) -> Vec<String> {
    let server = Running::start(args).await;
    let request = ServerReflectionRequest {
        host: String::new(),
        message_request: Some(MessageRequest::ListServices(String::new())),
    };
    let mut client = ServerReflectionClient::new(server.channel.clone());
    let mut replies = client
        .server_reflection_info(futures::stream::iter([request]))
        .await
        .unwrap()
        .into_inner();
    let Some(MessageResponse::ListServicesResponse(list)) =
        replies.message().await.unwrap().unwrap().message_response
    else {
        panic!("no list of services");
    };
    list.service
        .into_iter()
        .map(|service| service.name)
        .collect()
}

#[tokio::test]
async fn readiness_fails_first_while_calls_are_still_served() {
    let mut server = Running::start(ServerArgs {
        shutdown_delay: AGES,
        ..ServerArgs::ephemeral()
    })
    .await;
    let mut health = HealthClient::new(server.channel.clone());
    let mut readiness = health
        .watch(HealthCheckRequest::default())
        .await
        .unwrap()
        .into_inner();
    assert_eq!(
        readiness.message().await.unwrap().unwrap().status(),
        ServingStatus::Serving
    );
    server.stop = None;
    assert_eq!(
        readiness.message().await.unwrap().unwrap().status(),
        ServingStatus::NotServing
    );
    let liveness = health
        .check(HealthCheckRequest {
            service: "liveness".into(),
        })
        .await
        .unwrap();
    assert_eq!(liveness.get_ref().status(), ServingStatus::Serving);
    assert_eq!(server.who(&bearer(7)).await.unwrap(), 7);
}

#[tokio::test]
async fn streams_end_then_calls_finish_then_background_work_stops() {
    let mut server = Running::start(ServerArgs {
        shutdown_grace: AGES,
        ..ServerArgs::ephemeral()
    })
    .await;
    let mut stream = server.watch(&bearer(1)).await.unwrap();
    let stop = server.stop.take();
    server.lifecycle.spawn(std::future::pending());
    let shut_down = async {
        server.service.waiting.notified().await;
        drop(stop);
        assert_eq!(reason(stream.message().await), "SHUTTING_DOWN");
        assert!(!server.lifecycle.stopping().is_cancelled());
        server.service.release.notify_one();
    };
    tokio::join!(server.public("wait", ""), shut_down)
        .0
        .unwrap();
    server.exit.await.unwrap().unwrap();
    assert!(server.lifecycle.stopping().is_cancelled());
}

#[tokio::test]
async fn work_that_outlasts_the_grace_time_is_abandoned() {
    let mut server = Running::start(ServerArgs {
        shutdown_grace: Duration::from_millis(10),
        ..ServerArgs::ephemeral()
    })
    .await;
    server.lifecycle.spawn_graceful(std::future::pending());
    server.stop = None;
    tokio::time::timeout(Duration::from_mins(1), server.exit)
        .await
        .unwrap()
        .unwrap()
        .unwrap();
}
