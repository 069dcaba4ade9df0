//! Plays a round again from its record on the wire, for `croupier verify`.

use std::time::Duration;

use anyhow::{Context, anyhow, bail, ensure};
use croupier_api::house::v1::{RoundRecord, round_record};
use croupier_api::tables::v1 as tables;
use croupier_api::{blackjack::v1 as blackjack_pb, roulette::v1 as roulette_pb};
use croupier_blackjack::table::{self as blackjack, Choice, Decision};
use croupier_blackjack::{Action, Doubling, HouseRules, Next, Payout, Value};
use croupier_fair::RoundSeed;
use croupier_game::{Chips, PlayerId, Timestamp};
use croupier_roulette::{Wheel, table as roulette};
use croupier_table::{BettingTerms, RoundId, SeatNumber};

use crate::games::blackjack::CHOICES;
use crate::games::{HostedBlackjack, HostedRoulette, HouseGame};

/// Far above any table's limit, and far below any overflow.
const MAX_BET: i64 = 1_000_000_000_000;
const MAX_PLAYERS: usize = 7;

/// What `given` must say of the round, of `staked` and of `net`, if `seed` is the round's. It takes
/// only the table's rules, the bets and the decisions from `given`.
pub fn replay(given: &RoundRecord, seed: RoundSeed) -> anyhow::Result<RoundRecord> {
    let settings = given.settings.clone().unwrap_or_default();
    let own = match given.round.as_ref().context("it holds no round")? {
        round_record::Round::Blackjack(round) => {
            let rules = settings.blackjack.context("it lacks settings.blackjack")?;
            let record = blackjack_record(round, &rules, seed)?;
            let own = (record.bets.iter()).find(|bet| i32::from(bet.seat.0) == given.seat);
            own.and_then(|bet| HostedBlackjack::record(&record, bet.player))
        }
        round_record::Round::Roulette(round) => {
            let rules = settings.roulette.context("it lacks settings.roulette")?;
            let record = roulette_record(round, &rules, seed)?;
            let own = (record.bettors.iter()).find(|it| i32::from(it.seat.0) == given.seat);
            own.and_then(|bettor| HostedRoulette::record(&record, bettor.player))
        }
    };
    own.with_context(|| format!("seat {} has no bet in it", given.seat))
}

fn blackjack_record(
    round: &blackjack_pb::Round,
    rules: &tables::BlackjackRules,
    seed: RoundSeed,
) -> anyhow::Result<blackjack::Record> {
    let (players, rules) = (&round.players, house_rules(rules)?);
    ensure!(
        players.len() <= MAX_PLAYERS && players.is_sorted_by(|a, b| a.seat < b.seat),
        "its players must be at most {MAX_PLAYERS}, in order of their seats"
    );
    let decision = |given: &blackjack_pb::Decision| {
        let named = CHOICES.iter().find(|(_, name)| *name == given.action());
        anyhow::Ok(Decision {
            seat: seat(given.seat)?,
            hand: 0,
            choice: named.context("a decision has no known action")?.0,
            is_automatic: given.automatic,
        })
    };
    let decisions = round.decisions.iter().map(decision);
    let decisions: Vec<_> = decisions.collect::<Result<_, _>>()?;
    let bet = |player: &blackjack_pb::Player| {
        let (seat, amount) = (seat(player.seat)?, chips(player.bet)?);
        let first_card = player.hands.first().and_then(|hand| hand.cards.first());
        let first_card = first_card.and_then(|card| croupier_cards::Card::try_from(*card).ok());
        let has_ace = first_card.is_some_and(|card| Value::from(card) == Value::ACE);
        let choices = decisions.iter().filter(|it| it.seat == seat);
        let choices = choices.map(|it| it.choice);
        anyhow::Ok(blackjack::Bet {
            seat,
            player: player_id(&player.player_id)?,
            amount,
            behind: least_behind(amount, choices, has_ace && !rules.hit_split_aces),
        })
    };
    let mut record = blackjack::Record {
        id: round_id(&round.round_id)?,
        started_at: Timestamp::default(),
        settings: blackjack::Settings {
            terms: unused_terms(),
            rules,
            edge_millionths: 0,
            max_bet: Chips(MAX_BET),
            turn_timeout: Duration::ZERO,
            allow_hints: false,
        },
        seed,
        script: Vec::new(),
        bets: players.iter().map(bet).collect::<Result<_, _>>()?,
        decisions,
    };
    let mut hands = Vec::new();
    let ended = record.replay(|round, _, _| {
        hands.push(match round.next() {
            Next::Action { hand, .. } => hand as u8,
            Next::Insurance { .. } | Next::Over => 0,
        });
    });
    let Ok(ended) = ended else {
        bail!(
            "decision {} is not one that the rules allow with the cards that the seeds give",
            hands.len()
        );
    };
    ensure!(
        ended.next() == Next::Over,
        "with the cards that the seeds give, the round needs more decisions than it has"
    );
    for (decision, hand) in record.decisions.iter_mut().zip(hands) {
        decision.hand = hand;
    }
    Ok(record)
}

