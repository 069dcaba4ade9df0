//! One tournament's people, who follow it through the Rust client, and what they are owed at its end.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Instant;

use croupier_api::error::reason;
use croupier_api::tables::v1::{ActRequest, ActionKind, SeatStatus, SitInRequest, Table};
use croupier_api::tournaments::v1::tournament_admin_service_client::TournamentAdminServiceClient;
use croupier_api::tournaments::v1::*;
use croupier_client::{Authorized, Client};
use croupier_rig::{Deployment, PATIENCE, Replica, psql, until};
use futures::future::join_all;
use parking_lot::Mutex;
use tokio::task::JoinSet;

const GRANT: i64 = 10_000;
/// What an honest player can be told, as the table moves on before they hear of it.
const RACES: [&str; 3] = ["TURN_PASSED", "NOT_SEATED", "TABLE_NOT_FOUND"];

#[derive(Default)]
struct Shared {
    /// People go all-in at this table, or at all of them. Otherwise they check or fold.
    gamble_at: Option<String>,
    gamble_everywhere: bool,
    /// By table, the hands that anyone has seen.
    hands: BTreeMap<String, BTreeSet<String>>,
    restored: BTreeSet<String>,
}

pub struct Field {
    pub id: String,
    settings: Settings,
    operator: TournamentAdminServiceClient<Authorized>,
    shared: Arc<Mutex<Shared>>,
    /// Each ends with the result that their stream gave them.
    people: Mutex<JoinSet<(Client, Entry)>>,
    finished: Mutex<Vec<(Client, Entry)>>,
}

/// Notes what the table shows, and gives whether to gamble there.
fn observe(shared: &Mutex<Shared>, table: &Table) -> bool {
    let (shared, id) = (&mut *shared.lock(), &table.table_id);
    let hand = table.hand.as_ref().map(|hand| hand.hand_id.clone());
    shared.hands.entry(id.clone()).or_default().extend(hand);
    shared
        .restored
        .extend(table.restore_time.map(|_| id.clone()));
    shared.gamble_everywhere || shared.gamble_at.as_ref() == Some(id)
}

async fn play(client: Client, tournament: String, shared: Arc<Mutex<Shared>>) -> (Client, Entry) {
    let (mut follower, mut answered) = (client.tournaments().follow(&tournament, ""), None);
    loop {
        follower.next().await.unwrap();
        if let Some(entry) = follower.view().my_entry.clone().filter(|it| it.settled) {
            return (client, entry);
        }
        let (Some(table), Some(seat)) = (follower.table(), follower.seat()) else {
            continue;
        };
        let (gambles, table_id) = (observe(&shared, table), table.table_id.clone());
        let turn =
            (table.hand.as_ref()).and_then(|it| Some((it.hand_id.clone(), it.turn.clone()?)));
        let outcome =
            match turn.filter(|it| it.1.seat == seat.seat && Some(it) != answered.as_ref()) {
                Some(own) => {
                    let turn = &answered.insert(own).1;
                    let liked = [
                        ActionKind::AllIn,
                        ActionKind::Call,
                        ActionKind::Check,
                        ActionKind::Fold,
                    ];
                    let mut liked = liked
                        .into_iter()
                        .skip(if gambles { 0 } else { 2 })
                        .map(i32::from);
                    let request = ActRequest {
                        table_id,
                        turn_id: turn.turn_id,
                        kind: liked.find(|it| turn.legal_actions.contains(it)).unwrap(),
                        ..Default::default()
                    };
                    client.act(request).await.map(drop)
                }
                None if seat.status() == SeatStatus::TimedOut => {
                    let request = SitInRequest {
                        table_id,
                        ..Default::default()
                    };
                    client.sit_in(request).await.map(drop)
                }
                None => Ok(()),
            };
        if let Err(status) = outcome {
            assert!(
                RACES.contains(&&*reason(&status).unwrap_or_default()),
                "{status}"
            );
        }
    }
}

impl Field {
    /// Starts a tournament with this many people, and bots in the other places.
    pub async fn gather(
        deployment: &Deployment<'_>,
        replicas: &[Replica],
        settings: Settings,
        people: usize,
    ) -> Self {
        let mut operator = TournamentAdminServiceClient::new(replicas[0].internal_with_secret());
        let request = ScheduleTournamentRequest {
            settings: Some(settings.clone()),
            ..Default::default()
        };
        let made = operator.schedule_tournament(request).await.unwrap();
        let id = made
            .into_inner()
            .view
            .unwrap()
            .tournament
            .unwrap()
            .tournament_id;
        // Otherwise the bots would come right after the first person.
        let request = PauseTournamentRequest {
            tournament_id: id.clone(),
            ..Default::default()
        };
        operator.pause_tournament(request).await.unwrap();
        let enter = async |number| {
            let mut options = deployment.options(replicas, number);
            options.patience = PATIENCE;
            let client = Client::guest(options, "").await.unwrap();
            let request = RegisterRequest {
                tournament_id: id.clone(),
                ..Default::default()
            };
            client.tournaments().register(request).await.unwrap();
            client
        };
        let (clients, shared) = (join_all((0..people).map(enter)).await, Arc::default());
        let playing = clients
            .into_iter()
            .map(|it| play(it, id.clone(), Arc::clone(&shared)));
        let people = Mutex::new(playing.collect());
        let request = ResumeTournamentRequest {
            tournament_id: id.clone(),
            ..Default::default()
        };
        operator.resume_tournament(request).await.unwrap();
        Self {
            id,
            settings,
            operator,
            shared,
            people,
            finished: Mutex::default(),
        }
    }

