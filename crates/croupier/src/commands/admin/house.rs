//! What `croupier admin` asks the service of blackjack and roulette, which a casino need not have.

use std::io::{self, Write};

use croupier_api::house::v1::house_admin_service_client::HouseAdminServiceClient;
use croupier_api::house::v1::table::Round;
use croupier_api::house::v1::*;
use croupier_api::tables::v1 as poker;
use croupier_server::InternalChannel;
use serde_json::json;
use tonic::{Code, Response, Status};

use super::pages::pages;
use super::report::{Report, change, time, word};
use crate::terminal::{grouped, plain};

pub const GAMES: [Game; 2] = [Game::Blackjack, Game::Roulette];

#[derive(Clone)]
pub struct House {
    channel: InternalChannel,
    /// If not, the channel is another service's, which has these games only in `croupier serve`.
    has_own_url: bool,
}

pub fn name(game: Game) -> String {
    word(game.as_str_name(), "GAME_")
}

/// The game that `text` names.
pub fn game(text: &str) -> Result<Game, &'static str> {
    let named = |game: &Game| name(*game).eq_ignore_ascii_case(text.trim());
    (GAMES.into_iter().find(named)).ok_or("expected blackjack or roulette")
}

/// Says which service failed, as one command may call two.
fn answer<T>(outcome: Result<Response<T>, Status>) -> Result<T, Status> {
    outcome
        .map(Response::into_inner)
        .map_err(|status| match status.code() {
            Code::Unimplemented => Status::failed_precondition(
                "that address has no blackjack or roulette; \
                 give the house-games service's internal listener as --house-games-url",
            ),
            Code::Unavailable => Status::unavailable(format!("house-games: {}", status.message())),
            _ => status,
        })
}

/// Tells the operator that an answer leaves these games out, and why.
pub fn warn_of_gap(cause: &str) {
    let cause = plain(cause);
    let _ = writeln!(io::stderr(), "Blackjack and roulette are left out: {cause}");
}

impl House {
    pub fn new(channel: InternalChannel, has_own_url: bool) -> Self {
        Self {
            channel,
            has_own_url,
        }
    }

    fn client(&self) -> HouseAdminServiceClient<InternalChannel> {
        HouseAdminServiceClient::new(self.channel.clone())
    }

    /// Whether to ask about these games at all. If not, it tells the operator.
    pub async fn is_there(&self) -> bool {
        if self.has_own_url {
            return true;
        }
        let probe = (self.client().get_maintenance(GetMaintenanceRequest {})).await;
        let is_absent = probe.is_err_and(|status| status.code() == Code::Unimplemented);
        if is_absent {
            warn_of_gap("if the casino has them, give --house-games-url");
        }
        !is_absent
    }

    pub async fn busy_tables(&self) -> Result<i32, Status> {
        let status = (self.client().get_maintenance(GetMaintenanceRequest {})).await;
        Ok(answer(status)?.busy_tables)
    }

    pub async fn tables(&self, game: Game) -> Result<Vec<poker::TableSummary>, Status> {
        pages(usize::MAX, async |page_size, page_token| {
            let request = ListAllTablesRequest {
                game: game.into(),
                page_size,
                page_token,
            };
            let page = answer(self.client().list_all_tables(request).await)?;
            Ok((page.tables, page.next_page_token))
        })
        .await
    }

    /// What the table has in common with a poker table, and its round.
    pub async fn inspect(
        &self,
        table_id: String,
    ) -> Result<(poker::InspectTableResponse, Option<Report>), Status> {
        let request = InspectTableRequest { table_id };
        let found = answer(self.client().inspect_table(request).await)?;
        let table = found.table.unwrap_or_default();
        let common = poker::InspectTableResponse {
            table: Some(poker::Table {
                table_id: table.table_id,
                settings: table.settings,
                seats: table.seats,
                maintenance: table.maintenance,
                ..Default::default()
            }),
            closing: found.closing,
            recovering: found.recovering,
            outbox_length: found.outbox_length,
            epoch: found.epoch,
        };
        Ok((common, table.round.map(open_round)))
    }

