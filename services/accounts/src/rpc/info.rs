//! `InfoService`.

use croupier_api::accounts::v1::info_service_server::InfoService;
use croupier_api::accounts::v1::{GetServerInfoRequest, GetServerInfoResponse, ServerLimits};
use croupier_server::sql::Database;
use croupier_server::{MAX_PUBLIC_REQUEST_BYTES, Server, clock};
use tonic::Request;

use super::Reply;
use crate::Settings;
use crate::controls::switches;
use crate::error::Error;
use crate::ledger::MAX_OPEN_STAKES;
use crate::people::chat;

pub struct InfoRpc(GetServerInfoResponse, Database);

impl InfoRpc {
    pub fn new(server: &Server, settings: &Settings, db: Database) -> Self {
        let limits = ServerLimits {
            max_request_bytes: MAX_PUBLIC_REQUEST_BYTES as i32,
            max_streams: server
                .args()
                .max_streams_per_player
                .try_into()
                .unwrap_or(i32::MAX),
            calls_per_second: server.args().call_rate.per_second().unwrap_or_default(),
            max_seats: MAX_OPEN_STAKES as i32,
            max_stake: settings.max_stake,
            wallet_floor: settings.wallet_floor,
            starting_grant: settings.starting_grant,
            access_token_ttl: settings.access_token_ttl.try_into().ok(),
            guest_wallet_floor: settings.guest_floor(),
            daily_bot_winnings: settings.economy.daily_bot_winnings,
            rename_interval: settings.rename_interval.try_into().ok(),
            player_tables: Some(settings.economy.player_tables()),
        };
        Self(
            GetServerInfoResponse {
                version: env!("CARGO_PKG_VERSION").to_owned(),
                server_time: None,
                features: settings.offered(),
                disabled: settings.disabled(),
                upgrade_finished: false,
                sandbox: server.is_sandbox(),
                min_client_version: settings
                    .min_client_version
                    .as_deref()
                    .unwrap_or_default()
                    .trim()
                    .to_owned(),
                limits: Some(limits),
                chat_enabled: true,
                maintenance: None,
            },
            db,
        )
    }
}

#[tonic::async_trait]
impl InfoService for InfoRpc {
    async fn get_server_info(
        &self,
        _: Request<GetServerInfoRequest>,
    ) -> Reply<GetServerInfoResponse> {
        let mut connection = self.1.pool().acquire().await.map_err(Error::from)?;
        let chat_enabled = chat::is_enabled(&mut connection).await?;
        let switches = switches::read(&mut connection).await.map_err(Error::from)?;
        let server_time = Some(clock::to_proto(clock::now()));
        Ok(GetServerInfoResponse {
            server_time,
            chat_enabled,
            maintenance: switches.maintenance,
            upgrade_finished: switches.upgrade_finished,
            ..self.0.clone()
        }
        .into())
    }
}
