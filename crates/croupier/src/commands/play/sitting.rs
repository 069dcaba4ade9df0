//! What a player sees and does at a table, for cash or in a tournament.

use std::collections::HashMap;

use anyhow::{Context, bail};
use console::style;
use croupier_api::tables::v1::watch_tables_response::Kind as Message;
use croupier_api::tables::v1::*;
use croupier_client::{Client, apply_event, verify_hand};
use croupier_server::termination;
use tokio::sync::mpsc;
use tonic::Status;

use super::input::{HELP, Wish};
use super::narrate::narrate;
use super::refused;
use super::screen::{self, print};
use crate::terminal::{grouped, plain};
use crate::tournament::autopilot;

/// Who decides.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Driver {
    Person,
    /// Standard input, read a line for each turn.
    Script,
    Itself,
}

pub struct Sitting<'a> {
    client: &'a Client,
    driver: Driver,
    table: Table,
    seat: i32,
    /// Our entropy, by the commitment that it was sent for.
    entropy: HashMap<Vec<u8>, [u8; 16]>,
    /// The last turn drawn, and the last answered.
    shown: i32,
    answered: i32,
    status: SeatStatus,
    hands: u32,
    max_hands: Option<u32>,
    leaving: bool,
}

/// Reports a refusal, which is no reason to stop playing. Gives whether the call was accepted.
pub fn accepted<T>(outcome: Result<T, Status>) -> anyhow::Result<bool> {
    match outcome {
        Ok(_) => Ok(true),
        Err(status) if croupier_api::error::reason(&status).is_none() => {
            Err(refused(status).context("the server is gone"))
        }
        Err(status) => {
            Ok(print(style(format!("  {}", plain(status.message()))).red()).map(|()| false)?)
        }
    }
}

/// Tells of the first Ctrl-C. The second ends the process, even while a call is being retried.
pub fn interruptions(advice: &'static str) -> mpsc::Receiver<()> {
    let ((sender, receiver), first) = (mpsc::channel(1), termination());
    tokio::spawn(async move {
        first.await;
        let second = termination();
        let _ = print(format!("\nLeaving. {advice}"));
        let _ = sender.send(()).await;
        second.await;
        std::process::exit(130)
    });
    receiver
}

impl<'a> Sitting<'a> {
    /// It has no table until [`Self::sit_at`], or a snapshot.
    pub fn new(client: &'a Client, driver: Driver, max_hands: Option<u32>) -> Self {
        Self {
            client,
            driver,
            table: Table::default(),
            seat: 0,
            entropy: HashMap::new(),
            shown: 0,
            answered: 0,
            status: SeatStatus::Unspecified,
            hands: 0,
            max_hands,
            leaving: false,
        }
    }

    pub fn sit_at(&mut self, table: Table) {
        self.table = table;
        self.find_seat();
    }

    /// Forgets all but the count of hands.
    pub fn stand_up(&mut self) {
        *self = Self {
            hands: self.hands,
            ..Self::new(self.client, self.driver, self.max_hands)
        };
    }

    /// How many hands the player has been dealt, and seen to their end.
    pub fn hands(&self) -> u32 {
        self.hands
    }

    /// A tournament can give the player another seat at the same table.
    fn find_seat(&mut self) {
        self.seat = self.own_seat().map_or(0, |seat| seat.seat);
    }

    fn is_in_tournament(&self) -> bool {
        (self.table.settings.as_ref()).is_some_and(|rules| rules.tournament.is_some())
    }

    fn id(&self) -> String {
        self.table.table_id.clone()
    }

    pub fn own_seat(&self) -> Option<&Seat> {
        self.table
            .seats
            .iter()
            .find(|seat| seat.player_id == self.client.player().player_id)
    }

    fn own_hand(&self) -> Option<&Hand> {
        let is_own = |player: &HandPlayer| player.player_id == self.client.player().player_id;
        self.table
            .hand
            .as_ref()
            .filter(|hand| hand.players.iter().any(is_own))
    }

    /// Our turn, while it waits for an answer.
    pub fn turn(&self) -> Option<&Turn> {
        self.own_hand()?
            .turn
            .as_ref()
            .filter(|turn| turn.seat == self.seat && turn.turn_id != self.answered)
    }

