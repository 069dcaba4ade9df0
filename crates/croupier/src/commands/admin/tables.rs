//! `croupier admin tables`.

use std::fmt::Write;

use clap::Subcommand;
use croupier_api::house::v1::Game as HouseGame;
use croupier_api::tables::v1::table_admin_service_client::TableAdminServiceClient;
use croupier_api::tables::v1::*;
use croupier_server::{InternalChannel, Reason};
use serde_json::{Value, json};
use tonic::Status;

use super::house::{self, House};
use super::pages::pages;
use super::report::{Report, word};
use crate::terminal::{grouped, plain};

pub type Client = TableAdminServiceClient<InternalChannel>;

const POKER: &str = "holdem";

#[derive(Clone, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,

    /// Only tables of holdem, blackjack or roulette
    #[arg(long, global = true, value_parser = game)]
    game: Option<Game>,
}

#[derive(Clone, Copy, PartialEq)]
enum Game {
    Poker,
    House(HouseGame),
}

fn game(text: &str) -> Result<Game, &'static str> {
    match &*text.trim().to_ascii_lowercase() {
        POKER | "hold'em" | "poker" => Ok(Game::Poker),
        other => (house::game(other).map(Game::House))
            .map_err(|_| "expected holdem, blackjack or roulette"),
    }
}

#[derive(Clone, Subcommand)]
enum Action {
    /// List every table, with the private ones
    List,
    /// Show a table's seats, books, and hand or round; never hidden cards
    Inspect {
        /// The table's id
        table: String,
    },
    /// Cash a player out, folding any poker hand; in a tournament, only sit them out
    RemovePlayer {
        /// The table's id
        table: String,
        /// The player's id, as `inspect` shows it
        player: String,
        /// Why, for the log
        #[arg(long)]
        reason: Option<String>,
    },
    /// Finish the hand or round, return every stake and remove the table
    Close {
        /// The table's id
        table: String,
        /// Why, for the log
        #[arg(long)]
        reason: Option<String>,
    },
}

impl Args {
    pub fn may_be_poker(&self) -> bool {
        !matches!(self.game, Some(Game::House(_)))
    }

    pub async fn perform(
        self,
        mut client: Client,
        house: &House,
        operator: String,
        request_id: String,
    ) -> Result<Vec<Report>, Status> {
        let game = self.game;
        let report = match self.action {
            Action::List => return list(game, client, house).await,
            Action::Inspect { table } => {
                let at_poker = async {
                    let request = InspectTableRequest {
                        table_id: table.clone(),
                    };
                    Ok((client.inspect_table(request).await?.into_inner(), None))
                };
                let at_house = house.inspect(table.clone());
                let (found, round) = at_table(game, &table, at_poker, at_house).await?;
                inspected(found, round)
            }
            Action::RemovePlayer {
                table,
                player,
                reason,
            } => {
                let request = RemovePlayerRequest {
                    table_id: table.clone(),
                    player_id: player.clone(),
                    reason: reason.unwrap_or_default(),
                    operator,
                    request_id,
                };
                let at_house = house.remove_player(request.clone());
                let at_poker = async { client.remove_player(request).await.map(drop) };
                at_table(game, &table, at_poker, at_house).await?;
                Report {
                    text: plain(&format!(
                        "{player} is being cashed out of {table}, or sat out if that is a tournament's"
                    )),
                    json: json!({ "table_id": table, "player_id": player }),
                }
            }
            Action::Close { table, reason } => {
                let request = CloseTableRequest {
                    table_id: table.clone(),
                    reason: reason.unwrap_or_default(),
                    operator,
                    request_id,
                };
                let at_house = house.close(request.clone());
                let at_poker = async { client.close_table(request).await.map(drop) };
                at_table(game, &table, at_poker, at_house).await?;
                Report {
                    text: plain(&format!("{table} closes once its hand or round is over")),
                    json: json!({ "table_id": table }),
                }
            }
        };
        Ok(vec![report])
    }
}

/// Makes the call for the table's game. With no `--game`, poker is asked first, as an operator may
/// give a poker table any id.
async fn at_table<T>(
    game: Option<Game>,
    table: &str,
    at_poker: impl Future<Output = Result<T, Status>>,
    at_house: impl Future<Output = Result<T, Status>>,
) -> Result<T, Status> {
    let prefix = table.trim().split('-').next().unwrap_or_default();
    let named = house::game(prefix).ok().map(Game::House);
    match game {
        Some(Game::Poker) => at_poker.await,
        Some(_) if game == named => at_house.await,
        Some(_) => Err(Status::not_found("that game has no such table")),
        None => match at_poker.await {
            Err(status)
                if named.is_some() && Reason::of(&status) == Some(Reason::TableNotFound) =>
            {
                at_house.await
            }
            outcome => outcome,
        },
    }
}

