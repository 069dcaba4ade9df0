//! One person, who checks everything that they are sent.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use croupier_api::error::reason;
use croupier_api::tables::v1::watch_tables_response::Kind;
use croupier_api::tables::v1::*;
use croupier_client::{Client, Watcher};
use parking_lot::Mutex;
use rand::{random_bool, random_range};
use tokio::time::{Instant, timeout_at};
use tonic::Status;

use super::{PEOPLE_PER_TABLE, Tally, table_id};

const GRANT: i64 = 10_000;
const BUY_IN: i64 = 300;
/// What an honest player can be told, as the table moves on before they hear of it.
const RACES: [&str; 7] = [
    "TURN_PASSED",
    "NOT_SEATED",
    "ALREADY_SEATED",
    "LEAVING",
    "STACK_FULL",
    "BUY_IN_INVALID",
    "NO_CHIPS",
];

pub struct Player {
    client: Client,
    number: usize,
    id: String,
    watcher: Watcher,
    cursor: String,
    last_news: Option<Instant>,
    tally: Arc<Mutex<Tally>>,
    closing: Arc<AtomicBool>,
    /// What the wallet should hold, going by replies and events.
    wallet: i64,
    /// Whether a seat has been bought, and not yet seen to be given up.
    is_seated: bool,
    /// Chat lines are numbered, so that a gap or a repeat shows. These are the last said and heard.
    said: u32,
    heard: HashMap<String, u32>,
}

impl Player {
    pub fn new(
        client: Client,
        number: usize,
        tally: Arc<Mutex<Tally>>,
        closing: Arc<AtomicBool>,
    ) -> Self {
        let id = table_id(number / PEOPLE_PER_TABLE);
        Self {
            watcher: client.watch_table(&id),
            client,
            number,
            id,
            cursor: String::new(),
            last_news: None,
            tally,
            closing,
            wallet: GRANT,
            is_seated: false,
            said: 0,
            heard: HashMap::new(),
        }
    }

    fn complain(&self, problem: String) {
        self.tally
            .lock()
            .problems
            .push(format!("{}: {problem}", self.id));
    }

    pub async fn play(mut self) -> Self {
        loop {
            let pause = Instant::now() + Duration::from_millis(random_range(200..600));
            while let Ok(message) = timeout_at(pause, self.watcher.next()).await {
                match message {
                    Ok(message) => self.take_in(message),
                    Err(status) => self.complain(format!("the stream failed: {status}")),
                }
            }
            let Some(table) = self.watcher.table(&self.id).cloned() else {
                continue;
            };
            let own = &self.client.player().player_id;
            let seat = table.seats.iter().find(|seat| seat.player_id == *own);
            if seat.is_none() && !self.is_seated && self.closing.load(Ordering::Relaxed) {
                return self;
            }
            if let Err(status) = self.take_a_step(&table, seat).await {
                let reason = reason(&status).unwrap_or_default();
                if reason == "TABLE_NOT_FOUND" {
                    self.tally.lock().missing += 1;
                } else if !RACES.contains(&&*reason) {
                    self.complain(format!("a call failed: {status}"));
                }
            }
        }
    }

    fn take_in(&mut self, message: WatchTablesResponse) {
        let is_first = self.cursor.is_empty();
        if !message.cursor.is_empty() {
            self.cursor = message.cursor;
        }
        if matches!(message.kind, Some(Kind::Events(_) | Kind::Snapshot(_)))
            && let Some(last) = self.last_news.replace(Instant::now())
        {
            let mut tally = self.tally.lock();
            let longest = tally.pauses.entry(self.number).or_default();
            *longest = last.elapsed().max(*longest);
        }
        match message.kind {
            Some(Kind::Events(batch)) => batch
                .events
                .into_iter()
                .filter_map(|event| event.kind)
                .for_each(|kind| self.hear(kind)),
            Some(Kind::Gone(_)) => self.tally.lock().missing += 1,
            Some(Kind::Snapshot(table)) if !is_first => {
                (self.heard, self.is_seated) = (HashMap::new(), false);
                let mut tally = self.tally.lock();
                tally.resyncs += 1;
                tally.recoveries += usize::from(table.restore_time.is_some());
            }
            _ => {}
        }
    }

