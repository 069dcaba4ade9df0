//! What a person does in a seat.

use croupier_api::tables::v1::table_service_server::TableService;
use croupier_api::tables::v1::*;

use super::{GUEST, HOST, Person};
use crate::games::calls::call;
use crate::world::Phase;

/// Gives the cursor of the call.
pub async fn at_seat(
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