async fn list(
    game: Option<Game>,
    mut client: Client,
    house: &House,
) -> Result<Vec<Report>, Status> {
    let mut reports = Vec::new();
    if game.is_none_or(|game| game == Game::Poker) {
        let tables = pages(usize::MAX, async |page_size, page_token| {
            let request = ListAllTablesRequest {
                page_size,
                page_token,
            };
            let page = client.list_all_tables(request).await?.into_inner();
            Ok((page.tables, page.next_page_token))
        });
        reports.extend(tables.await?.into_iter().map(|it| listed(POKER, it)));
    }
    let house_games = match game {
        Some(Game::House(game)) => vec![game],
        None if house.is_there().await => house::GAMES.to_vec(),
        _ => Vec::new(),
    };
    for game in house_games {
        let (name, tables) = (house::name(game), house.tables(game).await?);
        reports.extend(tables.into_iter().map(|it| listed(&name, it)));
    }
    Ok(reports)
}

fn listed(game: &str, table: TableSummary) -> Report {
    let TableSummary {
        table_id,
        house,
        people,
        bots,
        ..
    } = table;
    let Settings {
        name,
        invite_only,
        tournament,
        ..
    } = table.settings.unwrap_or_default();
    let tournament_id = tournament.map(|it| it.tournament_id);
    let kind = match (house, invite_only) {
        _ if tournament_id.is_some() => "tournament",
        (true, _) => "house",
        (_, true) => "private",
        _ => "public",
    };
    Report {
        text: plain(&format!(
            "{table_id:24}  {game:9}  {kind:10}  people: {people}  bots: {bots}  {name}"
        )),
        json: json!({
            "table_id": table_id, "game": game, "name": name, "kind": kind, "people": people, "bots": bots,
            "tournament_id": tournament_id,
        }),
    }
}

fn inspected(found: InspectTableResponse, round: Option<Report>) -> Report {
    let InspectTableResponse {
        closing,
        recovering,
        outbox_length,
        epoch,
        ..
    } = found;
    let table = found.table.unwrap_or_default();
    let Settings {
        name, tournament, ..
    } = table.settings.unwrap_or_default();
    let state = match (recovering, closing, &table.maintenance) {
        (true, ..) => "recovering",
        (_, true, _) => "closing",
        (.., Some(_)) => "maintenance",
        _ => "open",
    };
    let mut text = plain(&format!(
        "{} ({name}): {state}, epoch {epoch}, {outbox_length} waiting for the ledger",
        table.table_id
    ));
    if let Some(part) = &tournament {
        let (id, number, level) = (plain(&part.tournament_id), part.number, part.level);
        let _ = write!(
            text,
            "\nTable {number} of tournament {id}, at level {level}"
        );
    }
    let hand = table.hand.map(|hand| {
        let street = word(hand.street().as_str_name(), "STREET_");
        let (id, pot, to_act) = (
            hand.hand_id,
            hand.total_pot,
            hand.turn.map(|turn| turn.seat),
        );
        let turn = to_act
            .map(|seat| format!(", seat {seat} to act"))
            .unwrap_or_default();
        let _ = write!(
            text,
            "\nHand {}: {street}, pot {}{turn}",
            plain(&id),
            grouped(pot)
        );
        json!({ "hand_id": id, "street": street, "total_pot": pot, "seat_to_act": to_act })
    });
    let round = round.map(|round| {
        let _ = write!(text, "\n{}", round.text);
        round.json
    });
    let seats = table.seats.into_iter().map(|seat| {
        let status = word(seat.status().as_str_name(), "SEAT_STATUS_");
        let Seat {
            seat,
            player_id,
            name,
            stack,
            bot,
            disconnected,
            ..
        } = seat;
        let mark = match (bot, disconnected) {
            (true, _) => " (bot)",
            (_, true) => " (disconnected)",
            _ => "",
        };
        let line = format!(
            "{seat}  {player_id}  {:>9}  {status:11}  {name}{mark}",
            grouped(stack)
        );
        let _ = write!(text, "\n  {}", plain(&line));
        json!({
            "seat": seat, "player_id": player_id, "name": name, "stack": stack,
            "status": status, "bot": bot, "disconnected": disconnected,
        })
    });
    let json = json!({
        "table_id": table.table_id, "name": name, "state": state, "epoch": epoch,
        "outbox_length": outbox_length, "hand": hand, "round": round,
        "tournament_id": tournament.map(|it| it.tournament_id),
        "seats": seats.collect::<Value>(),
    });
    Report { text, json }
}
