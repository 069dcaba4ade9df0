//! A replica of the tables service with its tournaments, and how a person plays at a table there.

use std::sync::Arc;

use croupier_api::tables::v1::table_service_server::TableService;
use croupier_api::tables::v1::*;
use croupier_holdem::table::Roster;
use croupier_server::rate::Rate;
use croupier_server::{Defaults, InternalChannel};
use croupier_table_host::TableHost;
use croupier_tables::tournaments::Tournaments;
use croupier_tables::{HouseTables, Poker, Tables, TablesArgs};
use futures::future::join_all;

use super::Person;
use crate::game::Simulated;
use crate::games::calls::call;
use crate::history::Milestone;
use crate::line::Line;

#[derive(Clone)]
pub struct Casino {
    tables: Tables,
    pub tournaments: Tournaments,
}

/// Seats change hands while a hand is on show, so cards are checked by player and not by seat.
fn check_cards(table: &Table, viewer: &str) {
    for player in table.hand.iter().flat_map(|hand| &hand.players) {
        let is_hidden = player.cards.is_empty() && player.best_hand.is_none();
        assert!(
            is_hidden || player.shown || player.player_id == viewer,
            "{viewer} sees the cards of {player:?}"
        );
    }
}

impl Simulated for Casino {
    type Game = Poker;
    type Mirror = Table;

    const PEOPLE: u64 = 6;

    fn house_tables() -> HouseTables {
        croupier_table_host::HouseTables(Default::default())
    }

    fn serve(host: Arc<TableHost<Poker>>, line: &Line, accounts: InternalChannel) -> Self {
        let mut args = TablesArgs::defaults();
        args.tournament_entry_rate = Rate::OFF;
        let backends = (Arc::new(line.clone()) as _, accounts);
        let tournaments = Tournaments::new(Arc::clone(&host), backends, &Roster::default(), &args);
        let work = join_all(tournaments.background_work());
        tokio::spawn(line.dead.clone().run_until_cancelled_owned(work));
        Self {
            tables: Tables::without_database(host, &args).with_tournaments(tournaments.clone()),
            tournaments,
        }
    }

    fn read_snapshot(encoded: &[u8]) -> Table {
        Tables::read_snapshot(encoded)
    }

    fn apply_event(table: &mut Table, viewer: &str, encoded: &[u8]) {
        Tables::apply_event(table, viewer, encoded);
        check_cards(table, viewer);
    }

    fn milestone(encoded: &[u8]) -> Option<Milestone> {
        Tables::milestone(encoded)
    }

    async fn take_a_step(person: &Person, request_id: String) -> Option<()> {
        let (world, table) = (&person.world, person.mirror()?);
        let (own_id, table_id) = (person.caller.player.to_string(), table.table_id.clone());
        check_cards(&table, &own_id);
        let seat = table.seats.iter().find(|seat| seat.player_id == own_id)?;
        let turn = table.hand.as_ref().and_then(|hand| hand.turn.as_ref());
        match (seat.status(), turn, &table.hand) {
            (_, Some(turn), _) if turn.seat == seat.seat => {
                let kind =
                    turn.legal_actions[world.roll(0..turn.legal_actions.len() as u64) as usize];
                let (turn_id, amount) = (turn.turn_id, turn.min_amount);
                call!(
                    person,
                    tables.act,
                    ActRequest {
                        table_id,
                        turn_id,
                        kind,
                        amount,
                        request_id
                    }
                );
            }
            (SeatStatus::TimedOut | SeatStatus::SittingOut, ..) if world.roll(0..5) == 0 => {
                call!(
                    person,
                    tables.sit_in,
                    SitInRequest {
                        table_id,
                        request_id
                    }
                );
            }
            (.., Some(hand)) if hand.ended && world.strikes(200) => {
                let hand_id = hand.hand_id.clone();
                call!(
                    person,
                    tables.show_cards,
                    ShowCardsRequest {
                        table_id,
                        hand_id,
                        request_id
                    }
                );
            }
            _ if world.strikes(15) => {
                call!(
                    person,
                    tables.sit_out,
                    SitOutRequest {
                        table_id,
                        request_id
                    }
                );
            }
            _ => {}
        }
        Some(())
    }

    fn mutations() -> Vec<String> {
        let calls = [
            "Register",
            "Unregister",
            "Act",
            "SitOut",
            "SitIn",
            "ShowCards",
        ];
        calls.map(|name| format!("{name}Request")).into()
    }
}
