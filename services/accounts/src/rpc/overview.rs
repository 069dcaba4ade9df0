//! `OverviewService`.

use croupier_api::accounts::v1::overview_service_server::OverviewService;
use croupier_api::accounts::v1::{GetOverviewRequest, GetOverviewResponse};
use croupier_server::sql::Database;
use tonic::Request;

use super::{Reply, fields};
use crate::report::overview::{MAX_DAYS, Overview};

const DEFAULT_DAYS: i64 = 30;

pub struct OverviewRpc(pub Database, pub Overview);

#[tonic::async_trait]
impl OverviewService for OverviewRpc {
    async fn get_overview(
        &self,
        request: Request<GetOverviewRequest>,
    ) -> Reply<GetOverviewResponse> {
        let days = fields::days(request.get_ref().days, DEFAULT_DAYS, MAX_DAYS)?;
        Ok(self.1.read(&self.0, days).await?.into())
    }
}
