//! PostgreSQL as it is really run.

mod outages;
mod pgbouncer;
mod urls;

use std::process::Command;
use std::time::{Duration, Instant};

use croupier_api::accounts::v1::ListStandingsRequest;
use croupier_api::accounts::v1::leaderboard_service_client::LeaderboardServiceClient;
use croupier_api::slots::v1::SpinRequest;
use croupier_client::{Client, Options};
use croupier_rig::{Redis, Scratch, binary, until};
use futures::future::try_join_all;
use tonic::Status;

use crate::service::{Service, accounts_flag, command, database_flag};

/// Enough at once to give each pool several connections.
const PLAYERS: usize = 6;

/// Accounts and slots over one URL, and players who never retry.
struct Casino {
    accounts: Service,
    slots: Service,
    players: Vec<Client>,
}

impl Casino {
    async fn open(scratch: &Scratch, url: &str) -> Self {
        let accounts = Service::start(scratch, command("accounts", &[database_flag(url)])).await;
        let flags = [database_flag(url), accounts_flag(accounts.internal_port)];
        let slots = Service::start(scratch, command("slots", &flags)).await;
        let mut options = Options::split(&[accounts.url()], &[slots.url()]).unwrap();
        options.patience = Duration::ZERO;
        let players = try_join_all((0..PLAYERS).map(|_| Client::guest(options.clone(), "")));
        Self {
            players: players.await.unwrap(),
            accounts,
            slots,
        }
    }

    /// Everyone spins, and reads their balance.
    async fn play(&self) -> Result<(), Status> {
        let turns = self.players.iter().map(async |player| {
            let request = SpinRequest {
                machine_id: "classic".into(),
                ..SpinRequest::default()
            };
            player.spin(request).await?;
            player.balance().await
        });
        try_join_all(turns).await.map(drop)
    }

    /// Waits until spins, balances and the leaderboard all work.
    async fn recovers(&self, when: &str) {
        let started = Instant::now();
        until(&format!("play goes on {when}"), async || {
            let mut boards = LeaderboardServiceClient::new(self.accounts.channel());
            let standings = boards.list_standings(ListStandingsRequest::default());
            tokio::try_join!(self.play(), standings).is_ok()
        })
        .await;
        println!("play went on {:.1?} {when}", started.elapsed());
    }

    fn services(&mut self) -> [&mut Service; 2] {
        [&mut self.accounts, &mut self.slots]
    }
}

fn audit(url: &str, redis: &Redis) -> Command {
    let mut audit = binary("croupier");
    audit
        .args(["audit", &database_flag(url)])
        .args(redis.flags());
    audit
}
