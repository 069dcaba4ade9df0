//! Blackjack and roulette, through every call of a player's that changes something.

use std::ops::Deref;
use std::sync::Arc;
use std::time::Duration;

use croupier_api::house::v1::house_table_service_server::HouseTableService;
use croupier_api::house::v1::table::Round;
use croupier_api::house::v1::*;
use croupier_api::tables::v1::{AutoTopUp, Emote, Seat, SeatStatus};
use croupier_client::house::{apply_event, verify_round};
use croupier_game::Chips;
use croupier_house_games::{GameTables, HouseGame};
use croupier_server::InternalChannel;
use croupier_server::rate::Rate;
use croupier_table::BettingTerms;
use croupier_table_host::{HouseTables, SettingsOf, TableHost};
use prost::Message;

use super::calls::{call, mutations_in};
use crate::game::Simulated;
use crate::history::Milestone;
use crate::line::Line;
use crate::person::Person;
use crate::rounds::Shown;
use crate::world::Phase;

pub const MIN_BET: i64 = 5;
/// The one person whose table buys chips for them.
const SPENDER: u64 = 5;

/// What differs between the games.
pub trait Played: HouseGame + Sized {
    /// The rules of the first table or the second.
    fn settings(terms: BettingTerms, is_first: bool) -> SettingsOf<Self>;

    /// Bets or takes a turn, if there is cause to. Gives the cursor of the call.
    fn play(
        person: &Person<Handlers<Self>>,
        table: Table,
        seat: Seat,
        request_id: String,
    ) -> impl Future<Output = Option<String>> + Send;
}

pub struct Handlers<G: HouseGame>(Arc<GameTables<G>>);

impl<G: HouseGame> Clone for Handlers<G> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<G: HouseGame> Deref for Handlers<G> {
    type Target = GameTables<G>;

    fn deref(&self) -> &GameTables<G> {
        &self.0
    }
}

impl<G: Played> Simulated for Handlers<G> {
    type Game = G;
    type Mirror = Table;

    const PEOPLE: u64 = 6;

    fn house_tables() -> HouseTables<SettingsOf<G>> {
        let terms = BettingTerms {
            name: "Table".into(),
            seat_count: 3,
            min_bet: Chips(MIN_BET),
            min_buy_in: Chips(20),
            max_buy_in: Chips(200),
            window: Duration::from_millis(800),
            round_pause: Duration::from_millis(200),
            max_absence: Duration::from_secs(300),
        };
        let table = |name| {
            let id = format!("{}{name}", G::prefix()).parse().expect("an id");
            (id, G::settings(terms.clone(), name == "a").into())
        };
        HouseTables(["a", "b"].map(table).into())
    }

    fn serve(host: Arc<TableHost<G>>, _: &Line, _: InternalChannel) -> Self {
        Self(GameTables::new(host, None, Rate::OFF).into())
    }

    fn read_snapshot(encoded: &[u8]) -> Table {
        let table = Table::decode(encoded).expect("a table");
        check_round(&table);
        table
    }

    fn apply_event(table: &mut Table, viewer: &str, encoded: &[u8]) {
        let event = Event::decode(encoded).expect("an event");
        apply_event(table, viewer, &event);
        if !matches!(event.kind, Some(event::Kind::SeatChanged(_))) {
            check_round(table);
        }
    }

    fn milestone(encoded: &[u8]) -> Option<Milestone> {
        let (round, commitment, proof) = match Event::decode(encoded).expect("an event").kind? {
            event::Kind::BlackjackChanged(it) => (it.round_id, it.commitment, it.proof),
            event::Kind::RouletteChanged(it) => (it.round_id, it.commitment, it.proof),
            _ => return None,
        };
        Some(Milestone::Shown(Shown {
            round,
            commitment,
            seed: proof.map(|proof| proof.seed),
        }))
    }

    async fn take_a_step(person: &Person<Self>, request_id: String) -> Option<()> {
        let (world, player, table) = (&person.world, person.caller.player, person.mirror()?);
        let table_id = table.table_id.clone();
        let seat = (table.seats.iter()).find(|seat| seat.player_id == player.to_string());
        let is_closing = world.phase() == Phase::Closing;
        let cursor = match seat.cloned() {
            None if is_closing => return None,
            None => {
                let buy_in = world.roll(20..120) as i64;
                let joined = call!(
                    person,
                    join_table,
                    JoinTableRequest {
                        table_id,
                        buy_in,
                        request_id
                    }
                );
                world.history().pay_in(player, buy_in);
                joined.cursor
            }
            Some(_) if is_closing || world.strikes(40) => {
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
            Some(seat) if seat.stack + seat.pending_chips < MIN_BET || world.strikes(50) => {
                let bought = call!(
                    person,
                    top_up,
                    TopUpRequest {
                        table_id,
                        amount: 25,
                        request_id
                    }
                );
                world.history().pay_in(player, bought.amount);
                bought.cursor
            }
            Some(seat)
                if matches!(seat.status(), SeatStatus::TimedOut | SeatStatus::SittingOut) =>
            {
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
            Some(_) if world.strikes(150) => while_waiting(person, table_id, request_id).await?,
            Some(seat) => G::play(person, table, seat, request_id).await?,
        };
        world.history().acknowledge(&person.home, &cursor);
        Some(())
    }

    fn mutations() -> Vec<String> {
        let own = format!("croupier/{}/", G::NAME);
        mutations_in(|file| file.starts_with(&own) || file.ends_with("house_table_service.proto"))
    }
}

/// An open round shows nothing that follows from its seed but the cards that are face up, and an
/// ended one follows from the seed that it was committed to.
fn check_round(table: &Table) {
    let (commitment, proof, is_over) = match &table.round {
        Some(Round::Blackjack(round)) => {
            let is_over = super::blackjack::is_over(round);
            (&round.commitment, &round.proof, is_over)
        }
        Some(Round::Roulette(round)) => (&round.commitment, &round.proof, round.result.is_some()),
        None => return,
    };
    assert_eq!(
        proof.is_some(),
        is_over,
        "the seed is shown only at the end"
    );
    if let Some(proof) = proof {
        verify_round(table, commitment, &proof.entropy[0].value).expect("a fair round");
    }
}

/// The lesser things that a seated player does.
async fn while_waiting<G: Played>(
    person: &Person<Handlers<G>>,
    table_id: String,
    request_id: String,
) -> Option<String> {
    Some(match person.world.roll(0..6) {
        0 if person.number == SPENDER => {
            // The table will buy chips that no call reports.
            person.world.history().stop_counting(person.caller.player);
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
        1 => {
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
        2 => {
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
    })
}
