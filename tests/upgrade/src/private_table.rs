//! A host who sits alone at their own table throughout, and tries the calls that need the switch.

use std::time::Duration;

use croupier_api::error::reason;
use croupier_api::tables::v1::*;
use croupier_client::Client;
use tonic::Status;

const BUY_IN: i64 = 500;

pub struct PrivateTable {
    pub id: String,
    invite_code: String,
    host: Client,
    visitor: Client,
}

impl PrivateTable {
    pub async fn open(host: Client, visitor: Client) -> Self {
        let pacing = Pacing {
            max_absence: Duration::from_hours(1).try_into().ok(),
            ..Default::default()
        };
        let settings = Some(Settings {
            invite_only: true,
            pacing: Some(pacing),
            ..Default::default()
        });
        let request = CreateTableRequest {
            settings,
            ..Default::default()
        };
        let created = host.create_table(request).await.unwrap();
        let id = created.table.unwrap().table_id;
        let request = JoinTableRequest {
            table_id: id.clone(),
            buy_in: BUY_IN,
            ..Default::default()
        };
        host.join_table(request).await.unwrap();
        Self {
            id,
            invite_code: created.invite_code,
            host,
            visitor,
        }
    }

    pub async fn check_stake(&self) {
        assert_eq!(
            self.host.balance().await.unwrap().at_tables,
            BUY_IN,
            "a live stake was refunded"
        );
    }

    pub async fn check_new_calls_are_refused(&self) {
        for outcome in self.make_new_calls().await {
            assert_eq!(
                reason(&outcome.unwrap_err()).unwrap(),
                "UPGRADE_NOT_FINISHED"
            );
        }
    }

    pub async fn check_new_calls_work(&self) {
        self.join_waiting_list().await.unwrap();
        let request = LeaveWaitingListRequest {
            table_id: self.id.clone(),
            ..Default::default()
        };
        self.visitor.leave_waiting_list(request).await.unwrap();
        for outcome in self.make_new_calls().await {
            outcome.unwrap();
        }
        let refusal = self.join_waiting_list().await.unwrap_err();
        assert_eq!(reason(&refusal).unwrap(), "REMOVED_BY_HOST");
    }

    pub async fn leave(self) {
        let request = LeaveTableRequest {
            table_id: self.id,
            ..Default::default()
        };
        self.host.leave_table(request).await.unwrap();
    }

    async fn join_waiting_list(&self) -> Result<(), Status> {
        let request = JoinWaitingListRequest {
            invite_code: self.invite_code.clone(),
            ..Default::default()
        };
        self.visitor.join_waiting_list(request).await.map(drop)
    }

    async fn make_new_calls(&self) -> [Result<(), Status>; 4] {
        let top_up = SetAutoTopUpRequest {
            table_id: self.id.clone(),
            auto_top_up: Some(AutoTopUp {
                up_to: BUY_IN,
                below: 1,
            }),
            ..Default::default()
        };
        let emote = SendEmoteRequest {
            table_id: self.id.clone(),
            emote: Emote::Wave.into(),
            ..Default::default()
        };
        let removal = RemoveGuestRequest {
            table_id: self.id.clone(),
            player_id: self.visitor.player().player_id.clone(),
            ..Default::default()
        };
        [
            self.host.set_auto_top_up(top_up).await.map(drop),
            self.host.send_emote(emote).await.map(drop),
            self.join_waiting_list().await,
            self.host.remove_guest(removal).await.map(drop),
        ]
    }
}