    pub fn gamble_at(&self, table: Option<&String>) {
        self.shared.lock().gamble_at = table.cloned();
    }

    pub fn gamble_everywhere(&self) {
        self.shared.lock().gamble_everywhere = true;
    }

    pub fn hands_dealt(&self) -> BTreeSet<String> {
        self.shared
            .lock()
            .hands
            .values()
            .flatten()
            .cloned()
            .collect()
    }

    /// The tables that have told their players of a failure.
    pub fn restored_tables(&self) -> BTreeSet<String> {
        self.shared.lock().restored.clone()
    }

    pub async fn inspect(&self) -> InspectTournamentResponse {
        let mut found = None;
        until("the tournament can be read", async || {
            let request = InspectTournamentRequest {
                tournament_id: self.id.clone(),
                ..Default::default()
            };
            found = self.operator.clone().inspect_tournament(request).await.ok();
            found.is_some()
        })
        .await;
        // A person's failed check shows here.
        while let Some(ended) = self.people.lock().try_join_next() {
            self.finished.lock().push(ended.unwrap());
        }
        found.unwrap().into_inner()
    }

    /// Those that are open.
    pub async fn tables(&self) -> BTreeSet<String> {
        let tables = self
            .inspect()
            .await
            .entries
            .into_iter()
            .map(|it| it.table_id);
        tables.filter(|id| !id.is_empty()).collect()
    }

    /// Waits until every table has played a whole hand.
    pub async fn plays_on(&self, when: &str) {
        let (before, started) = (self.shared.lock().hands.clone(), Instant::now());
        until(&format!("every table has played {when}"), async || {
            let (tables, shared) = (self.tables().await, self.shared.lock());
            let count =
                |hands: &BTreeMap<_, BTreeSet<_>>, id| hands.get(id).map_or(0, BTreeSet::len);
            !tables.is_empty()
                && tables
                    .iter()
                    .all(|id| count(&shared.hands, id) >= count(&before, id) + 2)
        })
        .await;
        println!("every table had played in {:.1?} {when}", started.elapsed());
    }

    /// Waits for the winner, and checks the results. Gives the hands that were seen and did not
    /// count, of which a table may have one for each of Redis's `losses`.
    pub async fn finish(self, database: &str, losses: usize) -> BTreeSet<String> {
        until("it has ended, and everyone is paid", async || {
            let report = self.inspect().await.report.unwrap();
            let stage = report.view.unwrap().progress.unwrap().stage();
            stage != Stage::Running && report.pending_payments == 0 && self.people.lock().is_empty()
        })
        .await;
        let found = self.inspect().await;
        let progress = found.report.unwrap().view.unwrap().progress.unwrap();
        let (rules, standings) = (&self.settings, found.entries);
        assert_eq!(progress.stage(), Stage::Finished);
        assert_eq!(standings.len(), rules.max_entries as usize);
        for entry in &standings {
            let ahead = standings.iter().filter(|it| it.place < entry.place).count();
            assert_eq!(entry.place as usize, ahead + 1, "{standings:?}");
        }
        let pool = (rules.buy_in * i64::from(rules.max_entries)).max(rules.guarantee);
        assert_eq!(standings.iter().map(|it| it.prize).sum::<i64>(), pool);
        for (client, entry) in self.finished.into_inner() {
            assert!(standings.contains(&entry), "{entry:?}");
            let wallet = client.balance().await.unwrap().wallet;
            assert_eq!(wallet, GRANT - rules.buy_in - rules.fee + entry.prize);
        }

        let sql = format!("SELECT id FROM hands WHERE table_id LIKE '{}-t%'", self.id);
        let archived: BTreeSet<_> = psql(database, &sql)
            .unwrap()
            .lines()
            .map(String::from)
            .collect();
        assert_eq!(archived.len() as i64, progress.hands_played);
        let mut void = BTreeSet::new();
        for (table, seen) in &self.shared.lock().hands {
            let own = seen - &archived;
            assert!(own.len() <= losses, "{own:?} are void at {table}");
            void.extend(own);
        }
        println!(
            "{} hands counted, and {} are void",
            archived.len(),
            void.len()
        );
        void
    }
}