    pub async fn take_in(&mut self, message: WatchTablesResponse) -> anyhow::Result<()> {
        match message.kind {
            Some(Message::Snapshot(table)) => self.sit_at(table),
            Some(Message::Gone(_)) => bail!("the table is gone; its chips go back to your wallet"),
            Some(Message::Events(batch)) => {
                for event in batch.events {
                    if let Some(line) = event
                        .kind
                        .as_ref()
                        .and_then(|kind| narrate(kind, &self.table, self.seat))
                    {
                        print(line)?;
                    }
                    apply_event(&mut self.table, &self.client.player().player_id, &event);
                    self.find_seat();
                    if let (Some(event::Kind::HandEnded(_)), Some(hand)) =
                        (&event.kind, self.own_hand())
                    {
                        self.check_deal(hand).await?;
                        self.hands += 1;
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }

    async fn check_deal(&self, hand: &Hand) -> anyhow::Result<()> {
        if hand.scripted {
            return Ok(print(
                style("  Not verified: the sandbox scripted this hand").dim(),
            )?);
        }
        let Some(entropy) = self.entropy.get(&hand.commitment) else {
            return Ok(print(
                style("  Not verified: the cards were dealt before your entropy arrived").dim(),
            )?);
        };
        let request = GetHandRequest {
            hand_id: hand.hand_id.clone(),
            table_id: self.id(),
        };
        let record = match self.client.get_hand(request).await {
            Err(status) if status.code() == tonic::Code::NotFound && self.is_in_tournament() => {
                return Ok(print(
                    style("  Not verified: the hand has no record").dim(),
                )?);
            }
            answer => answer
                .map_err(refused)
                .context("cannot get the hand's proof")?,
        };
        let proof = record
            .hand
            .and_then(|record| record.proof)
            .unwrap_or_default();
        Ok(print(
            match verify_hand(hand, &proof, &hand.commitment, entropy) {
                Ok(()) => style("  ✓ Deal verified".to_owned()).dim(),
                Err(problem) => style(format!("  ✗ This deal cannot be trusted: {problem}"))
                    .red()
                    .bold(),
            },
        )?)
    }

    /// Does whatever the table's state calls for.
    pub async fn respond(&mut self) -> anyhow::Result<()> {
        if self.own_seat().is_none() {
            return Ok(());
        }
        let in_hand = self.own_hand().is_some_and(|hand| !hand.ended);
        if !self.leaving
            && self
                .max_hands
                .is_some_and(|max| self.hands + u32::from(in_hand) >= max)
        {
            self.leave(true).await?;
        }
        if !self.leaving && !self.entropy.contains_key(&self.table.next_commitment) {
            self.add_entropy().await;
        }

        let status = self.own_seat().map(Seat::status).unwrap_or_default();
        if std::mem::replace(&mut self.status, status) != status && !self.leaving {
            match (status, self.driver) {
                (SeatStatus::Busted, _) if self.is_in_tournament() => {}
                (SeatStatus::Busted, Driver::Person) => {
                    print("You are out of chips. Type rebuy, or q to leave.")?
                }
                (SeatStatus::TimedOut | SeatStatus::SittingOut, Driver::Person) => {
                    print("You are sitting out. Type back to be dealt in.")?
                }
                (SeatStatus::Busted, _) => self.fulfil(Wish::Rebuy).await?,
                (SeatStatus::TimedOut | SeatStatus::SittingOut, _) => {
                    self.fulfil(Wish::Back).await?
                }
                _ => {}
            }
        }

        if let Some((hand, turn)) = self
            .own_hand()
            .zip(self.turn())
            .filter(|(_, turn)| turn.turn_id != self.shown)
        {
            print(format!(
                "{}\n{}",
                screen::table(&self.table, hand, self.seat),
                screen::actions(turn)
            ))?;
            let wish = match self.is_in_tournament() {
                true => Wish::of(autopilot::choose(&self.table, hand, turn)),
                false => Wish::automatic(hand, turn),
            };
            self.shown = turn.turn_id;
            if self.driver == Driver::Itself {
                self.fulfil(wish).await?;
            }
        }
        Ok(())
    }

    async fn add_entropy(&mut self) {
        let (commitment, entropy) = (
            self.table.next_commitment.clone(),
            rand::random::<[u8; 16]>(),
        );
        let request = AddEntropyRequest {
            table_id: self.id(),
            commitment: commitment.clone(),
            entropy: entropy.into(),
            ..AddEntropyRequest::default()
        };
        if self.client.add_entropy(request).await.is_ok() {
            let current = self.table.hand.as_ref().map(|hand| &hand.commitment);
            self.entropy.retain(|earlier, _| Some(earlier) == current);
            self.entropy.insert(commitment, entropy);
        }
    }

    async fn leave(&mut self, after_hand: bool) -> anyhow::Result<()> {
        let request = LeaveTableRequest {
            table_id: self.id(),
            after_hand,
            ..LeaveTableRequest::default()
        };
        accepted(self.client.leave_table(request).await)?;
        self.leaving = true;
        Ok(())
    }

    pub async fn fulfil(&mut self, wish: Wish) -> anyhow::Result<()> {
        let (client, table_id) = (self.client, self.id());
        match wish {
            Wish::Help => print(HELP)?,
            Wish::Hint => {
                let outcome = client.get_hint(GetHintRequest { table_id }).await;
                if let Ok(hint) = &outcome {
                    print(screen::hint(hint))?;
                }
                accepted(outcome)?;
            }
            Wish::Quit => self.leave(false).await?,
            Wish::Back => drop(accepted(
                client
                    .sit_in(SitInRequest {
                        table_id,
                        ..SitInRequest::default()
                    })
                    .await,
            )?),
            Wish::Say(text) => {
                accepted(
                    client
                        .send_chat(SendChatRequest {
                            table_id,
                            text,
                            ..SendChatRequest::default()
                        })
                        .await,
                )?;
            }
            Wish::Rebuy => {
                let outcome = client
                    .top_up(TopUpRequest {
                        table_id,
                        ..TopUpRequest::default()
                    })
                    .await;
                if let Ok(bought) = &outcome {
                    print(format!("  You buy {} more", grouped(bought.amount)))?;
                }
                if !accepted(outcome)? && self.driver != Driver::Person {
                    self.leave(false).await?;
                }
            }
            action => match self
                .turn()
                .and_then(|turn| Some((turn.turn_id, action.action(turn)?)))
            {
                Some((turn_id, (kind, amount))) => {
                    let request = ActRequest {
                        table_id,
                        turn_id,
                        kind: kind.into(),
                        amount,
                        ..ActRequest::default()
                    };
                    if accepted(client.act(request).await)? {
                        self.answered = turn_id;
                    }
                }
                None => print("  It is not your turn.")?,
            },
        }
        Ok(())
    }
}
