//! The evaluator service: hand ranks, equity and outs over gRPC. It keeps no state.

mod equity;
mod errors;
mod hands;
mod icm;
mod input;
mod pool;
mod service;

use std::num::NonZero;
use std::sync::Arc;
use std::time::Duration;

use clap::Args;
use croupier_api::evaluator::v1::evaluator_service_server::EvaluatorServiceServer;
use croupier_server::{InternalChannel, Server};
use tonic::service::Routes;

use crate::pool::Pool;
use crate::service::{Audience, Evaluator};

/// The server gives up on any call after 30 s, and an estimate should arrive before that.
const MAX_TIME_LIMIT: Duration = Duration::from_secs(25);

const PUBLIC_RPCS: &[&str] = &[
    "/croupier.evaluator.v1.EvaluatorService/EvaluateHand",
    "/croupier.evaluator.v1.EvaluatorService/CompareHands",
    "/croupier.evaluator.v1.EvaluatorService/BatchEvaluateHands",
    "/croupier.evaluator.v1.EvaluatorService/FindOuts",
    "/croupier.evaluator.v1.EvaluatorService/CalculateEquity",
    "/croupier.evaluator.v1.EvaluatorService/StreamEquity",
    "/croupier.evaluator.v1.EvaluatorService/CalculateIcm",
];

/// The bounds on equity calculations.
#[derive(Args, Clone, Debug)]
#[group(id = "evaluator")]
#[command(next_help_heading = "Evaluator", about = None, long_about = None)]
pub struct Settings {
    /// Threads that calculate equity [default: half the cores]
    #[arg(long, env = "CROUPIER_EQUITY_THREADS", value_name = "N")]
    pub equity_threads: Option<NonZero<u16>>,

    /// Calculations that take turns on those threads, past which new ones are shed
    #[arg(
        long,
        env = "CROUPIER_MAX_CALCULATIONS",
        value_name = "N",
        default_value = "64"
    )]
    pub max_calculations: NonZero<u16>,

    /// Calculations of one player, or of one address without a token
    #[arg(
        long,
        env = "CROUPIER_MAX_CALCULATIONS_PER_PLAYER",
        value_name = "N",
        default_value = "8"
    )]
    pub max_calculations_per_player: NonZero<u16>,

    /// How long a calculation may run before it answers with an estimate; at most 25s
    #[arg(
        long,
        env = "CROUPIER_EQUITY_TIME_LIMIT",
        value_name = "TIME",
        default_value = "10s"
    )]
    #[arg(value_parser = time_limit)]
    pub equity_time_limit: Duration,
}

fn time_limit(text: &str) -> Result<Duration, String> {
    match humantime::parse_duration(text).map_err(|error| error.to_string())? {
        limit if limit.is_zero() || limit > MAX_TIME_LIMIT => Err(format!(
            "it must be above zero and at most {MAX_TIME_LIMIT:?}"
        )),
        limit => Ok(limit),
    }
}

/// Serves the evaluator to anyone on the public listener, and to other services on the internal one.
/// The channel that it returns reaches the latter without a socket.
pub fn mount(server: &mut Server, settings: &Settings) -> InternalChannel {
    let pool = Arc::new(Pool::new(settings));
    let service = |audience| {
        EvaluatorServiceServer::new(Evaluator {
            audience,
            pool: Arc::clone(&pool),
            time_limit: settings.equity_time_limit,
        })
    };
    server.mount_public(service(Audience::Players), PUBLIC_RPCS);
    server.mount_internal(service(Audience::Services));
    InternalChannel::in_process(Routes::new(service(Audience::Services)))
}
