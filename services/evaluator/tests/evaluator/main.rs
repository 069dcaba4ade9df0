//! The evaluator service, called over loopback.

#![allow(clippy::unwrap_used)]

mod equity;
mod hands;
mod icm;
mod limits;
mod process;

use std::fmt::Debug;

use croupier_api::error::{parameter, reason};
use croupier_api::evaluator::v1::evaluator_service_client::EvaluatorServiceClient as Client;
use croupier_api::evaluator::v1::{self as api, player::Holds};
use croupier_evaluator::Settings;
use croupier_server::{Defaults, InternalChannel, Secret, Server, ServerArgs, Verifier};
use tonic::transport::Channel;
use tonic::{Code, Status};

/// A server that lasts as long as the test's runtime.
struct Running {
    public: Client<Channel>,
    internal: Client<InternalChannel>,
    verifier: Verifier,
}

async fn start_with(settings: Settings) -> Running {
    let mut args = ServerArgs::ephemeral();
    args.call_rate = "off".parse().unwrap();
    let mut server = Server::bind(args).await.unwrap();
    croupier_evaluator::mount(&mut server, &settings);
    let public = format!("http://{}", server.public_address());
    let internal = InternalChannel::parse_url(&server.internal_address().to_string()).unwrap();
    let (secret, verifier) = (Secret::generate(), server.verifier().clone());
    let internal = Client::new(InternalChannel::connect(internal, &secret));
    tokio::spawn(server.run(secret, std::future::pending()));
    Running {
        public: Client::connect(public).await.unwrap(),
        internal,
        verifier,
    }
}

async fn start() -> Client<Channel> {
    start_with(Settings::defaults()).await.public
}

fn typed(text: &str) -> api::CardList {
    api::CardList {
        text: text.into(),
        cards: Vec::new(),
    }
}

fn query(ranges: &[&str]) -> api::EquityQuery {
    let player = |&range: &&str| api::Player {
        holds: Some(Holds::Range(range.into())),
    };
    api::EquityQuery {
        players: ranges.iter().map(player).collect(),
        ..Default::default()
    }
}

/// A question that takes minutes, unless something stops it.
fn endless() -> api::EquityQuery {
    api::EquityQuery {
        target_error: Some(0.0),
        ..query(&["random"; 9])
    }
}

fn unary(query: api::EquityQuery) -> api::CalculateEquityRequest {
    api::CalculateEquityRequest { query: Some(query) }
}

fn streamed(query: api::EquityQuery) -> api::StreamEquityRequest {
    api::StreamEquityRequest { query: Some(query) }
}

/// Checks an INVALID_ARGUMENT's reason, the field that it blames, and part of its message.
#[track_caller]
fn assert_invalid<T: Debug>(outcome: Result<T, Status>, [why, field, says]: [&str; 3]) {
    let status = outcome.unwrap_err();
    assert_eq!(status.code(), Code::InvalidArgument, "{status}");
    assert_eq!(reason(&status).unwrap(), why, "{status}");
    assert_eq!(parameter(&status, "field").unwrap(), field);
    assert!(status.message().contains(says), "{status}");
}

#[track_caller]
fn assert_fails<T: Debug>(outcome: Result<T, Status>, code: Code, why: &str) {
    let status = outcome.unwrap_err();
    assert_eq!(
        (status.code(), reason(&status).as_deref()),
        (code, Some(why))
    );
}
