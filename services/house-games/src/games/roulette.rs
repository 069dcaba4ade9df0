//! Roulette on the wire.

use std::sync::LazyLock;

use croupier_api::accounts::v1::HandResult;
use croupier_api::house::v1::{self as house, event::Kind};
use croupier_api::roulette::v1 as pb;
use croupier_api::tables;
use croupier_game::PlayerId;
use croupier_roulette::table::{
    self, Bettor, MAX_BETS, Record, Roulette, Settings, View, Violation,
};
use croupier_roulette::{BetKind, Pocket, Wheel};
use croupier_server::{Failure, Reason, clock};
use croupier_table::{Event, EventOf, Table};
use croupier_table_host::{Hosted, wire};
use prometheus::IntCounter;
use prost::Message;
use tonic::Status;

use super::HouseGame;
use super::odds::millionths;
use crate::metrics::Metrics;

/// Roulette, as `croupier-table-host` runs it.
pub struct HostedRoulette;

impl Hosted for HostedRoulette {
    type Rules = Roulette;
    type Game = Table<Roulette>;

    const NAME: &'static str = "roulette";

    fn encode_event(event: table::Event) -> Vec<u8> {
        super::encode_event(match event {
            table::Event::Round(view) => view.map(round).map(Kind::RouletteChanged),
            table::Event::Bets {
                bettor: who,
                closes_at,
            } => Some(Kind::BetsChanged(pb::BetsChanged {
                bettor: Some(bettor(who, None)),
                close_time: closes_at.map(clock::to_proto),
            })),
        })
    }

    fn encode_table(common: tables::v1::Table, view: Option<View>) -> Vec<u8> {
        Self::table(common, view).encode_to_vec()
    }

    fn refusal_status(violation: Violation) -> Status {
        let failure = |reason| Failure::new(reason, violation);
        match violation {
            Violation::Bet(refusal) => return super::bet_status(refusal),
            Violation::NoSuchSpot(index) => Failure::of_field(
                Reason::NoSuchSpot,
                &format!("bets[{index}].spot_id"),
                violation,
            ),
            Violation::NoSuchPocket => Failure::of_field(Reason::FieldInvalid, "number", violation),
            Violation::OutOfRange { spot, min, max } => {
                let failure = failure(Reason::BetOutOfRange).with("spot_id", spot);
                failure.with("min", min).with("max", max)
            }
            Violation::TooManyBets => failure(Reason::TooManyBets).with("limit", MAX_BETS),
            Violation::NoBets => failure(Reason::NoBets),
        }
        .into()
    }

    fn describe_settings(settings: &Settings, described: &mut tables::v1::Settings) {
        super::describe_terms(&settings.terms, described);
        let (wheel, straight) = (settings.wheel, settings.wheel.bet_on([Pocket::ZERO]));
        described.roulette = Some(Box::new(tables::v1::RouletteRules {
            wheel: match wheel {
                Wheel::SingleZero => tables::v1::Wheel::SingleZero,
                Wheel::DoubleZero => tables::v1::Wheel::DoubleZero,
                Wheel::LaPartage => tables::v1::Wheel::LaPartage,
            } as i32,
            min_bet: settings.terms.min_bet.0,
            max_straight_bet: settings.max_straight_bet.0,
            betting_window: settings.terms.window.try_into().ok(),
            house_edge_millionths: straight.map_or(0, |bet| millionths(wheel.house_edge(bet))),
        }));
    }

    fn describe_round(record: &Record, round: &mut HandResult) {
        for (bettor, result) in record.bettors.iter().zip(&mut round.results) {
            result.expected = Some(-record.odds_cost(bettor));
        }
    }

    fn tally(event: &EventOf<Roulette>) -> Option<(&'static IntCounter, u64)> {
        match event {
            Event::Game(table::Event::Round(Some(view))) if view.result.is_some() => {
                Some((&Self::metrics().rounds, 1))
            }
            Event::RoundsVoided { rounds, .. } => {
                Some((&Self::metrics().voided_rounds, rounds.len() as u64))
            }
            _ => None,
        }
    }

