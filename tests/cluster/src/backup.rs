//! A dump taken during play, and restored into empty stores.

use croupier_api::tables::v1::{JoinTableRequest, LeaveTableRequest};
use croupier_client::Client;

use crate::kubectl::{ensure, eventually};
use crate::operator::{Operator, commands};

pub struct Backup {
    /// Has chips on a table in the dump.
    seated: Client,
    wallet: i64,
    /// How many players the ledger had.
    players: serde_json::Value,
}

pub async fn take(operator: &Operator) -> Backup {
    let seated = operator.guest().await;
    let wallet = seated.balance().await.unwrap().wallet;
    let table_id = "added".to_owned();
    let join = JoinTableRequest {
        table_id: table_id.clone(),
        ..Default::default()
    };
    seated.join_table(join).await.unwrap();
    assert!(seated.balance().await.unwrap().at_tables > 0);
    let players =
        eventually("the books balance", async || operator.audit()).await["players"].clone();
    operator.administers(&commands("pg_dump")).unwrap();

    // What happens after the dump must be gone once it is restored.
    operator.guest().await;
    let leave = LeaveTableRequest {
        table_id,
        ..Default::default()
    };
    seated.leave_table(leave).await.unwrap();
    Backup {
        seated,
        wallet,
        players,
    }
}

/// Waits for books that balance with so many chips out of wallets, and gives their report.
async fn audit_with(operator: &Operator, at_tables: i64) -> serde_json::Value {
    eventually("the chips on tables are back in wallets", async || {
        let report = operator.audit()?;
        ensure(report["at_tables"] == at_tables, &report).map(|()| report)
    })
    .await
}

impl Backup {
    pub async fn restore(self, operator: &Operator) {
        let steps = commands("pg_restore").replace("overlays/production", "overlays/dev");
        let (stop, rest) = steps.split_once('\n').unwrap();
        let steps = [stop, &commands("FLUSHALL"), rest].join("\n");
        operator
            .administers(&steps)
            .unwrap_or_else(|error| panic!("{steps}\n{error}"));

        // The web players' tournament goes on from the dump, and holds its buy-ins until it ends.
        audit_with(operator, 200).await;
        let tournament = eventually("the tournament's table is open again", async || {
            let listed = operator.administers("croupier admin tables list")?;
            let table = listed
                .lines()
                .find(|line| line.contains("tournament  people: 2"));
            let id = table.and_then(|line| Some(line.split_once("-t")?.0.to_owned()));
            id.ok_or(listed)
        });
        let cancel = format!("croupier admin tournaments cancel {}", tournament.await);
        operator.administers(&cancel).unwrap();
        let report = audit_with(operator, 0).await;
        assert_eq!(report["players"], self.players);
        assert_eq!(self.seated.balance().await.unwrap().wallet, self.wallet);
        let listed = eventually("the house tables are open", async || {
            let listed = operator.administers("croupier admin tables list")?;
            let ids = ["added", "blackjack-classic", "roulette-european"];
            ensure(ids.iter().all(|id| listed.contains(id)), &listed).map(|()| listed)
        });
        listed.await;
        println!("the dump is restored, and the books balance");
    }
}
