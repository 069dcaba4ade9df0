//! What becomes of an entry when its account changes.

use croupier_api::accounts::v1::DeleteAccountRequest;
use croupier_api::accounts::v1::account_service_client::AccountServiceClient;
use croupier_api::tournaments::v1::Settings;
use tonic::Request;

use crate::casino::{Casino, eventually};
use crate::entrant::quick;

#[tokio::test]
async fn a_deleted_account_is_refunded_before_the_start_and_nameless_after_it() {
    let casino = Casino::open().await;
    let mut slow = quick(2, 2);
    (slow.pacing, slow.starting_stack) = (None, 100_000);
    let waiting = casino
        .schedule(Settings {
            max_entries: 3,
            ..slow.clone()
        })
        .await;
    let running = casino.schedule(slow).await;
    let field = casino.field(&running, 2).await;
    let leaver = &field[0];
    leaver.register(&waiting).await.unwrap();
    let mut request = Request::new(DeleteAccountRequest::default());
    let token = format!("Bearer {}", leaver.client.session().access_token);
    (request.metadata_mut()).insert("authorization", token.parse().unwrap());
    let account = AccountServiceClient::connect(casino.url.clone()).await;
    account.unwrap().delete_account(request).await.unwrap();

    casino.progress_until(&waiting, |it| it.entries == 0).await;
    let is_nameless = async || {
        let entries = casino.inspect(&running).await.1.entries;
        let mut own = entries.into_iter().filter(|it| it.player_id == leaver.id());
        own.find(|entry| entry.name == "Deleted player")
    };
    eventually(is_nameless).await;
    casino.cancel(&running).await.unwrap();
    let standings = casino.result(&running).await;
    for entry in standings {
        let is_gone = entry.player_id == leaver.id();
        assert_eq!(entry.name == "Deleted player", is_gone);
        assert!(entry.settled && entry.prize > 0);
    }
}
