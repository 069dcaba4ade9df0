//! The host of the private tables, and their guest.

use croupier_api::tables::v1::table_admin_service_server::TableAdminService;
use croupier_api::tables::v1::table_service_server::TableService;
use croupier_api::tables::v1::*;

use super::{GUEST, HOST, Person, quick_join};
use crate::games::calls::call;
use crate::world::Phase;

/// What the host and the guest do while they have no seat.
pub async fn roam(person: &Person, table: &Table, request_id: String) -> Option<(String, String)> {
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
