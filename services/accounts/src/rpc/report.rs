//! `ReportService`.

use croupier_api::accounts::v1::report_service_server::ReportService;
use croupier_api::accounts::v1::*;
use croupier_server::Caller;
use croupier_server::sql::Database;
use tonic::Request;

use super::{Reply, fields};
use crate::error::Error;
use crate::report::{self, house::HouseTake};

pub struct ReportRpc {
    pub db: Database,
    pub house: HouseTake,
}

#[tonic::async_trait]
impl ReportService for ReportRpc {
    async fn get_report(&self, request: Request<GetReportRequest>) -> Reply<GetReportResponse> {
        let player = Caller::of(&request)?.player;
        let days =
            Some(fields::count("days", request.get_ref().days)? as i64).filter(|&days| days > 0);
        let mut tx = self.db.snapshot().await.map_err(Error::from)?;
        Ok(report::read(&mut tx, player, days).await?.into())
    }

    async fn get_house_take(&self, _: Request<GetHouseTakeRequest>) -> Reply<GetHouseTakeResponse> {
        Ok(self.house.read(&self.db).await?.into())
    }
}
