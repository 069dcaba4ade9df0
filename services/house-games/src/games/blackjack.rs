//! Blackjack on the wire.

use std::sync::LazyLock;

use croupier_api::accounts::v1::HandResult;
use croupier_api::blackjack::v1 as pb;
use croupier_api::house::v1 as house;
use croupier_api::{cards, tables};
use croupier_blackjack::table::{
    Advice, Blackjack, Choice, Record, Settings, Turn, View, Violation,
};
use croupier_blackjack::{Action, Doubling, Holding, Next, Payout, Round};
use croupier_game::PlayerId;
use croupier_hosting::WaitingTurn;
use croupier_server::{Failure, Reason, clock};
use croupier_table::{Event, EventOf, Table};
use croupier_table_host::{Hosted, wire};
use prometheus::IntCounter;
use prost::Message;
use tonic::Status;

use super::HouseGame;
use super::odds::Solved;
use crate::metrics::Metrics;

/// Each choice, and its name on the wire.
pub(crate) const CHOICES: [(Choice, pb::Action); 7] = [
    (Choice::Play(Action::Stand), pb::Action::Stand),
    (Choice::Play(Action::Hit), pb::Action::Hit),
    (Choice::Play(Action::Double), pb::Action::Double),
    (Choice::Play(Action::Split), pb::Action::Split),
    (Choice::Play(Action::Surrender), pb::Action::Surrender),
    (Choice::Insure(true), pb::Action::Insure),
    (Choice::Insure(false), pb::Action::DeclineInsurance),
];

/// Blackjack, as `croupier-table-host` runs it.
pub struct HostedBlackjack;

impl Hosted for HostedBlackjack {
    type Rules = Blackjack;
    type Game = Table<Blackjack>;

    const NAME: &'static str = "blackjack";

    fn encode_event(view: Option<View>) -> Vec<u8> {
        super::encode_event(view.map(round).map(house::event::Kind::BlackjackChanged))
    }

    fn encode_table(common: tables::v1::Table, view: Option<View>) -> Vec<u8> {
        Self::table(common, view).encode_to_vec()
    }

    fn refusal_status(violation: Violation) -> Status {
        let failure = |reason| Failure::new(reason, violation);
        match violation {
            Violation::Bet(refusal) => return super::bet_status(refusal),
            Violation::OutOfRange { min, max } => {
                (failure(Reason::BetOutOfRange).with("min", min)).with("max", max)
            }
            Violation::TurnPassed => failure(Reason::TurnPassed),
            Violation::NotYourTurn(seat) => failure(Reason::NotYourTurn).with("seat", seat),
            Violation::NotAllowed => failure(Reason::IllegalAction).with("problem", "not_allowed"),
        }
        .into()
    }

    fn describe_settings(settings: &Settings, described: &mut tables::v1::Settings) {
        super::describe_terms(&settings.terms, described);
        described.pacing.get_or_insert_default().turn_timeout =
            settings.turn_timeout.try_into().ok();
        described.blackjack = Some(Box::new(rules(settings)));
    }

    fn describe_round(record: &Record, round: &mut HandResult) {
        let solved = Solved::of(record.settings.rules);
        for (bet, result) in record.bets.iter().zip(&mut round.results) {
            result.mistakes_cost = record.review(bet.seat, &solved.odds).mistakes_cost;
            result.expected = Some(-record.odds_cost(bet.amount) - result.mistakes_cost);
        }
    }

    fn open_turn(game: &Blackjack) -> Option<WaitingTurn> {
        game.turn().map(|(record, turn)| WaitingTurn {
            player: turn.player,
            // Each round counts its turns from 1.
            turn: u32::from_be_bytes(record.id.0.as_chunks().0[0]).wrapping_add(turn.id),
            deadline: Some(turn.deadline),
        })
    }

