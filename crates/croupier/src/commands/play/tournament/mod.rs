//! `croupier play --tournament`: from the buy-in, through each table, to the result.

mod entering;
mod news;

use anyhow::Context;
use console::style;
use croupier_api::tables::v1::watch_tables_response::Kind as Message;
use croupier_api::tables::v1::{SitOutRequest, Table};
use croupier_api::tournaments::v1::*;
use croupier_client::Client;
use croupier_client::tournaments::{Follower, Update};

pub use self::entering::{Args, enter, is_invited};
use super::input::{self, Wish};
use super::refused;
use super::screen::print;
use super::sitting::{Driver, Sitting, accepted, interruptions};
use crate::tournament::words::ordinal;

const HELP: &str =
    "f folds, c checks or calls, r 60 bets or raises to 60 (r alone is the least), a goes all-in.
Also: say TEXT, back (after sitting out), rebuy (to enter again, where that is allowed), q to give up.";

struct Entrant<'a> {
    client: &'a Client,
    tournament_id: String,
    follower: Follower,
    sitting: Sitting<'a>,
    /// The tournament as the player was last told of it.
    told: TournamentView,
    /// Whether the player has been told of a table, and whether of the latest.
    has_sat: bool,
    knows_table: bool,
}

/// Plays the tournament that the player has entered, and gives the number of hands.
pub async fn play(client: &Client, tournament_id: &str, driver: Driver) -> anyhow::Result<u32> {
    let mut entrant = Entrant {
        client,
        tournament_id: tournament_id.to_owned(),
        follower: client.tournaments().follow(tournament_id, ""),
        sitting: Sitting::new(client, driver, None),
        told: TournamentView::default(),
        has_sat: false,
        knows_table: false,
    };
    let mut typed = (driver != Driver::Itself).then(input::lines);
    if driver == Driver::Person {
        print(style(HELP).dim())?;
    }
    let mut interrupted = interruptions("Ctrl-C again stops at once.");
    while !entrant.has_result() {
        entrant.sitting.respond().await?;
        let listens = typed.is_some() && (driver == Driver::Person || entrant.is_asked());
        let wish = tokio::select! {
            update = entrant.follower.next() => {
                entrant.take_in(update.map_err(refused).context("the server is gone")?).await?;
                continue;
            }
            line = async { typed.as_mut()?.recv().await }, if listens => {
                line.as_deref().map_or(Wish::Quit, Wish::parse)
            }
            Some(()) = interrupted.recv() => Wish::Quit,
        };
        match wish {
            Wish::Quit => {
                entrant.give_up().await?;
                return Ok(entrant.sitting.hands());
            }
            Wish::Help => print(HELP)?,
            Wish::Rebuy => entrant.enter_again().await?,
            _ if entrant.follower.seat().is_none() => print("  You are not at a table.")?,
            wish => entrant.sitting.fulfil(wish).await?,
        }
    }
    print(style(news::result(entrant.follower.view())).bold())?;
    Ok(entrant.sitting.hands())
}

impl Entrant<'_> {
    fn entry(&self) -> Option<&Entry> {
        self.follower.view().my_entry.as_ref()
    }

    /// Whether the player has a turn, or the choice of entering again.
    fn is_asked(&self) -> bool {
        self.sitting.turn().is_some() || news::may_enter_again(self.follower.view())
    }

    /// Whether the last hand has been seen to its end, and the wallet has had what is due.
    fn has_result(&self) -> bool {
        self.follower.seat().is_none() && self.entry().is_some_and(|entry| entry.settled)
    }

    async fn take_in(&mut self, update: Update) -> anyhow::Result<()> {
        match update {
            Update::Tournament(message) => {
                let view = self.follower.view();
                for line in news::changes(&self.told, view, message.server_time) {
                    print(style(line).cyan())?;
                }
                self.told = view.clone();
            }
            Update::Seated(_) | Update::Unseated => {
                self.sitting.stand_up();
                self.knows_table = false;
            }
            Update::Table(message) if matches!(message.kind, Some(Message::Gone(_))) => {
                self.sitting.stand_up();
            }
            Update::Table(message) => {
                let table = self.follower.table();
                if let Some((table, seat)) = table.zip(self.follower.seat())
                    && !std::mem::replace(&mut self.knows_table, true)
                {
                    let is_move = std::mem::replace(&mut self.has_sat, true);
                    print(style(news::arrival(table, seat, is_move)).cyan())?;
                }
                let hands = self.sitting.hands();
                self.sitting.take_in(*message).await?;
                if self.sitting.hands() > hands
                    && let Some(line) = news::standing(self.follower.view())
                {
                    print(style(line).dim())?;
                }
            }
        }
        Ok(())
    }

    async fn enter_again(&mut self) -> anyhow::Result<()> {
        let request = RegisterRequest {
            tournament_id: self.tournament_id.clone(),
            ..RegisterRequest::default()
        };
        if accepted(self.client.tournaments().register(request).await)? {
            self.has_sat = false;
            print("  You enter again.")?;
        }
        Ok(())
    }

    /// Takes the buy-in back if play has not started. Otherwise the seat stays, and is sat out.
    async fn give_up(&mut self) -> anyhow::Result<()> {
        let (tournaments, tournament_id) = (self.client.tournaments(), self.tournament_id.clone());
        let request = UnregisterRequest {
            tournament_id: tournament_id.clone(),
            ..UnregisterRequest::default()
        };
        if tournaments.unregister(request).await.is_ok() {
            return Ok(print("You withdraw, and are paid back.")?);
        }
        // Sitting out counts from the next hand, and the others would wait for this turn.
        if self.sitting.turn().is_some() {
            self.sitting.fulfil(Wish::Fold).await?;
        }
        if let Some(Table { table_id, .. }) = self.follower.table() {
            let request = SitOutRequest {
                table_id: table_id.clone(),
                ..SitOutRequest::default()
            };
            accepted(self.client.sit_out(request).await)?;
        }
        Ok(print(match self.entry() {
            Some(entry) if entry.state() == EntryState::Playing => format!(
                "You give up in {} place. Your stack pays the blinds until it is gone, and any prize goes to your wallet.",
                ordinal(entry.rank)
            ),
            _ => "You leave. Any prize goes to your wallet.".to_owned(),
        })?)
    }
}