    pub async fn remove_player(&self, order: poker::RemovePlayerRequest) -> Result<(), Status> {
        let request = RemovePlayerRequest {
            table_id: order.table_id,
            player_id: order.player_id,
            reason: order.reason,
            operator: order.operator,
            request_id: order.request_id,
        };
        answer(self.client().remove_player(request).await).map(drop)
    }

    pub async fn close(&self, order: poker::CloseTableRequest) -> Result<(), Status> {
        let request = CloseTableRequest {
            table_id: order.table_id,
            reason: order.reason,
            operator: order.operator,
            request_id: order.request_id,
        };
        answer(self.client().close_table(request).await).map(drop)
    }
}

fn open_round(round: Round) -> Report {
    let (id, phase, bets, to_act) = match round {
        Round::Blackjack(round) => {
            let phase = word(round.phase().as_str_name(), "PHASE_");
            let to_act = round.turn.map(|turn| turn.seat);
            (round.round_id, phase, round.players.len(), to_act)
        }
        Round::Roulette(round) => {
            let phase = round.result.map_or("betting", |_| "ended");
            (round.round_id, phase.to_owned(), round.bettors.len(), None)
        }
    };
    let turn = to_act.map_or(String::new(), |seat| format!(", seat {seat} to act"));
    Report {
        text: plain(&format!(
            "Round {id}: {phase}, players with a bet: {bets}{turn}"
        )),
        json: json!({ "round_id": id, "phase": phase, "bettors": bets, "seat_to_act": to_act }),
    }
}

/// `croupier admin rounds`.
#[derive(Clone, clap::Args)]
pub struct Rounds {
    /// An id or a registered name
    player: String,
    /// Only blackjack, or only roulette
    #[arg(long, value_parser = game)]
    game: Option<Game>,
    /// How many to list
    #[arg(long, value_name = "N", default_value_t = 50)]
    limit: usize,
}

impl Rounds {
    pub async fn perform(self, house: &House, operator: String) -> Result<Vec<Report>, Status> {
        let mut rounds = Vec::new();
        for game in self.game.map_or(GAMES.to_vec(), |game| vec![game]) {
            let found = pages(self.limit, async |page_size, page_token| {
                let request = ListPlayerRoundsRequest {
                    player: self.player.clone(),
                    game: game.into(),
                    operator: operator.clone(),
                    page_size,
                    page_token,
                };
                let page = answer(house.client().list_player_rounds(request).await)?;
                Ok((page.rounds, page.next_page_token))
            });
            rounds.extend(found.await?.into_iter().map(|round| (game, round)));
        }
        rounds.sort_by_key(|(_, round)| {
            std::cmp::Reverse(round.start_time.map(|at| (at.seconds, at.nanos)))
        });
        Ok(rounds.into_iter().take(self.limit).map(finished).collect())
    }
}

fn finished((game, round): (Game, RoundRecord)) -> Report {
    let result = match &round.round {
        Some(round_record::Round::Blackjack(played)) => {
            let own = played.players.iter().filter(|it| it.seat == round.seat);
            let totals = own.flat_map(|it| &it.hands).map(|it| it.total.to_string());
            let dealer = played.dealer.as_ref().map_or(0, |hand| hand.total);
            format!("{} against {dealer}", Vec::from_iter(totals).join(", "))
        }
        Some(round_record::Round::Roulette(spin)) => spin.result.clone().unwrap_or_default().label,
        None => String::new(),
    };
    let (at, table) = (time(round.start_time), round.table_id);
    Report {
        text: plain(&format!(
            "{}  {at}  {result:<14}  staked {:>7}  {:>10}  {table}",
            round.round_id,
            grouped(round.staked),
            change(round.net),
        )),
        json: json!({
            "round_id": round.round_id, "game": name(game), "table_id": table, "start_time": at,
            "result": result, "staked": round.staked, "net": round.net, "odds_cost": round.odds_cost,
        }),
    }
}
