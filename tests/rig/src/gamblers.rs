//! People who play blackjack and roulette through the Rust client, and check what they are sent.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use croupier_api::blackjack::v1::{ActRequest, Phase, PlaceBetRequest};
use croupier_api::error::reason;
use croupier_api::house::v1::table::Round;
use croupier_api::house::v1::{JoinTableRequest, LeaveTableRequest, Table, TopUpRequest};
use croupier_api::roulette::v1::{Bet, PlaceBetsRequest};
use croupier_client::Client;
use croupier_client::house::{House, HouseWatcher, verify_round};
use parking_lot::Mutex;
use rand::{random, random_range};
use tokio::task::JoinSet;
use tokio::time::{Instant, timeout_at};
use tonic::Status;

use crate::{Deployment, Replica, until};

const TABLES: [&str; 2] = ["blackjack-a", "roulette-a"];
const PEOPLE: usize = 4;
const BET: i64 = 10;
/// What an honest player can be told, as the table moves on before they hear of it.
const RACES: [&str; 7] = [
    "BETTING_CLOSED",
    "TURN_PASSED",
    "NOT_SEATED",
    "ALREADY_SEATED",
    "LEAVING",
    "STACK_TOO_SMALL",
    "TABLE_NOT_FOUND",
];

/// Two people at a table of each game, on different replicas.
pub struct Gamblers {
    shared: Arc<Mutex<Shared>>,
    players: JoinSet<()>,
}

#[derive(Default)]
struct Shared {
    /// By player: the rounds that they have bet on, and verified.
    rounds: [usize; PEOPLE],
    /// By player: whether their table has voided rounds.
    saw_recovery: [bool; PEOPLE],
    is_closing: bool,
}

struct Gambler {
    number: usize,
    id: String,
    house: House,
    watcher: HouseWatcher,
    shared: Arc<Mutex<Shared>>,
    /// The commitment of the round that they have bet on, and their entropy.
    bet: Option<(Vec<u8>, Vec<u8>)>,
    /// The commitments whose seeds they have been shown.
    revealed: HashSet<Vec<u8>>,
}

impl Gamblers {
    /// The tables file that they need.
    pub const TABLES_FILE: &str = "blackjack.a = { decks = 1, round_pause = '100ms' }
                                   roulette.a = { round_pause = '100ms' }";

    pub async fn gather(deployment: &Deployment<'_>, replicas: &[Replica]) -> Self {
        let (shared, mut players) = (Arc::default(), JoinSet::new());
        for number in 0..PEOPLE {
            let options = deployment.options(replicas, number / TABLES.len());
            let guest = Client::guest(options, "").await.unwrap();
            let gambler = Gambler {
                number,
                id: guest.player().player_id.clone(),
                house: guest.house(),
                watcher: guest.house().watch_table(TABLES[number % TABLES.len()]),
                shared: Arc::clone(&shared),
                bet: None,
                revealed: HashSet::new(),
            };
            players.spawn(gambler.play());
        }
        let mut gamblers = Self { shared, players };
        gamblers.play_on("at the start").await;
        gamblers
    }

    /// Waits until each of them has played and verified two more rounds.
    pub async fn play_on(&mut self, when: &str) {
        let before = self.shared.lock().rounds;
        until(&format!("the house's games go on {when}"), async || {
            let ended = self.players.try_join_next();
            assert!(ended.is_none(), "{ended:?}");
            let now = self.shared.lock().rounds;
            (0..PEOPLE).all(|number| now[number] >= before[number] + 2)
        })
        .await;
    }

    /// For each of them, whether their table has voided rounds.
    pub fn saw_recovery(&self) -> [bool; PEOPLE] {
        self.shared.lock().saw_recovery
    }

    pub async fn disperse(mut self) {
        self.shared.lock().is_closing = true;
        until("the gamblers have left", async || {
            std::iter::from_fn(|| self.players.try_join_next()).for_each(Result::unwrap);
            self.players.is_empty()
        })
        .await;
    }
}

