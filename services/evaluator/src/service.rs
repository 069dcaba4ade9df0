//! The gRPC handlers.

use std::sync::Arc;
use std::time::Duration;

use croupier_api::evaluator::v1::{self as api, evaluator_service_server::EvaluatorService};
use croupier_server::fair::Claimant;
use croupier_server::{GuardedStream, StreamGuard};
use tokio::sync::mpsc;
use tokio::time::{Instant, timeout_at};
use tokio_stream::wrappers::ReceiverStream;
use tonic::{Request, Response, Status};
use tracing::Instrument;

use crate::equity::Job;
use crate::pool::Pool;
use crate::{MAX_TIME_LIMIT, errors, hands, icm};

/// The estimates that may wait for a reader. Later ones are dropped.
const QUEUED_ESTIMATES: usize = 2;

/// Who is behind a listener.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Audience {
    Players,
    Services,
}

pub struct Evaluator {
    pub audience: Audience,
    pub pool: Arc<Pool>,
    pub time_limit: Duration,
}

impl Evaluator {
    async fn start(
        &self,
        claimant: Claimant,
        query: Option<api::EquityQuery>,
    ) -> Result<Job, Status> {
        Job::start(
            query.unwrap_or_default(),
            self.pool.admit(claimant)?,
            self.time_limit,
        )
        .await
    }
}

type Reply<T> = Result<Response<T>, Status>;

#[tonic::async_trait]
impl EvaluatorService for Evaluator {
    type StreamEquityStream = GuardedStream<api::StreamEquityResponse>;

    async fn evaluate_hand(
        &self,
        request: Request<api::EvaluateHandRequest>,
    ) -> Reply<api::EvaluateHandResponse> {
        hands::rank(request.get_ref()).map(Response::new)
    }

    async fn compare_hands(
        &self,
        request: Request<api::CompareHandsRequest>,
    ) -> Reply<api::CompareHandsResponse> {
        hands::compare(request.get_ref()).map(Response::new)
    }

    async fn batch_evaluate_hands(
        &self,
        request: Request<api::BatchEvaluateHandsRequest>,
    ) -> Reply<api::BatchEvaluateHandsResponse> {
        hands::batch(request.get_ref()).map(Response::new)
    }

    async fn find_outs(
        &self,
        request: Request<api::FindOutsRequest>,
    ) -> Reply<api::FindOutsResponse> {
        hands::find_outs(request.get_ref()).map(Response::new)
    }

    async fn calculate_equity(
        &self,
        request: Request<api::CalculateEquityRequest>,
    ) -> Reply<api::CalculateEquityResponse> {
        let job = self
            .start(Claimant::of(&request), request.into_inner().query)
            .await?;
        let api::StreamEquityResponse { equity, ranges, .. } = job.finish(drop).await?;
        Ok(Response::new(api::CalculateEquityResponse {
            equity,
            ranges,
        }))
    }

    async fn calculate_icm(
        &self,
        request: Request<api::CalculateIcmRequest>,
    ) -> Reply<api::CalculateIcmResponse> {
        let place = self.pool.admit(Claimant::of(&request))?;
        let audience = self.audience;
        let answer = place.run(move || icm::calculate(request.get_ref(), audience));
        answer.await?.map(Response::new)
    }

    async fn stream_equity(
        &self,
        request: Request<api::StreamEquityRequest>,
    ) -> Reply<Self::StreamEquityStream> {
        let guard = (self.audience == Audience::Players).then(|| StreamGuard::of(&request));
        let guard = guard.transpose()?;
        let timeout = croupier_server::call_timeout(request.metadata().as_ref());
        let deadline = Instant::now() + timeout.unwrap_or(2 * MAX_TIME_LIMIT);
        let job = self
            .start(Claimant::of(&request), request.into_inner().query)
            .await?;

        // A task of its own, so that a reader who stalls does not keep a place in the pool.
        let (sender, receiver) = mpsc::channel(QUEUED_ESTIMATES);
        let work = async move {
            let answer = job.finish(|estimate| drop(sender.try_send(Ok(estimate))));
            let last = tokio::select! {
                () = sender.closed() => return,
                last = timeout_at(deadline, answer) => last,
            };
            let last = last.unwrap_or_else(|_| Err(errors::deadline_passed()));
            let _reader_may_be_gone = sender.send(last).await;
        };
        tokio::spawn(work.in_current_span());

        let stream = ReceiverStream::new(receiver);
        Ok(Response::new(match guard {
            Some(guard) => guard.wrap_finite(stream),
            None => Box::pin(stream),
        }))
    }
}
