//! A studio's reader of the event feed, and the check of what it heard against the ledger.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::Duration;

use croupier_api::accounts::v1::EntryKind;
use croupier_api::error::reason;
use croupier_api::events::v1::event::Detail;
use croupier_api::events::v1::event_service_client::EventServiceClient;
use croupier_api::events::v1::{Event, WatchEventsRequest};
use croupier_client::Authorized;
use parking_lot::Mutex;
use tokio_util::task::AbortOnDropHandle;
use tonic::{Code, Status};

use crate::{Deployment, psql, until};

/// After this many it moves on, so that each replica resumes from the others' cursors.
const MESSAGES_OF_A_STREAM: usize = 20;
const LAST_GRANT: &str = "the-last-grant";

/// Each player's rounds and grants, in order.
type Histories = BTreeMap<String, Vec<String>>;

/// Reads from the oldest event on, and resumes by cursor at the next replica whenever a stream ends.
pub struct FeedReader {
    replicas: Vec<Authorized>,
    heard: Arc<Mutex<Heard>>,
    task: AbortOnDropHandle<()>,
}

#[derive(Default)]
struct Heard {
    /// Without repeats.
    events: Vec<Event>,
    places: HashMap<String, usize>,
    cursor: String,
    failures: usize,
}

impl FeedReader {
    pub fn start(deployment: &Deployment<'_>) -> Self {
        let made = deployment.admin(&["keys", "create", "reader", "--scopes", "events"]);
        let key = made["secret"].as_str().unwrap();
        Self::of(
            deployment
                .accounts
                .iter()
                .map(|it| it.internal(key))
                .collect(),
        )
    }

    fn of(replicas: Vec<Authorized>) -> Self {
        let heard = Arc::default();
        let task = tokio::spawn(follow(replicas.clone(), Arc::clone(&heard)));
        Self {
            replicas,
            heard,
            task: AbortOnDropHandle::new(task),
        }
    }

    /// Waits for an event that `is_wanted`, and gives all that have been heard.
    pub async fn hears(&self, what: &str, is_wanted: impl Fn(&Event) -> bool) -> Vec<Event> {
        until(&format!("the feed tells of {what}"), async || {
            assert!(!self.task.is_finished(), "the reader has failed");
            self.heard.lock().events.iter().any(&is_wanted)
        })
        .await;
        self.heard.lock().events.clone()
    }

    /// Call it once play has stopped. This reader, and one that starts now, must have heard of just
    /// the rounds and grants that SQL has, in the order of each player's statement. The scenario
    /// must have stopped the first replica of accounts at some point.
    pub async fn check_against_ledger(self, deployment: &Deployment<'_>) {
        let url = deployment.postgres.url();
        let anyone = psql(&url, "SELECT lpad(to_hex(min(id)), 16, '0') FROM players").unwrap();
        let grant = ["grant", &anyone, "1", "--reason", "the end"];
        deployment.admin(&[&grant[..], &["--request-id", LAST_GRANT]].concat());
        let is_last = |event: &Event| match &event.detail {
            Some(Detail::ChipsGranted(grant)) => grant.request_id == LAST_GRANT,
            _ => false,
        };

        let committed = committed(&url);
        for reader in [&self, &Self::of(self.replicas.clone())] {
            let told = told(&reader.hears("the last grant", is_last).await);
            for player in committed.keys().chain(told.keys()) {
                assert_eq!(told.get(player), committed.get(player), "{player}");
            }
        }
        let Heard {
            events, failures, ..
        } = &*self.heard.lock();
        println!("{} events, through {failures} failures", events.len());
        assert!(*failures > 0 && events.len() > 2 * committed.len());
    }
}

async fn follow(replicas: Vec<Authorized>, heard: Arc<Mutex<Heard>>) {
    for next in replicas.iter().cycle() {
        // It keeps to the first replica until that has failed, so that a scenario's kill hits it.
        let has_failed = heard.lock().failures > 0;
        let replica = if has_failed { next } else { &replicas[0] };
        let Err(status) = read_stream(replica.clone(), &heard).await else {
            continue;
        };
        let is_temporary = match status.code() {
            Code::Unavailable | Code::DeadlineExceeded => true,
            Code::Unknown | Code::Cancelled | Code::Internal => reason(&status).is_none(),
            _ => false,
        };
        assert!(is_temporary, "{status}");
        heard.lock().failures += 1;
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
}

async fn read_stream(replica: Authorized, heard: &Mutex<Heard>) -> Result<(), Status> {
    let request = WatchEventsRequest {
        cursor: heard.lock().cursor.clone(),
        ..Default::default()
    };
    let opened = EventServiceClient::new(replica).watch_events(request).await;
    let mut stream = opened?.into_inner();
    for _ in 0..MESSAGES_OF_A_STREAM {
        let message = stream.message().await?;
        let message = message.ok_or_else(|| Status::unavailable("the stream ended"))?;
        let Heard {
            events,
            places,
            cursor,
            ..
        } = &mut *heard.lock();
        for event in message.events {
            let place = *places.entry(event.event_id.clone()).or_insert(events.len());
            match events.get(place) {
                Some(first) => assert_eq!(*first, event, "one id is used for two events"),
                None => events.push(event),
            }
        }
        *cursor = message.cursor;
    }
    Ok(())
}

fn told(events: &[Event]) -> Histories {
    let mut histories = Histories::new();
    let mut add = |player: &str, line| histories.entry(player.into()).or_default().push(line);
    for event in events {
        match &event.detail {
            Some(Detail::RoundSettled(round)) => {
                assert!(!round.results.is_empty(), "{round:?}");
                let (game, id, house) = (&round.game, &round.round_id, round.house);
                for result in &round.results {
                    add(
                        &result.player_id,
                        format!("{game} {id} {} {house}", result.net),
                    );
                }
            }
            Some(Detail::ChipsGranted(grant)) => {
                add(
                    &event.player_id,
                    format!("grant {} {}", grant.kind, grant.amount),
                );
            }
            _ => {}
        }
    }
    histories
}

fn committed(url: &str) -> Histories {
    let (buy_in, cash_out) = (EntryKind::BuyIn as i32, EntryKind::CashOut as i32);
    let sql = format!(
        "SELECT lpad(to_hex(player_id), 16, '0'), CASE game
             WHEN '' THEN concat_ws(' ', 'grant', kind, wallet_change)
             ELSE concat_ws(' ', game, reference, wallet_change + stake_change, house) END
         FROM entries JOIN transfers ON transfers.id = transfer_id
         WHERE kind NOT IN ({buy_in}, {cash_out}) ORDER BY number"
    );
    let mut histories = Histories::new();
    for row in psql(url, &sql).unwrap().lines() {
        let (player, line) = row.split_once('|').unwrap();
        histories
            .entry(player.into())
            .or_default()
            .push(line.into());
    }
    histories
}
