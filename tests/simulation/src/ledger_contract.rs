//! The stand-in ledger answers random calls as the real one does, hashes and wording aside.

use croupier_accounts::{Accounts, Settings};
use croupier_api::accounts::v1::fund_stake_response::Outcome as Funded;
use croupier_api::accounts::v1::ledger_service_client::LedgerServiceClient;
use croupier_api::accounts::v1::settle_table_response::Outcome as Settled;
use croupier_api::accounts::v1::table_entry::Kind;
use croupier_api::accounts::v1::*;
use croupier_client::{Client, Options};
use croupier_server::sql::Dialect;
use croupier_server::sql::testing::TestDatabase;
use croupier_server::{Secret, Server, ServerArgs};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha20Rng;

use super::ledger::Ledger;

fn place(chain: &Chain) -> String {
    format!("{}.{}", chain.epoch, chain.sequence)
}

fn funded(response: Option<FundStakeResponse>) -> String {
    let is_closed = response.as_ref().is_some_and(|it| it.stake_closed);
    match response.and_then(|response| response.outcome) {
        Some(Funded::Funded(total)) if is_closed => format!("closed {total}"),
        Some(Funded::Funded(total)) => format!("funded {total}"),
        Some(Funded::Refusal(refusal)) => format!("refused {}", refusal.reason),
        Some(Funded::Fenced(head)) => format!("fenced {}", place(&head)),
        None => "error".into(),
    }
}

fn settled(response: SettleTableResponse) -> (String, Chain) {
    match response.outcome.expect("an outcome") {
        Settled::Settled(chain) => (format!("settled {}", place(&chain)), chain),
        Settled::Diverged(chain) => (format!("diverged {}", place(&chain)), chain),
    }
}

fn entry(table: &str, rng: &mut ChaCha20Rng) -> TableEntry {
    let stake_id = format!("{table}/{}", rng.random_range(0..3));
    let kind = match rng.random_range(-2..=3) * 40 {
        0 => Kind::CashOut(CashOut { stake_id }),
        amount => Kind::Hand(HandResult {
            hand_id: "hand".into(),
            results: vec![StakeResult {
                stake_id,
                amount,
                ..Default::default()
            }],
            house: -amount,
            rake: 0,
        }),
    };
    TableEntry { kind: Some(kind) }
}

#[tokio::test]
async fn the_stand_in_answers_as_the_ledger_does() {
    let files = TestDatabase::new(Dialect::Sqlite).await;
    let mut server = Server::bind(ServerArgs::ephemeral()).await.unwrap();
    let settings = Settings::default().unlimited();
    let accounts = Accounts::mount(
        &mut server,
        files.open().await,
        Secret::generate(),
        settings,
    )
    .await;
    let mut real = LedgerServiceClient::new(accounts.unwrap().channel());
    let options = Options::new(&server.public_address().to_string()).unwrap();
    tokio::spawn(server.run(Secret::generate(), std::future::pending()));

    let mut outcomes = std::collections::BTreeSet::new();
    for seed in 0..20 {
        let (table, mut rng) = (format!("table-{seed}"), ChaCha20Rng::seed_from_u64(seed));
        let player = Client::guest(options.clone(), "").await.unwrap();
        let mut model = Ledger::default();
        // Points of the chain, as the real ledger and the stand-in name them.
        let mut points = vec![(Chain::default(), Chain::default())];
        for _ in 0..50 {
            let recent = &points[points.len().saturating_sub(3)..];
            let (theirs, ours) = recent.choose(&mut rng).unwrap().clone();
            let (expected, found) = match rng.random_range(0..12) {
                0 => {
                    let request = RecoverTableRequest {
                        table_id: table.clone(),
                        epoch: ours.epoch,
                    };
                    let ours = model.recover(&request).books.unwrap();
                    let theirs = real
                        .recover_table(request)
                        .await
                        .unwrap()
                        .into_inner()
                        .books
                        .unwrap();
                    assert_eq!(ours.stakes, theirs.stakes);
                    let (theirs, ours) = (theirs.chain.unwrap(), ours.chain.unwrap());
                    points.push((theirs.clone(), ours.clone()));
                    (place(&theirs), place(&ours))
                }
                1..5 => {
                    let number = rng.random_range(0..12);
                    let request = FundStakeRequest {
                        transfer_id: format!("{table}/t{number}"),
                        table_id: table.clone(),
                        epoch: ours.epoch,
                        stake_id: format!("{table}/{}", number % 3),
                        player_id: player.player().player_id.clone(),
                        amount: match rng.random_range(0..10) {
                            0 => 0,
                            1 => 60,
                            _ => 50,
                        },
                        against_bots: rng.random(),
                        may_be_free: rng.random(),
                    };
                    let found = funded(model.fund(&request).ok());
                    (
                        funded(real.fund_stake(request).await.ok().map(|r| r.into_inner())),
                        found,
                    )
                }
                _ => {
                    let mut request = SettleTableRequest {
                        table_id: table.clone(),
                        after: Some(ours),
                        entries: (0..rng.random_range(1..3))
                            .map(|_| entry(&table, &mut rng))
                            .collect(),
                        ..Default::default()
                    };
                    let (found, ours) = settled(model.settle(&request).unwrap());
                    request.after = Some(theirs);
                    let (expected, theirs) =
                        settled(real.settle_table(request).await.unwrap().into_inner());
                    points.push((theirs, ours));
                    (expected, found)
                }
            };
            assert_eq!(found, expected, "seed {seed}");
            outcomes.extend(found.split(' ').next().map(str::to_owned));
        }
        let gained: i64 = model.wallets.values().sum();
        assert_eq!(player.balance().await.unwrap().wallet, 10_000 + gained);
    }
    for outcome in [
        "funded", "closed", "refused", "fenced", "error", "settled", "diverged",
    ] {
        assert!(outcomes.contains(outcome), "no call was {outcome}");
    }
}
