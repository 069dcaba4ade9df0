//! Slots replicas that are killed in mid-spin, while every spin is sent to two of them at once.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use croupier_api::accounts::v1::GetReportRequest;
use croupier_api::slots::v1::*;
use croupier_client::Client;
use futures::future::join_all;

use croupier_rig::{Deployment, FeedReader, Redis, Replica, Scratch, until};

const PLAYERS: usize = 24;
const GRANT: i64 = 10_000;
const KILLS: usize = 12;

struct Gambler {
    /// The same session, preferring different replicas.
    tabs: [Client; 2],
    told: RefCell<HashMap<String, SpinResult>>,
}

fn classic() -> SpinRequest {
    SpinRequest {
        machine_id: "classic".into(),
        ..SpinRequest::default()
    }
}

impl Gambler {
    async fn arrive(deployment: &Deployment<'_>, slots: &[Replica], number: usize) -> Self {
        let options = |tab| deployment.options(slots, number + tab);
        let first = Client::guest(options(0), "").await.unwrap();
        let second = Client::with_session(options(1), first.player().clone(), first.session());
        Self {
            tabs: [first, second],
            told: RefCell::default(),
        }
    }

    fn spins(&self) -> usize {
        self.told.borrow().len()
    }

    async fn spin_until(&self, stop: &Cell<bool>) {
        while !stop.get() {
            let request = SpinRequest {
                request_id: self.spins().to_string(),
                ..classic()
            };
            let (one, other) = tokio::try_join!(
                self.tabs[0].spin(request.clone()),
                self.tabs[1].spin(request)
            )
            .unwrap();
            assert_eq!(one, other, "duplicates were told different things");
            let spin = one.spin.unwrap();
            assert!(
                self.told
                    .borrow_mut()
                    .insert(spin.spin_id, spin.result.unwrap())
                    .is_none()
            );
        }
    }

    async fn history(&self) -> Vec<Spin> {
        let (mut spins, mut request) = (Vec::new(), ListSpinsRequest::default());
        loop {
            let page = self.tabs[0].list_spins(request.clone()).await.unwrap();
            spins.extend(page.spins);
            request.page_token = page.next_page_token;
            if request.page_token.is_empty() {
                return spins;
            }
        }
    }

    /// Checks the history against what was told and against the ledger, and gives the wallet.
    async fn reconcile(&self, abandoned: usize) -> i64 {
        until("no spin is pending", async || {
            self.history()
                .await
                .iter()
                .all(|spin| spin.result.is_some())
        })
        .await;
        let history = self.history().await;
        assert_eq!(history.len(), self.spins() + abandoned);
        assert!(
            history
                .iter()
                .rev()
                .map(|spin| spin.counter)
                .eq(0..history.len() as i64)
        );
        for spin in &history[abandoned..] {
            assert_eq!(spin.result.as_ref(), self.told.borrow().get(&spin.spin_id));
        }
        let net: i64 = history
            .iter()
            .flat_map(|spin| &spin.result)
            .map(|result| result.net)
            .sum();
        let books = self.tabs[0]
            .get_report(GetReportRequest::default())
            .await
            .unwrap()
            .total
            .unwrap();
        assert_eq!((books.rounds, books.net), (history.len() as i64, net));
        assert_eq!(self.tabs[0].balance().await.unwrap().wallet, GRANT + net);
        GRANT + net
    }
}

async fn everyone_spins(gamblers: &[Gambler], when: &str) {
    let before: Vec<_> = gamblers.iter().map(Gambler::spins).collect();
    let has_spun = |(gambler, before): (&Gambler, &usize)| gambler.spins() > before + 1;
    until(&format!("everyone spins {when}"), async || {
        gamblers.iter().zip(&before).all(has_spun)
    })
    .await;
}

#[tokio::test(flavor = "multi_thread")]
async fn each_spin_settles_once_whatever_is_killed() {
    let scratch = Scratch::new();
    let redis = Redis::start(&scratch, "", None).await;
    let mut deployment = Deployment::start_with_feed(&scratch, redis.flags()).await;
    let feed = FeedReader::start(&deployment);
    let mut slots = deployment
        .add("slots", 3, deployment.database_flags())
        .await;
    let gamblers =
        join_all((0..PLAYERS).map(|number| Gambler::arrive(&deployment, &slots, number))).await;

    let stop = Cell::new(false);
    let harm = async {
        for victim in (0..slots.len()).cycle().take(KILLS) {
            everyone_spins(&gamblers, "between kills").await;
            slots[victim].process.kill();
            slots[victim].start_again().await;
        }
        for replica in &mut deployment.accounts {
            everyone_spins(&gamblers, "before the ledger is killed").await;
            replica.process.kill();
            replica.start_again().await;
        }
        everyone_spins(&gamblers, "before PostgreSQL crashes").await;
        deployment.postgres.crash().await;
        deployment.postgres.start_again().await;
        everyone_spins(&gamblers, "after PostgreSQL is back").await;
        stop.set(true);
    };
    tokio::join!(
        harm,
        join_all(gamblers.iter().map(|gambler| gambler.spin_until(&stop)))
    );

    // One spin is certainly caught between its steps: it is recorded while the ledger is paused,
    // and then every slots replica is killed and the player never asks again.
    let signal_ledger = |name| {
        deployment
            .accounts
            .iter()
            .for_each(|replica| replica.process.signal(name))
    };
    signal_ledger("STOP");
    let recorded = until("a spin is pending", async || {
        gamblers[0].history().await[0].state() == SpinState::Pending
    });
    tokio::select! {
        answer = gamblers[0].tabs[0].spin(classic()) => panic!("{answer:?} came with no ledger"),
        () = recorded => slots.iter_mut().for_each(|replica| replica.process.kill()),
    }
    signal_ledger("CONT");
    slots[0].start_again().await;

    let wallets = join_all(
        gamblers
            .iter()
            .enumerate()
            .map(|(number, gambler)| gambler.reconcile(usize::from(number == 0))),
    )
    .await;
    assert_eq!(
        deployment.audit().unwrap()["wallets"],
        wallets.iter().sum::<i64>()
    );
    feed.check_against_ledger(&deployment).await;
}
