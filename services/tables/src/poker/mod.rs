//! Hold'em as a hosted game, and what is its own in a table's messages.

pub(crate) mod bots;
pub(crate) mod event;
mod facts;
pub(crate) mod refusal;
pub(crate) mod view;

use croupier_api::accounts::v1::HandResult;
use croupier_api::tables::v1 as pb;
use croupier_bots::BotTable;
use croupier_holdem::table::{
    Event, HandChoices, HandEvent, HandRecord, Holdem, HoldemView, RuleViolation, Settings,
    Standing,
};
use croupier_hosting::WaitingTurn;
use croupier_table_host::Hosted;
use prometheus::IntCounter;
use prost::Message;
use tonic::Status;

use crate::metrics::METRICS;

/// Hold'em with its bots, as `croupier-table-host` runs it.
pub struct Poker;

impl Hosted for Poker {
    type Rules = Holdem;
    type Game = BotTable;

    const NAME: &'static str = "holdem";
    const IS_IN_FIRST_RELEASE: bool = true;
    const FORMAT: u16 = 2;
    const HOST_SEATS_BOTS: bool = true;

    fn encode_event(event: HandEvent) -> Vec<u8> {
        event::event(event).encode_to_vec()
    }

    fn encode_table(common: pb::Table, view: HoldemView) -> Vec<u8> {
        view::table(common, view).encode_to_vec()
    }

    fn refusal_status(refusal: RuleViolation) -> Status {
        refusal::violation_status(refusal)
    }

    fn describe_settings(settings: &Settings, described: &mut pb::Settings) {
        view::describe_settings(settings, described);
    }

    fn describe_seat(standing: &Standing, seat: &mut pb::Seat) {
        view::describe_seat(standing, seat);
    }

    fn describe_choices(chosen: HandChoices, choices: &mut pb::Choices) {
        view::describe_choices(chosen, choices);
    }

    fn wants_bots(settings: &Settings) -> bool {
        settings.bot_count > 0
    }

    fn describe_round(record: &HandRecord, round: &mut HandResult) {
        facts::describe_hand(record, round);
    }

    fn open_turn(rules: &Holdem) -> Option<WaitingTurn> {
        rules.turn().map(|(player, turn)| WaitingTurn {
            player,
            turn: turn.id,
            deadline: Some(turn.clock.time_bank_deadline),
        })
    }

    fn tally(event: &Event) -> Option<(&'static IntCounter, u64)> {
        METRICS.tally(event)
    }

    fn count(tables: &[pb::TableSummary]) {
        METRICS.count(tables);
    }
}
