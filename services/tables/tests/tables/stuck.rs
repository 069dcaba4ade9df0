//! `CheckTables`, asked of a replica whose clock runs ahead and whose timers do not run.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use croupier_api::tables::v1::table_admin_service_server::TableAdminService;
use croupier_api::tables::v1::*;
use croupier_rooms::store::Commit;
use croupier_rooms::{Environment, RoomId};
use croupier_server::{Defaults, clock};
use croupier_tables::{Backends, Tables, TablesArgs};
use tonic::{Code, Request};

use crate::casino::{Casino, brisk, eventually};
use crate::tap::Tap;

/// Every page, added up.
async fn check(tables: &Tables) -> TableCheck {
    let (mut sum, mut page_token) = (TableCheck::default(), String::new());
    loop {
        let request = Request::new(CheckTablesRequest {
            page_size: 2,
            page_token,
        });
        let page = tables.check_tables(request).await.expect("a page");
        let page = page.into_inner();
        let found = page.check.expect("a check");
        sum.tables += found.tables;
        sum.people += found.people;
        sum.stuck_tables.extend(found.stuck_tables);
        page_token = page.next_page_token;
        if page_token.is_empty() {
            return sum;
        }
    }
}

#[tokio::test]
async fn a_table_is_stuck_when_it_is_late_with_a_timer_or_the_ledger_or_cannot_be_read() {
    let (tap, mut args) = (Tap::default(), TablesArgs::defaults());
    // Each hand is then settled by itself.
    args.is_only_replica = true;
    let casino = Casino::tapped(&tap, Default::default(), args.clone()).await;
    let [mut first, _second] = casino.game(brisk(2, 0)).await;
    let table_id = first.table_id.clone();
    let hours_ahead = Arc::new(AtomicU64::new(0));
    let hours = Arc::clone(&hours_ahead);
    let backends = Backends {
        store: Arc::clone(&casino.store),
        database: casino.database.clone(),
        accounts: casino.accounts.channel(),
        evaluator: None,
        environment: Environment {
            clock: Arc::new(move || {
                clock::now() + Duration::from_hours(hours.load(Ordering::Relaxed))
            }),
            ..Environment::system()
        },
    };
    let ahead = Tables::open(&args, backends).await.expect("tables");
    let problem = async || {
        let stuck = check(&ahead).await.stuck_tables.into_iter();
        let mut ours = stuck.filter(|it| it.table.iter().any(|it| it.table_id == table_id));
        ours.next().map(|it| (it.problem(), it.outbox_length))
    };

    let healthy = check(&ahead).await;
    let listed = ahead.list_all_tables(Request::new(Default::default()));
    let listed = listed.await.expect("the tables").into_inner().tables;
    assert!(listed.len() > 2, "there are several pages");
    assert_eq!((healthy.tables, healthy.people), (listed.len() as i32, 2));
    assert_eq!(healthy.stuck_tables, []);

    hours_ahead.store(1, Ordering::Relaxed);
    let overdue = Some((TableProblem::TimerOverdue, 0));
    eventually(async || (problem().await == overdue).then_some(())).await;
    tap.fail(Some(("SettleTable", Code::Unavailable)));
    first.act(ActionKind::Fold, 0).await;
    let waiting = Some((TableProblem::WaitingForLedger, 1));
    eventually(async || (problem().await == waiting).then_some(())).await;
    tap.fail(None);
    eventually(async || (problem().await == overdue).then_some(())).await;

    let (store, id) = (&casino.store, table_id.parse::<RoomId>().expect("an id"));
    let listings = store.list(&[], usize::MAX).await.expect("the directory");
    let is_ours = |listing: &&Vec<u8>| String::from_utf8_lossy(listing).contains(&table_id);
    eventually(async || {
        let expected = store.head(&id).await.expect("a store");
        let mut version = expected?;
        version.sequence += 1;
        let damage = Commit {
            expected,
            version,
            state: vec![0xff; 8].into(),
            previous: None,
            record: Default::default(),
            wake_at: None,
            listing: listings.iter().find(is_ours)?.clone(),
            resumes: false,
        };
        let is_done = store.commit(&id, &damage).await.expect("a store");
        is_done.then_some(())
    })
    .await;
    assert_eq!(problem().await, Some((TableProblem::Unreadable, 0)));
}
