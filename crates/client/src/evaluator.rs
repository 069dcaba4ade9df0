//! The evaluator's unary calls.

use std::sync::Arc;

use croupier_api::evaluator::v1::evaluator_service_client::EvaluatorServiceClient;
use croupier_api::evaluator::v1::*;
use tonic::{Response, Status};

use crate::calls::calls;
use crate::client::routed;
use crate::options::endpoints;
use crate::retry::Replicas;
use crate::{Authorized, Client, InvalidUrl};

/// A player's connection to the evaluator. It shares the session of the [`Client`] that made it.
#[derive(Clone)]
pub struct Evaluator(Connection);

#[derive(Clone)]
struct Connection {
    client: Client,
    replicas: Arc<Replicas>,
}

impl Client {
    /// The evaluator, at the same address as poker's tables.
    pub fn evaluator(&self) -> Evaluator {
        Evaluator::new(self, Arc::clone(&self.0.tables))
    }

    /// The evaluator's own replicas, with no gateway in front.
    pub fn evaluator_at(&self, urls: &[impl AsRef<str>]) -> Result<Evaluator, InvalidUrl> {
        let replicas = Replicas::new(&endpoints(urls, &self.0.options.tls)?);
        Ok(Evaluator::new(self, replicas.into()))
    }
}

impl Evaluator {
    fn new(client: &Client, replicas: Arc<Replicas>) -> Self {
        let client = client.clone();
        Self(Connection { client, replicas })
    }

    async fn call<T, F>(
        &self,
        replicas: &Replicas,
        call: impl Fn(Authorized) -> F,
    ) -> Result<T, Status>
    where
        F: Future<Output = Result<Response<T>, Status>>,
    {
        self.0.client.call(replicas, call).await
    }

    calls! {
        EvaluatorServiceClient at replicas, routed by |_| "";
        evaluate_hand(EvaluateHandRequest) -> EvaluateHandResponse;
        compare_hands(CompareHandsRequest) -> CompareHandsResponse;
        batch_evaluate_hands(BatchEvaluateHandsRequest) -> BatchEvaluateHandsResponse;
        find_outs(FindOutsRequest) -> FindOutsResponse;
        calculate_equity(CalculateEquityRequest) -> CalculateEquityResponse;
        calculate_icm(CalculateIcmRequest) -> CalculateIcmResponse;
    }
}