/// A record does not say what chips a player had left, and the table skips a question whose only
/// point they cannot pay for. The least that covers every question they were asked replays alike.
fn least_behind(bet: Chips, choices: impl Iterator<Item = Choice>, aces_stand: bool) -> Chips {
    let (mut spent, mut least, mut has_split) = (Chips::ZERO, Chips::ZERO, false);
    for choice in choices {
        let (needed, paid) = match choice {
            Choice::Insure(true) => (bet / 2, bet / 2),
            Choice::Insure(false) => (bet / 2, Chips::ZERO),
            Choice::Play(action) if action.adds_bet() => (bet, bet),
            // Split aces that take no card have a turn only to be split again.
            Choice::Play(_) if has_split && aces_stand => (bet, Chips::ZERO),
            Choice::Play(_) => (Chips::ZERO, Chips::ZERO),
        };
        // No round spends this much, and a long list of decisions must not overflow.
        least = least.max(spent + needed).min(bet * 10);
        spent = (spent + paid).min(least);
        has_split |= choice == Choice::Play(Action::Split);
    }
    least
}

fn house_rules(rules: &tables::BlackjackRules) -> anyhow::Result<HouseRules> {
    let count = |name: &str, given: i32, max: u8| {
        let count = u8::try_from(given).ok().filter(|it| (1..=max).contains(it));
        count.with_context(|| format!("the rules' {name} must be from 1 to {max}, not {given}"))
    };
    Ok(HouseRules {
        decks: count("decks", rules.decks, HouseRules::MAX_DECKS)?,
        dealer_hits_soft_17: rules.dealer_hits_soft_17,
        blackjack_pays: match rules.blackjack_pays() {
            tables::Payout::ThreeToTwo => Payout::ThreeToTwo,
            tables::Payout::SixToFive => Payout::SixToFive,
            tables::Payout::Unspecified => bail!("the rules have no known blackjackPays"),
        },
        dealer_peeks: rules.dealer_peeks,
        doubling: match rules.doubling() {
            tables::Doubling::AnyTwo => Doubling::AnyTwo,
            tables::Doubling::NineToEleven => Doubling::NineToEleven,
            tables::Doubling::TenOrEleven => Doubling::TenOrEleven,
            tables::Doubling::Unspecified => bail!("the rules have no known doubling"),
        },
        double_after_split: rules.double_after_split,
        max_hands: count("maxHands", rules.max_hands, 4)?,
        resplit_aces: rules.resplit_aces,
        hit_split_aces: rules.hit_split_aces,
        surrender: rules.surrender,
    })
}

fn roulette_record(
    round: &roulette_pb::Round,
    rules: &tables::RouletteRules,
    seed: RoundSeed,
) -> anyhow::Result<roulette::Record> {
    let wheel = match rules.wheel() {
        tables::Wheel::SingleZero => Wheel::SingleZero,
        tables::Wheel::DoubleZero => Wheel::DoubleZero,
        tables::Wheel::LaPartage => Wheel::LaPartage,
        tables::Wheel::Unspecified => bail!("the rules have no known wheel"),
    };
    let bet = |given: &roulette_pb::Bet| {
        let unknown = || format!("the wheel's layout has no spot {:?}", given.spot_id);
        let spot = wheel.bet_named(&given.spot_id).with_context(unknown)?;
        anyhow::Ok((spot, chips(given.amount)?))
    };
    let bettor = |given: &roulette_pb::Bettor| {
        let most = roulette::MAX_BETS;
        ensure!(given.bets.len() <= most, "it has more than {most} bets");
        Ok(roulette::Bettor {
            seat: seat(given.seat)?,
            player: player_id(&given.player_id)?,
            bets: given.bets.iter().map(bet).collect::<Result<_, _>>()?,
            is_finished: given.finished,
        })
    };
    Ok(roulette::Record {
        id: round_id(&round.round_id)?,
        started_at: Timestamp::default(),
        settings: roulette::Settings {
            terms: unused_terms(),
            wheel,
            max_straight_bet: Chips(MAX_BET),
        },
        result: seed.draw(|below| wheel.spin(below)),
        seed,
        is_scripted: false,
        bettors: round.bettors.iter().map(bettor).collect::<Result<_, _>>()?,
    })
}

/// No card, number or payout depends on these.
fn unused_terms() -> BettingTerms {
    BettingTerms {
        name: String::new(),
        seat_count: u8::MAX,
        min_bet: Chips(1),
        min_buy_in: Chips(1),
        max_buy_in: Chips(MAX_BET),
        window: Duration::ZERO,
        round_pause: Duration::ZERO,
        max_absence: Duration::ZERO,
    }
}

fn round_id(text: &str) -> anyhow::Result<RoundId> {
    (text.parse()).map_err(|_| anyhow!("{text:?} is not a round's id"))
}

fn player_id(text: &str) -> anyhow::Result<PlayerId> {
    (text.parse()).map_err(|_| anyhow!("{text:?} is not a player's id"))
}

fn seat(number: i32) -> anyhow::Result<SeatNumber> {
    let seat = u8::try_from(number).ok().filter(|seat| *seat > 0);
    (seat.map(SeatNumber)).with_context(|| format!("there is no seat {number}"))
}

fn chips(amount: i64) -> anyhow::Result<Chips> {
    ensure!(
        (1..=MAX_BET).contains(&amount),
        "no table takes a bet of {amount}"
    );
    Ok(Chips(amount))
}
