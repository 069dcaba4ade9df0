//! Blackjack's bets and decisions.

use std::time::Duration;

use croupier_api::blackjack::v1::blackjack_service_server::BlackjackService;
use croupier_api::blackjack::v1::{ActRequest, Phase, PlaceBetRequest, Round};
use croupier_api::house::v1::{Table, table};
use croupier_api::tables::v1::Seat;
use croupier_blackjack::HouseRules;
use croupier_blackjack::table::Settings;
use croupier_game::Chips;
use croupier_house_games::HostedBlackjack;
use croupier_table::BettingTerms;

use super::calls::call;
use super::house::{Handlers, MIN_BET, Played};
use crate::person::Person;

/// Whether the round has ended. If not, nothing in it may tell of the hole card.
pub fn is_over(round: &Round) -> bool {
    if let Some(dealer) = &round.dealer
        && round.phase() != Phase::Ended
    {
        let is_one_card = dealer.cards.len() == 1 && dealer.total <= 11 && !dealer.blackjack;
        assert!(is_one_card, "the dealer shows {dealer:?}");
        assert!(round.players.iter().all(|player| player.net == 0));
    }
    round.phase() == Phase::Ended
}

impl Played for HostedBlackjack {
    fn settings(terms: BettingTerms, is_first: bool) -> Settings {
        Settings {
            terms,
            rules: HouseRules {
                dealer_peeks: is_first,
                ..HouseRules::default()
            },
            edge_millionths: 0,
            max_bet: Chips(50),
            turn_timeout: Duration::from_secs(2),
            allow_hints: false,
        }
    }

    async fn play(
        person: &Person<Handlers<Self>>,
        table: Table,
        seat: Seat,
        request_id: String,
    ) -> Option<String> {
        let (world, table_id) = (&person.world, table.table_id);
        let table::Round::Blackjack(round) = table.round? else {
            panic!("another game's round");
        };
        let has_bet = round.players.iter().any(|it| it.seat == seat.seat);
        let (phase, round_id) = (round.phase(), round.round_id);
        if phase == Phase::Betting && (!has_bet || world.strikes(200)) {
            let amount = match has_bet && world.strikes(500) {
                true => 0,
                false => (MIN_BET + world.roll(0..30) as i64).min(seat.stack),
            };
            let entropy = request_id.clone().into_bytes();
            let placed = call!(
                person,
                place_bet,
                PlaceBetRequest {
                    table_id,
                    round_id,
                    amount,
                    entropy,
                    request_id
                }
            );
            return Some(placed.cursor);
        }
        let turn = round.turn.filter(|turn| turn.seat == seat.seat)?;
        let action = turn.legal_actions[world.roll(0..turn.legal_actions.len() as u64) as usize];
        let turn_id = turn.turn_id;
        let acted = call!(
            person,
            act,
            ActRequest {
                table_id,
                round_id,
                turn_id,
                action,
                request_id
            }
        );
        Some(acted.cursor)
    }
}
