//! The example game of the manual, which has no handlers but the host's own parts.

#[path = "../../../../crates/runtime/table-host/examples/dice/rules.rs"]
mod rules;
#[path = "../../../../crates/runtime/table-host/examples/dice/wire.rs"]
mod wire;

use std::sync::Arc;
use std::time::Duration;

use croupier_api::tables::v1 as pb;
use croupier_game::Chips;
use croupier_rooms::{Request as Identity, RoomId};
use croupier_server::InternalChannel;
use croupier_table::{Command, Join, Request};
use croupier_table_host::{HouseTables, TableHost};
use prost::Message;

use self::rules::{Bet, Settings};
use self::wire::{HostedDice, OwnFields, RoundMessage};
use crate::game::Simulated;
use crate::history::Milestone;
use crate::line::Line;
use crate::person::Person;
use crate::world::Phase;

#[derive(Clone)]
pub struct DiceService(Arc<TableHost<HostedDice>>);

fn round_in(encoded: &[u8]) -> Option<RoundMessage> {
    OwnFields::decode(encoded).expect("a message").round
}

impl Simulated for DiceService {
    type Game = HostedDice;
    type Mirror = (pb::Table, Option<RoundMessage>);

    const PEOPLE: u64 = 4;

    fn house_tables() -> HouseTables<Settings> {
        let settings = Settings {
            seat_count: 2,
            window: Duration::from_millis(700),
        };
        let table = |id: &str| (id.parse().expect("an id"), settings.clone().into());
        HouseTables(["ones", "sixes"].map(table).into())
    }

    fn serve(host: Arc<TableHost<HostedDice>>, _: &Line, _: InternalChannel) -> Self {
        Self(host)
    }

    fn read_snapshot(encoded: &[u8]) -> Self::Mirror {
        (
            pb::Table::decode(encoded).expect("a table"),
            round_in(encoded),
        )
    }

    fn apply_event((table, round): &mut Self::Mirror, viewer: &str, encoded: &[u8]) {
        croupier_client::apply_event(table, viewer, &Message::decode(encoded).expect("an event"));
        *round = round_in(encoded).or(round.take());
    }

    fn milestone(encoded: &[u8]) -> Option<Milestone> {
        match round_in(encoded).filter(|round| !round.id.is_empty())? {
            round if round.roll > 0 => Some(Milestone::Ended(round.id)),
            round => (round.faces.is_empty()).then_some(Milestone::Started(round.id)),
        }
    }

    async fn take_a_step(person: &Person<Self>, request_id: String) -> Option<()> {
        let (world, player, (table, _)) = (&person.world, person.caller.player, person.mirror()?);
        let id: &RoomId = &table.table_id.parse().expect("an id");
        let identity = Some(Identity::new(player, &request_id, b""));
        let payment = identity.map(Identity::costly);
        let seat = (table.seats.iter()).find(|seat| seat.player_id == player.to_string());
        let closing = world.phase() == Phase::Closing;
        let version = match seat {
            None if closing => return None,
            None => {
                let join = |dice: Self, _| async move {
                    (dice
                        .0
                        .cashier
                        .join(id.clone(), payment, (player, Join::default())))
                    .await
                };
                let version = person.call("Join", (), join).await?.room.version;
                world.history().pay_in(player, 100);
                version
            }
            Some(_) if closing || world.strikes(40) => {
                let leave = |dice: Self, _| async move {
                    dice.0.cashier.leave(id, identity, (player, false)).await
                };
                person.call("Leave", (), leave).await?.1
            }
            Some(seat) if seat.status() == pb::SeatStatus::Busted || world.strikes(50) => {
                let buy = |dice: Self, _| async move {
                    (dice
                        .0
                        .cashier
                        .top_up(id, payment, (player, Some(Chips(25)))))
                    .await
                };
                let (amount, version) = person.call("TopUp", (), buy).await?;
                world.history().pay_in(player, amount.0);
                version
            }
            Some(_) => {
                let bet = Request::Play(Bet {
                    face: world.roll(1..7) as u8,
                    chips: Chips(world.roll(1..6) as i64 * 25),
                });
                let bet = &Command::Seated(player, bet);
                let place = |dice: Self, _| async move {
                    dice.0.rooms.apply(id, identity, bet.clone()).await
                };
                person.call("Bet", (), place).await?.version
            }
        };
        (world.history()).acknowledge(&table.table_id, &version.to_string());
        Some(())
    }

    fn mutations() -> Vec<String> {
        ["Join", "Leave", "TopUp", "Bet"].map(str::to_owned).into()
    }
}