    fn tally(event: &EventOf<Blackjack>) -> Option<(&'static IntCounter, u64)> {
        match event {
            Event::Game(Some(view)) if view.cards.is_some() && view.turn.is_none() => {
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

impl HouseGame for HostedBlackjack {
    fn metrics() -> &'static Metrics {
        static METRICS: LazyLock<Metrics> =
            LazyLock::new(|| Metrics::register(HostedBlackjack::NAME));
        &METRICS
    }

    fn round(view: Option<View>) -> Option<house::table::Round> {
        view.map(round).map(house::table::Round::Blackjack)
    }

    fn record(record: &Record, player: PlayerId) -> Option<house::RoundRecord> {
        let position = record.bets.iter().position(|bet| bet.player == player)?;
        let view = record.view(None);
        let (bet, cards) = (record.bets[position], view.cards.as_ref()?);
        Some(house::RoundRecord {
            settings: Some(wire::settings::<Self>(&record.settings)),
            seat: bet.seat.0.into(),
            staked: cards.players()[position].staked().0,
            net: cards.nets()?[position].0,
            odds_cost: record.odds_cost(bet.amount),
            round: Some(house::round_record::Round::Blackjack(round(view))),
            ..Default::default()
        })
    }

    fn review(record: &Record, described: &mut house::RoundRecord) {
        let seat = wire::seat_number(described.seat);
        let review = record.review(seat, &Solved::of(record.settings.rules).odds);
        described.mistakes_cost = review.mistakes_cost;
        described.advice = review.advice.into_iter().map(advice).collect();
    }
}

fn rules(settings: &Settings) -> tables::v1::BlackjackRules {
    let rules = settings.rules;
    tables::v1::BlackjackRules {
        decks: rules.decks.into(),
        dealer_hits_soft_17: rules.dealer_hits_soft_17,
        blackjack_pays: match rules.blackjack_pays {
            Payout::ThreeToTwo => tables::v1::Payout::ThreeToTwo,
            Payout::SixToFive => tables::v1::Payout::SixToFive,
        } as i32,
        dealer_peeks: rules.dealer_peeks,
        doubling: match rules.doubling {
            Doubling::AnyTwo => tables::v1::Doubling::AnyTwo,
            Doubling::NineToEleven => tables::v1::Doubling::NineToEleven,
            Doubling::TenOrEleven => tables::v1::Doubling::TenOrEleven,
        } as i32,
        double_after_split: rules.double_after_split,
        max_hands: rules.max_hands.into(),
        resplit_aces: rules.resplit_aces,
        hit_split_aces: rules.hit_split_aces,
        surrender: rules.surrender,
        min_bet: settings.terms.min_bet.0,
        max_bet: settings.max_bet.0,
        betting_window: settings.terms.window.try_into().ok(),
        house_edge_millionths: settings.edge_millionths,
        allow_hints: settings.allow_hints,
    }
}

fn action(choice: Choice) -> i32 {
    let named = CHOICES.iter().find(|(each, _)| *each == choice);
    named.map_or(0, |(_, action)| *action as i32)
}

pub(crate) fn advice(advice: Advice) -> pb::Advice {
    let value = |(choice, expected_net)| pb::ActionValue {
        action: action(choice),
        expected_net,
    };
    pb::Advice {
        turn_id: advice.turn.cast_signed(),
        values: advice.values.into_iter().map(value).collect(),
    }
}

fn hand(shown: &[croupier_cards::Card], holding: Holding) -> pb::Hand {
    pb::Hand {
        cards: cards::encode(shown.iter().copied()),
        total: holding.total().cast_signed(),
        soft: holding.is_soft(),
        blackjack: holding.is_blackjack(),
        ..Default::default()
    }
}

fn turn(turn: Turn, cards: &Round) -> pb::Turn {
    let (hand, choices, insurance_cost) = match cards.next() {
        Next::Insurance { cost, .. } => (0, [true, false].map(Choice::Insure).into(), cost.0),
        Next::Action { hand, legal, .. } => (hand, legal.iter().map(Choice::Play).collect(), 0),
        Next::Over => (0, Vec::new(), 0),
    };
    pb::Turn {
        turn_id: turn.id.cast_signed(),
        seat: turn.seat.0.into(),
        hand: hand as i32,
        legal_actions: choices.into_iter().map(action).collect(),
        insurance_cost,
        deadline: Some(clock::to_proto(turn.deadline)),
    }
}

fn round(view: View) -> pb::Round {
    let bettors = view.bets.iter().map(|bet| pb::Player {
        seat: bet.seat.0.into(),
        player_id: bet.player.to_string(),
        bet: bet.amount.0,
        ..Default::default()
    });
    let decisions = view.decisions.iter().map(|decision| pb::Decision {
        seat: decision.seat.0.into(),
        hand: decision.hand.into(),
        action: action(decision.choice),
        automatic: decision.is_automatic,
    });
    let mut round = pb::Round {
        round_id: view.id.to_string(),
        commitment: view.commitment.0.to_vec(),
        phase: pb::Phase::Betting.into(),
        close_time: view.closes_at.map(clock::to_proto),
        players: bettors.collect(),
        decisions: decisions.collect(),
        proof: view.proof.map(super::proof),
        scripted: view.is_scripted,
        ..Default::default()
    };
    let Some(cards) = view.cards else {
        return round;
    };
    let (nets, dealer) = (cards.nets(), cards.dealer_shows());
    round.set_phase(
        nets.as_ref()
            .map_or(pb::Phase::Playing, |_| pb::Phase::Ended),
    );
    round.dealer = Some(hand(dealer, Holding::of(dealer.iter().copied())));
    round.turn = view.turn.map(|open| turn(open, &cards));
    for (position, (described, player)) in round.players.iter_mut().zip(cards.players()).enumerate()
    {
        let hands = player.hands.iter().map(|own| pb::Hand {
            bet: own.bet.0,
            surrendered: own.is_surrendered,
            net: cards.net_of(own).unwrap_or_default().0,
            ..hand(&own.cards, own.holding())
        });
        described.hands = hands.collect();
        described.insurance = player.insurance.0;
        described.net = nets.as_ref().map_or(0, |nets| nets[position].0);
    }
    round
}
