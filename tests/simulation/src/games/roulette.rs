//! Roulette's bets.

use croupier_api::house::v1::{Table, table};
use croupier_api::roulette::v1::roulette_service_server::RouletteService;
use croupier_api::roulette::v1::{
    Bet, ClearBetsRequest, FinishBettingRequest, PlaceBetsRequest, RepeatBetsRequest,
    UndoBetsRequest,
};
use croupier_api::tables::v1::Seat;
use croupier_game::Chips;
use croupier_house_games::HostedRoulette;
use croupier_roulette::Wheel;
use croupier_roulette::table::Settings;
use croupier_table::BettingTerms;

use super::calls::call;
use super::house::{Handlers, MIN_BET, Played};
use crate::person::Person;

const SPOTS: [&str; 5] = ["red", "odd", "dozen-2", "1-2-4-5", "0"];

impl Played for HostedRoulette {
    fn settings(terms: BettingTerms, is_first: bool) -> Settings {
        Settings {
            terms,
            wheel: if is_first {
                Wheel::LaPartage
            } else {
                Wheel::DoubleZero
            },
            max_straight_bet: Chips(20),
        }
    }

    async fn play(
        person: &Person<Handlers<Self>>,
        table: Table,
        seat: Seat,
        request_id: String,
    ) -> Option<String> {
        let (world, table_id) = (&person.world, table.table_id);
        let table::Round::Roulette(round) = table.round? else {
            panic!("another game's round");
        };
        let has_bets = round.bettors.iter().any(|it| it.seat == seat.seat);
        let (round_id, entropy) = (round.round_id, request_id.clone().into_bytes());
        Some(match world.roll(0..8) {
            // Now and then a bet comes too late.
            _ if round.result.is_some() && !world.strikes(200) => return None,
            0 => {
                call!(
                    person,
                    repeat_bets,
                    RepeatBetsRequest {
                        table_id,
                        round_id,
                        entropy,
                        request_id
                    }
                )
                .cursor
            }
            1 if has_bets => {
                call!(
                    person,
                    undo_bets,
                    UndoBetsRequest {
                        table_id,
                        round_id,
                        request_id
                    }
                )
                .cursor
            }
            2 if has_bets => {
                call!(
                    person,
                    clear_bets,
                    ClearBetsRequest {
                        table_id,
                        round_id,
                        request_id
                    }
                )
                .cursor
            }
            3..6 if has_bets => {
                call!(
                    person,
                    finish_betting,
                    FinishBettingRequest {
                        table_id,
                        round_id,
                        request_id
                    }
                )
                .cursor
            }
            roll => {
                let bets = vec![Bet {
                    spot_id: SPOTS[world.roll(0..SPOTS.len() as u64) as usize].into(),
                    amount: (MIN_BET + world.roll(0..15) as i64).min(seat.stack),
                    net: 0,
                }];
                let finish = roll.is_multiple_of(2);
                call!(
                    person,
                    place_bets,
                    PlaceBetsRequest {
                        table_id,
                        round_id,
                        bets,
                        entropy,
                        finish,
                        request_id
                    }
                )
                .cursor
            }
        })
    }
}