    fn count(tables: &[tables::v1::TableSummary]) {
        Self::metrics().count(tables);
    }
}

impl HouseGame for HostedRoulette {
    fn metrics() -> &'static Metrics {
        static METRICS: LazyLock<Metrics> =
            LazyLock::new(|| Metrics::register(HostedRoulette::NAME));
        &METRICS
    }

    fn round(view: Option<View>) -> Option<house::table::Round> {
        view.map(round).map(house::table::Round::Roulette)
    }

    fn record(record: &Record, player: PlayerId) -> Option<house::RoundRecord> {
        let own = record.bettors.iter().find(|it| it.player == player)?;
        let (result, bettors) = (record.result_of(own), vec![own.clone()]);
        let view = View {
            bettors,
            ..record.view()
        };
        Some(house::RoundRecord {
            settings: Some(wire::settings::<Self>(&record.settings)),
            seat: own.seat.0.into(),
            staked: result.staked.0,
            net: result.net.0,
            odds_cost: record.odds_cost(own),
            round: Some(house::round_record::Round::Roulette(round(view))),
            ..Default::default()
        })
    }
}

fn pocket(pocket: Pocket) -> pb::Pocket {
    let color = match pocket {
        Pocket::ZERO | Pocket::DOUBLE_ZERO => pb::Color::Green,
        _ if pocket.is_red() => pb::Color::Red,
        _ => pb::Color::Black,
    };
    pb::Pocket {
        number: pocket.index().into(),
        label: pocket.to_string(),
        color: color.into(),
    }
}

fn bettor(bettor: Bettor, result: Option<(Pocket, Wheel)>) -> pb::Bettor {
    let bets = bettor.bets.into_iter().map(|(bet, chips)| pb::Bet {
        spot_id: bet.to_string(),
        amount: chips.0,
        net: result.map_or(0, |(pocket, wheel)| wheel.net(bet, chips, pocket).0),
    });
    let bets: Vec<_> = bets.collect();
    pb::Bettor {
        seat: bettor.seat.0.into(),
        player_id: bettor.player.to_string(),
        finished: bettor.is_finished,
        net: bets.iter().map(|bet| bet.net).sum(),
        bets,
    }
}

fn round(view: View) -> pb::Round {
    let bettors = view.bettors.into_iter();
    pb::Round {
        round_id: view.id.to_string(),
        commitment: view.commitment.0.to_vec(),
        close_time: view.closes_at.map(clock::to_proto),
        bettors: bettors.map(|who| bettor(who, view.result)).collect(),
        result: view.result.map(|(result, _)| pocket(result)),
        proof: view.proof.map(super::proof),
        scripted: view.is_scripted,
        earlier_results: view.earlier_results.into_iter().map(pocket).collect(),
    }
}

pub(crate) fn layout(settings: &Settings) -> pb::GetLayoutResponse {
    let spots = settings.wheel.bets().into_iter().map(|bet| pb::Spot {
        spot_id: bet.to_string(),
        kind: match bet.kind() {
            BetKind::Straight => pb::SpotKind::Straight,
            BetKind::Split => pb::SpotKind::Split,
            BetKind::Street => pb::SpotKind::Street,
            BetKind::Trio => pb::SpotKind::Trio,
            BetKind::Corner => pb::SpotKind::Corner,
            BetKind::FirstFour => pb::SpotKind::FirstFour,
            BetKind::FirstFive => pb::SpotKind::FirstFive,
            BetKind::SixLine => pb::SpotKind::SixLine,
            BetKind::Dozen => pb::SpotKind::Dozen,
            BetKind::Column => pb::SpotKind::Column,
            BetKind::EvenMoney => pb::SpotKind::EvenMoney,
        } as i32,
        numbers: bet.pockets().map(|pocket| pocket.index().into()).collect(),
        pays: bet.pays(),
        min_bet: settings.terms.min_bet.0,
        max_bet: settings.max_bet(bet).0,
        house_edge: settings.wheel.house_edge(bet),
    });
    pb::GetLayoutResponse {
        spots: spots.collect(),
        pockets: settings.wheel.clockwise().map(pocket).collect(),
    }
}