    fn hear(&mut self, kind: event::Kind) {
        match kind {
            event::Kind::HandEnded(_) => {
                self.tally.lock().hands[self.number / PEOPLE_PER_TABLE] += 1
            }
            event::Kind::HandsVoided(_) => {
                (self.heard, self.is_seated) = (HashMap::new(), false);
                self.tally.lock().recoveries += 1;
            }
            event::Kind::SeatLeft(left) if left.player_id == self.client.player().player_id => {
                (self.wallet, self.is_seated) = (self.wallet + left.cashed_out, false);
            }
            event::Kind::ChatMessage(chat) => {
                let line: u32 = chat.text.parse().unwrap();
                if let Some(last) = self
                    .heard
                    .insert(chat.player_id, line)
                    .filter(|last| line != last + 1)
                {
                    self.complain(format!("chat line {line} came after line {last}"));
                }
            }
            _ => {}
        }
    }

    async fn take_a_step(&mut self, table: &Table, seat: Option<&Seat>) -> Result<(), Status> {
        let (client, table_id) = (&self.client, self.id.clone());
        let turn = table.hand.as_ref().and_then(|hand| hand.turn.as_ref());
        match (seat, turn) {
            (None, _) if self.is_seated => {}
            (None, _) => {
                client
                    .join_table(JoinTableRequest {
                        table_id,
                        buy_in: BUY_IN,
                        ..Default::default()
                    })
                    .await?;
                (self.wallet, self.is_seated) = (self.wallet - BUY_IN, true);
            }
            (Some(seat), _)
                if !seat.leaving && (self.closing.load(Ordering::Relaxed) || random_bool(0.02)) =>
            {
                client
                    .leave_table(LeaveTableRequest {
                        table_id,
                        ..Default::default()
                    })
                    .await?;
            }
            (Some(seat), Some(turn)) if turn.seat == seat.seat => {
                let kind = turn.legal_actions[random_range(0..turn.legal_actions.len())];
                let (turn_id, amount) = (turn.turn_id, turn.min_amount);
                client
                    .act(ActRequest {
                        table_id,
                        turn_id,
                        kind,
                        amount,
                        ..Default::default()
                    })
                    .await?;
                self.tally.lock().actions += 1;
            }
            (Some(seat), _) if seat.status() == SeatStatus::TimedOut => {
                client
                    .sit_in(SitInRequest {
                        table_id,
                        ..Default::default()
                    })
                    .await?;
            }
            (Some(seat), _) if seat.status() == SeatStatus::Busted || random_bool(0.02) => {
                let request = TopUpRequest {
                    table_id,
                    amount: BUY_IN,
                    ..Default::default()
                };
                self.wallet -= client.top_up(request).await?.amount;
            }
            _ if random_bool(0.1) => {
                let text = (self.said + 1).to_string();
                client
                    .send_chat(SendChatRequest {
                        table_id,
                        text,
                        ..Default::default()
                    })
                    .await?;
                self.said += 1;
            }
            _ if random_bool(0.1) => {
                let latest = client
                    .get_table(GetTableRequest {
                        table_id,
                        ..Default::default()
                    })
                    .await?;
                if latest.cursor == self.cursor {
                    self.tally.lock().comparisons += 1;
                    if latest.table.as_ref() != Some(table) {
                        self.complain(format!("events gave {table:?}, not {latest:?}"));
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }

    pub async fn check_wallet(&self) {
        assert_eq!(
            self.client.balance().await.unwrap().wallet,
            self.wallet,
            "at {}",
            self.id
        );
        let heard = self.heard.get(&self.client.player().player_id);
        assert_eq!(
            heard.copied().unwrap_or(0),
            self.said,
            "an acknowledged line was lost"
        );
    }
}
