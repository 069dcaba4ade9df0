//! Hold'em, through every call of its service that changes something.
//!
//! Four regulars play at the house tables, and now and then go wherever QuickJoin sends them. A
//! fifth person hosts private tables, and a sixth is their guest.

mod private;
mod seated;

use std::sync::Arc;
use std::time::Duration;

use croupier_api::tables::v1::table_service_server::TableService;
use croupier_api::tables::v1::*;
use croupier_game::Chips;
use croupier_holdem::hand;
use croupier_holdem::table::{Draft, PacingDraft};
use croupier_server::{Defaults, InternalChannel};
use croupier_table_host::TableHost;
use croupier_tables::{HouseTables, Poker, Tables, TablesArgs};
use prost::Message;

use self::private::roam;
use self::seated::at_seat;
use super::calls::{call, mutations_in};
use crate::game::Simulated;
use crate::history::Milestone;
use crate::line::Line;
use crate::world::Phase;

const HOST: u64 = 4;
const GUEST: u64 = 5;

type Person = crate::person::Person<Tables>;

impl Simulated for Tables {
    type Game = Poker;
    type Mirror = Table;

    const PEOPLE: u64 = 6;
    const IS_RAKED: bool = true;

    fn house_tables() -> HouseTables {
        let millis = |count| Some(Duration::from_millis(count));
        let table = |(id, bot_count): (&str, i64)| {
            let draft = Draft {
                seat_count: Some(2 + bot_count),
                bot_count,
                allow_straddle: true,
                min_buy_in: Some(20),
                max_buy_in: Some(200),
                pacing: PacingDraft {
                    turn_timeout: millis(4_000),
                    time_bank: millis(0),
                    bot_delay: millis(200),
                    run_out_pause: millis(100),
                    hand_pause: millis(300),
                    max_absence: None,
                },
                ..Draft::default()
            };
            let mut settings = draft.check().expect("settings");
            settings.rake = Some(hand::Rake {
                basis_points: 1_000,
                cap: Some(Chips(12)),
                no_flop_no_drop: bot_count > 0,
            });
            (id.parse().expect("an id"), settings.into())
        };
        let tables = ["heads-up", "with-a-bot"].into_iter().zip(0..).map(table);
        croupier_table_host::HouseTables(tables.collect())
    }

    fn serve(host: Arc<TableHost<Poker>>, _: &Line, _: InternalChannel) -> Self {
        Self::without_database(host, &TablesArgs::defaults())
    }

    fn read_snapshot(encoded: &[u8]) -> Table {
        Table::decode(encoded).expect("a table")
    }

    fn apply_event(table: &mut Table, viewer: &str, encoded: &[u8]) {
        croupier_client::apply_event(table, viewer, &Event::decode(encoded).expect("an event"));
    }

    fn milestone(encoded: &[u8]) -> Option<Milestone> {
        match Event::decode(encoded).expect("an event").kind? {
            event::Kind::HandStarted(hand) => Some(Milestone::Started(hand.hand_id)),
            event::Kind::HandEnded(hand) => Some(Milestone::Ended(hand.hand_id)),
            _ => None,
        }
    }

    async fn take_a_step(person: &Person, request_id: String) -> Option<()> {
        let is_regular = person.number < HOST;
        if person.world.phase() != Phase::Storm {
            person.turn_to(&person.home, "");
            if let Some(table_id) = stake_to_leave(person) {
                call!(
                    person,
                    leave_table,
                    LeaveTableRequest {
                        table_id,
                        request_id
                    }
                );
                return Some(());
            }
        }
        let table = person.mirror()?;
        let (table_id, cursor) = match seat_in(&table, person) {
            Some(seat) => (
                table.table_id.clone(),
                at_seat(person, &table, seat, request_id).await?,
            ),
            None if is_regular => find_a_seat(person, &table, request_id).await?,
            None => roam(person, &table, request_id).await?,
        };
        person.world.history().acknowledge(&table_id, &cursor);
        Some(())
    }

    fn mutations() -> Vec<String> {
        mutations_in(|file| file.starts_with("croupier/tables/v1/"))
    }
}

fn seat_in<'a>(table: &'a Table, person: &Person) -> Option<&'a Seat> {
    let mut seats = table.seats.iter();
    seats.find(|seat| seat.player_id == person.caller.player.to_string())
}

/// After the storm: a table where the person has chips and should not.
fn stake_to_leave(person: &Person) -> Option<String> {
    let may_stay = person.number < HOST && person.world.phase() == Phase::Calm;
    let stakes = person.world.own_stakes(&person.caller.player.to_string());
    let mut tables: Vec<_> = stakes.into_iter().map(|stake| stake.table_id).collect();
    tables.retain(|table| !may_stay || *table != person.home);
    // Leaving can take a while, so now and then they attend to their own table instead.
    tables
        .get(person.world.roll(0..tables.len() as u64 + 1) as usize)
        .cloned()
}

/// Gives the table and the cursor of the call.
async fn find_a_seat(
    person: &Person,
    table: &Table,
    request_id: String,
) -> Option<(String, String)> {
    let (world, table_id) = (&person.world, table.table_id.clone());
    if world.phase() == Phase::Closing {
        return None;
    } else if world.strikes(250) {
        return quick_join(person, request_id).await;
    }
    let buy_in = world.roll(20..120) as i64;
    let joined = call!(
        person,
        join_table,
        JoinTableRequest {
            table_id: table_id.clone(),
            buy_in,
            request_id
        }
    );
    world.history().pay_in(person.caller.player, buy_in);
    Some((table_id, joined.cursor))
}

/// A buy-in of 200 suits both house tables and a new one.
async fn quick_join(person: &Person, request_id: String) -> Option<(String, String)> {
    let joined = call!(
        person,
        quick_join,
        QuickJoinRequest {
            buy_in: 200,
            request_id
        }
    );
    let table_id = joined.table?.table_id;
    person.world.history().pay_in(person.caller.player, 200);
    person.turn_to(&table_id, "");
    Some((table_id, joined.cursor))
}
