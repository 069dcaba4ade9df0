//! Hold'em, through every call of its service that changes something.
//!
//! Four regulars play at the house tables, and now and then go wherever QuickJoin sends them. A
//! fifth person hosts private tables, and a sixth is their guest.

use std::sync::Arc;
use std::time::Duration;

use croupier_api::tables::v1::table_admin_service_server::TableAdminService;
use croupier_api::tables::v1::table_service_server::TableService;
use croupier_api::tables::v1::*;
use croupier_game::Chips;
use croupier_holdem::hand;
use croupier_holdem::table::{Draft, PacingDraft};
use croupier_server::{Defaults, InternalChannel};
use croupier_table_host::TableHost;
use croupier_tables::{HouseTables, Poker, Tables, TablesArgs};
use prost::Message;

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

/// What the host and the guest do while they have no seat.
async fn roam(person: &Person, table: &Table, request_id: String) -> Option<(String, String)> {
    let (world, table_id) = (&person.world, table.table_id.clone());
    let own_id = person.caller.player.to_string();
    let is_waiting = table
        .waiting_list
        .iter()
        .any(|waiter| waiter.player_id == own_id);
    let invitation = world.invitation();
    let cursor = match (person.number, world.roll(0..10)) {
        (_, roll) if is_waiting && (roll < 5 || world.phase() != Phase::Storm) => {
            call!(
                person,
                leave_waiting_list,
                LeaveWaitingListRequest {
                    table_id: table_id.clone(),
                    request_id
                }
            )
            .cursor
        }
        _ if is_waiting || world.phase() != Phase::Storm => return None,
        (_, 0) if table_id == person.home => {
            call!(
                person,
                join_waiting_list,
                JoinWaitingListRequest {
                    table_id: table_id.clone(),
                    request_id
                }
            )
            .cursor
        }
        (_, 1) => return quick_join(person, request_id).await,
        (HOST, _) if table.host_id == own_id && table.settings.as_ref()?.invite_only => {
            return manage(person, table, request_id).await;
        }
        (HOST, _) => {
            let settings = Some(Settings {
                invite_only: true,
                seat_count: 3,
                ..Settings::default()
            });
            let created = call!(
                person,
                create_table,
                CreateTableRequest {
                    settings,
                    request_id
                }
            );
            world.invite(&created.invite_code);
            person.turn_to(&created.table?.table_id, "");
            return None;
        }
        (GUEST, _) if let Some(invite_code) = invitation => {
            // The host may close the table before the guest hears that they have paid.
            world.history().stop_counting(person.caller.player);
            let joined = call!(
                person,
                join_table,
                JoinTableRequest {
                    invite_code: invite_code.clone(),
                    request_id
                }
            );
            person.turn_to(&joined.table?.table_id, &invite_code);
            return None;
        }
        _ => return None,
    };
    Some((table_id, cursor))
}

/// What the host, and an operator, do to a private table.
async fn manage(person: &Person, table: &Table, request_id: String) -> Option<(String, String)> {
    let table_id = table.table_id.clone();
    let seat = table.seats.get(person.world.roll(0..3) as usize);
    let cursor = match (seat, person.world.roll(0..8)) {
        (None, 0) => {
            call!(
                person,
                close_table,
                CloseTableRequest {
                    table_id,
                    request_id
                }
            );
            person.turn_to(&person.home, "");
            return None;
        }
        (None, _) => {
            call!(
                person,
                add_bot,
                AddBotRequest {
                    table_id,
                    request_id
                }
            )
            .cursor
        }
        (
            Some(&Seat {
                bot: true, seat, ..
            }),
            _,
        ) => {
            call!(
                person,
                remove_bot,
                RemoveBotRequest {
                    table_id,
                    seat,
                    request_id
                }
            )
            .cursor
        }
        (Some(seat), 0..4) => {
            let player_id = seat.player_id.clone();
            call!(
                person,
                remove_guest,
                RemoveGuestRequest {
                    table_id,
                    player_id,
                    request_id
                }
            )
            .cursor
        }
        (Some(seat), _) => {
            let player_id = seat.player_id.clone();
            call!(
                person,
                remove_player,
                RemovePlayerRequest {
                    table_id,
                    player_id,
                    request_id
                }
            );
            return None;
        }
    };
    Some((table.table_id.clone(), cursor))
}