impl Gambler {
    async fn play(mut self) {
        loop {
            let pause = Instant::now() + Duration::from_millis(random_range(100..300));
            while let Ok(message) = timeout_at(pause, self.watcher.next()).await {
                message.unwrap();
                self.check();
            }
            let Some(table) = self.watcher.table().cloned() else {
                continue;
            };
            let is_closing = self.shared.lock().is_closing;
            let outcome = match is_closing {
                true => self.leave(table).await,
                false => self.take_a_step(table).await,
            };
            if let Err(status) = outcome {
                let reason = reason(&status).unwrap_or_default();
                assert!(RACES.contains(&&*reason), "{status}");
                if is_closing && reason == "NOT_SEATED" {
                    return;
                }
            }
        }
    }

    fn check(&mut self) {
        let Some(table) = self.watcher.table() else {
            return;
        };
        self.shared.lock().saw_recovery[self.number] |= table.restore_time.is_some();
        let (commitment, is_over) = match &table.round {
            Some(Round::Blackjack(round)) => (&round.commitment, round.proof.is_some()),
            Some(Round::Roulette(round)) => (&round.commitment, round.proof.is_some()),
            None => return,
        };
        if !is_over {
            let is_known = self.revealed.contains(commitment);
            return assert!(!is_known, "a round was reopened after its seed was shown");
        }
        self.revealed.insert(commitment.clone());
        if let Some((commitment, entropy)) = self.bet.take_if(|(own, _)| own == commitment) {
            verify_round(table, &commitment, &entropy).unwrap();
            self.shared.lock().rounds[self.number] += 1;
        }
    }

    async fn leave(&self, table: Table) -> Result<(), Status> {
        let request = LeaveTableRequest {
            table_id: table.table_id,
            ..Default::default()
        };
        self.house.leave_table(request).await.map(drop)
    }

    async fn take_a_step(&mut self, table: Table) -> Result<(), Status> {
        let (house, table_id) = (&self.house, table.table_id);
        let Some(seat) = table.seats.iter().find(|seat| seat.player_id == self.id) else {
            let request = JoinTableRequest {
                table_id,
                ..Default::default()
            };
            return house.join_table(request).await.map(drop);
        };
        let entropy = random::<[u8; 32]>().to_vec();
        let is_new = |commitment: &[u8]| self.bet.as_ref().is_none_or(|(own, _)| own != commitment);
        match table.round {
            Some(Round::Blackjack(round)) if round.phase() != Phase::Betting => {
                if let Some(turn) = round.turn.filter(|turn| turn.seat == seat.seat) {
                    let request = ActRequest {
                        table_id,
                        round_id: round.round_id,
                        turn_id: turn.turn_id,
                        action: turn.legal_actions[random_range(0..turn.legal_actions.len())],
                        ..Default::default()
                    };
                    house.act(request).await?;
                }
            }
            _ if seat.stack + seat.pending_chips < BET => {
                let request = TopUpRequest {
                    table_id,
                    amount: 10 * BET,
                    ..Default::default()
                };
                house.top_up(request).await?;
            }
            Some(Round::Blackjack(round)) if is_new(&round.commitment) => {
                let request = PlaceBetRequest {
                    table_id,
                    round_id: round.round_id,
                    amount: BET,
                    entropy: entropy.clone(),
                    ..Default::default()
                };
                house.place_bet(request).await?;
                self.bet = Some((round.commitment, entropy));
            }
            Some(Round::Roulette(round)) if round.result.is_none() && is_new(&round.commitment) => {
                let bet = Bet {
                    spot_id: "red".into(),
                    amount: BET,
                    net: 0,
                };
                let request = PlaceBetsRequest {
                    table_id,
                    round_id: round.round_id,
                    bets: vec![bet],
                    entropy: entropy.clone(),
                    finish: true,
                    ..Default::default()
                };
                house.place_bets(request).await?;
                self.bet = Some((round.commitment, entropy));
            }
            _ => {}
        }
        Ok(())
    }
}