/// Gives the cursor of the call.
async fn at_seat(
    person: &Person,
    table: &Table,
    seat: &Seat,
    request_id: String,
) -> Option<String> {
    let (world, table_id) = (&person.world, table.table_id.clone());
    let turn = table.hand.as_ref().and_then(|hand| hand.turn.as_ref());
    let is_done =
        world.phase() == Phase::Closing || (world.phase() == Phase::Calm && person.number >= HOST);
    Some(match (seat.status(), turn) {
        _ if is_done || world.strikes(40) => {
            call!(
                person,
                leave_table,
                LeaveTableRequest {
                    table_id,
                    request_id
                }
            )
            .cursor
        }
        (status, _) if status == SeatStatus::Busted || world.strikes(50) => {
            let amount = table.settings.as_ref()?.min_buy_in.max(25);
            let bought = call!(
                person,
                top_up,
                TopUpRequest {
                    table_id,
                    request_id,
                    amount
                }
            );
            world.history().pay_in(person.caller.player, bought.amount);
            bought.cursor
        }
        (SeatStatus::TimedOut | SeatStatus::SittingOut, _) => {
            call!(
                person,
                sit_in,
                SitInRequest {
                    table_id,
                    request_id
                }
            )
            .cursor
        }
        (_, Some(turn)) if turn.seat == seat.seat => {
            let kind = turn.legal_actions[world.roll(0..turn.legal_actions.len() as u64) as usize];
            let (turn_id, amount) = (turn.turn_id, turn.min_amount);
            call!(
                person,
                act,
                ActRequest {
                    table_id,
                    turn_id,
                    kind,
                    amount,
                    request_id,
                    entropy: None
                }
            )
            .cursor
        }
        _ if world.strikes(80) => {
            let text = request_id.clone();
            call!(
                person,
                send_chat,
                SendChatRequest {
                    table_id,
                    text,
                    request_id
                }
            )
            .cursor
        }
        _ if world.strikes(250) => while_waiting(person, table, request_id).await?,
        _ => return None,
    })
}

/// The lesser things that a seated player does.
async fn while_waiting(person: &Person, table: &Table, request_id: String) -> Option<String> {
    let (world, table_id) = (&person.world, table.table_id.clone());
    Some(match (world.roll(0..8), &table.hand) {
        (_, Some(hand)) if hand.ended => {
            let hand_id = hand.hand_id.clone();
            call!(
                person,
                show_cards,
                ShowCardsRequest {
                    table_id,
                    hand_id,
                    request_id
                }
            )
            .cursor
        }
        (0..3, _) if person.number == GUEST => {
            // The table will buy chips that no call reports.
            world.history().stop_counting(person.caller.player);
            let auto_top_up = Some(AutoTopUp::default());
            call!(
                person,
                set_auto_top_up,
                SetAutoTopUpRequest {
                    table_id,
                    auto_top_up,
                    request_id
                }
            )
            .cursor
        }
        (0 | 1, Some(hand)) => {
            let action = Some(AdvanceAction {
                kind: Some(advance_action::Kind::CallUpTo(10)),
            });
            let (hand_id, street) = (hand.hand_id.clone(), hand.street);
            call!(
                person,
                act_in_advance,
                ActInAdvanceRequest {
                    table_id,
                    hand_id,
                    street,
                    action,
                    request_id
                }
            )
            .cursor
        }
        (2, _) => {
            call!(
                person,
                sit_out,
                SitOutRequest {
                    table_id,
                    request_id
                }
            )
            .cursor
        }
        (3, _) => {
            call!(
                person,
                set_straddle,
                SetStraddleRequest {
                    table_id,
                    straddle: true,
                    request_id
                }
            )
            .cursor
        }
        (4, _) => {
            let emote = Emote::Wave.into();
            call!(
                person,
                send_emote,
                SendEmoteRequest {
                    table_id,
                    emote,
                    request_id
                }
            )
            .cursor
        }
        _ => {
            let (commitment, entropy) = (
                table.next_commitment.clone(),
                request_id.clone().into_bytes(),
            );
            call!(
                person,
                add_entropy,
                AddEntropyRequest {
                    table_id,
                    commitment,
                    entropy,
                    request_id
                }
            )
            .cursor
        }
    })
}
