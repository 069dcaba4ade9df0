//! What each action is worth, over one set of sampled deals.
//!
//! A deal gives every opponent a hand from their [`Reading`], and finishes the board. An action is
//! valued by letting each opponent answer it once, as their habits and that hand suggest.

use arrayvec::ArrayVec;
use croupier_cards::{Card, CardSet, Holding, evaluate_seven};
use croupier_holdem::hand::{MAX_PLAYERS, Position, Street};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{Rng, RngExt};

use crate::Situation;
use crate::felt::Felt;
use crate::habits::Policy;
use crate::landscape::{GRADES, Landscape, outs};
use crate::norm::Norm;
use crate::reading::{Reading, read_opponents};

/// Fewer deals are sampled in a crowd, which bounds the work.
const MAX_DEALS: usize = 800;
const MAX_HANDS: usize = 2400;
/// An opponent's raise is taken to be this many pots.
const EXPECTED_RAISE: f64 = 0.7;

/// One opponent in one deal.
#[derive(Clone, Copy)]
struct Rival {
    /// Their hand's place in their range, and its value among all hands.
    place: f32,
    value: f32,
    /// Decides their mixed choices.
    luck: f32,
    /// How our hand compares with theirs at the showdown.
    outcome: std::cmp::Ordering,
}

pub struct Forecast<'a> {
    situation: &'a Situation<'a>,
    opponents: ArrayVec<Position, MAX_PLAYERS>,
    /// Deal after deal, one for each opponent.
    rivals: Vec<Rival>,
}

/// How an opponent meets the action being valued.
struct Answerer {
    /// `None` if they have no decision to make.
    policy: Option<Policy>,
    /// A hand of this value is too good to fold, wherever it stands in their range.
    too_good: f32,
    may_raise: bool,
    /// Their chips in the pot if they fold, if they call, and if there is a raise which they call.
    invested: [f64; 3],
}

/// The deals that end one way, and our winnings in them.
#[derive(Clone, Copy, Default)]
struct Branch {
    deals: f64,
    winnings: f64,
    pots: f64,
    opponents: f64,
}

impl<'a> Forecast<'a> {
    pub fn new(situation: &'a Situation<'a>, rng: &mut Xoshiro256PlusPlus) -> Self {
        let (readings, landscape) = read_opponents(situation);
        let deals = MAX_DEALS.min(MAX_HANDS / readings.len().max(1));
        let pools: Vec<_> = readings
            .iter()
            .map(|reading| draw(reading, &landscape, deals, rng))
            .collect();
        let known = situation.board() | situation.hole.into();
        let board = &situation.story.board;
        let mut cards = [Card::ALL[0]; 7];
        cards[..board.len()].copy_from_slice(board);

        let mut rivals = Vec::with_capacity(deals * pools.len());
        for deal in 0..deals {
            let mut used = known;
            let mut hands = ArrayVec::<_, MAX_PLAYERS>::new();
            for pool in &pools {
                // A clash is redrawn a few times, and then let stand: these are estimates.
                let mut tries = (deal..deal + 4).map(|index| pool[index % deals]);
                let hand = tries.find(|(holding, _)| !used.intersects((*holding).into()));
                let hand = hand.unwrap_or(pool[deal]);
                used |= hand.0.into();
                hands.push(hand);
            }
            for card in &mut cards[board.len()..5] {
                *card = fresh_card(&mut used, rng);
            }
            let mut strength = |holding: Holding| {
                cards[5..].copy_from_slice(&holding.cards());
                evaluate_seven(&cards)
            };
            let own = strength(situation.hole);
            rivals.extend(hands.into_iter().map(|(holding, place)| Rival {
                place,
                value: landscape.value(holding) as f32,
                luck: rng.random(),
                outcome: own.cmp(&strength(holding)),
            }));
        }
        let opponents = readings.iter().map(|reading| reading.position).collect();
        Self {
            situation,
            opponents,
            rivals,
        }
    }

    /// The gain over folding, in big blinds, of a raise to this much, or else of a check or call.
    pub fn worth(&self, raise_to: Option<f64>) -> f64 {
        let (story, position) = (self.situation.story, self.situation.position);
        let mut felt = story.felt.clone();
        match raise_to {
            Some(to) => felt.raise(position, to, Norm::of(&felt.spot(position)).raise),
            None => felt.check_or_call(position),
        }
        let reraise = felt.bet
            + match story.is_fixed_limit() {
                true => story.blinds(story.structure.bet_size(felt.street)),
                false => EXPECTED_RAISE * (felt.spot(position).pot + felt.bet - story.felt.bet),
            };
        let answerers: ArrayVec<_, MAX_PLAYERS> = self
            .opponents
            .iter()
            .map(|&other| self.answerer(&felt, other, reraise))
            .collect();
        let own = felt.stakes[position];
        let raised_to = own.invested + (reraise - own.bet).min(own.stack);
        let [unopposed, called, raised] =
            self.play_out(&felt, &answerers, [own.invested, raised_to]);

        let sunk = story.felt.stakes[position].invested;
        let (cost, raised_cost) = (own.invested - sunk, raised_to - sunk);
        let depth = story.felt.spot(position).depth;
        let if_called = self.realise(called, depth - cost) - called.deals * cost;
        let if_raised = self.realise(raised, depth - raised_cost) - raised.deals * raised_cost;
        let total = unopposed.winnings - unopposed.deals * cost
            + if_called
            + if_raised.max(-raised.deals * cost);
        total / (unopposed.deals + called.deals + raised.deals)
    }

    fn answerer(&self, felt: &Felt, position: Position, reraise: f64) -> Answerer {
        let (stake, spot) = (felt.stakes[position], felt.spot(position));
        let invested = |bet: f64| stake.invested + (bet - stake.bet).clamp(0.0, stake.stack);
        let decides = stake.can_act() && !stake.answered;
        Answerer {
            policy: decides.then(|| self.situation.habits_of(position).policy(&spot, 0.0)),
            too_good: match felt.street {
                Street::Preflop => 0.97,
                _ => 0.72 + 0.45 * spot.price() as f32,
            },
            may_raise: spot.depth > spot.to_call,
            invested: [stake.invested, invested(felt.bet), invested(reraise)],
        }
    }

    /// Sorts the deals into those where everyone folds, where nobody raises, and the rest.
    fn play_out(&self, felt: &Felt, answerers: &[Answerer], own: [f64; 2]) -> [Branch; 3] {
        let folded = || felt.stakes.iter().filter(|stake| stake.folded);
        let dead =
            own.map(|own| felt.antes + folded().map(|stake| stake.invested.min(own)).sum::<f64>());
        let mut branches = [Branch::default(); 3];
        for rivals in self.rivals.chunks(answerers.len().max(1)) {
            let (mut staying, mut is_raised) = (0_u16, false);
            for (index, (rival, answerer)) in rivals.iter().zip(answerers).enumerate() {
                let (stays, raises) = answerer.answer(rival);
                staying |= u16::from(stays) << index;
                is_raised |= raises;
            }
            let level = usize::from(is_raised);
            let own = own[level];
            let invested = |index: usize| {
                let choice = usize::from(staying >> index & 1) * (1 + level);
                answerers[index].invested[choice].min(own)
            };
            // We win what lies above the stake of anyone who beats us: a side pot, or a refund.
            let (mut lost, mut sharers) = (0.0_f64, 1.0);
            for (index, rival) in rivals.iter().enumerate() {
                let stays = staying >> index & 1 == 1;
                lost = lost.max(invested(index) * f64::from(stays & rival.outcome.is_lt()));
                sharers += f64::from(stays & rival.outcome.is_eq());
            }
            let (mut pot, mut won, mut matched) = (
                dead[level],
                if lost > 0.0 { 0.0 } else { dead[level] },
                0.0_f64,
            );
            for stake in (0..rivals.len()).map(invested) {
                pot += stake;
                won += (stake - lost).max(0.0);
                matched = matched.max(stake);
            }
            let branch = &mut branches[usize::from(staying != 0) + level];
            branch.deals += 1.0;
            branch.winnings += (won + matched - lost) / sharers + own - matched;
            branch.pots += pot + own;
            branch.opponents += f64::from(staying.count_ones());
        }
        branches
    }

    /// Adjusts a showdown's winnings for the betting still to come. Strong hands and draws win more
    /// than their share of the pot, as does the last to act, while weak hands are bet out of it.
    fn realise(&self, branch: Branch, behind: f64) -> f64 {
        if branch.deals == 0.0 {
            return 0.0;
        }
        let spot = self.situation.spot();
        let rounds = [1.0, 1.0, 0.7, 0.0][spot.street as usize];
        let most = if self.situation.story.is_fixed_limit() {
            4.0
        } else {
            f64::MAX
        };
        let room = (behind.min(most) * branch.deals / branch.pots / 1.5).clamp(0.0, 1.0);
        let strength = (branch.winnings / branch.pots)
            .max(0.0)
            .powf(branch.deals / branch.opponents);
        let draw = f64::from(outs(self.situation.hole, self.situation.board()).min(9)) / 9.0;
        let position = if spot.last { 0.05 } else { -0.05 };
        let edge = 1.0 * (strength - 0.55) + 0.25 * draw + position;
        branch.winnings * (1.0 + rounds * room * edge)
    }
}

impl Answerer {
    /// Whether they stay in, and whether they raise.
    fn answer(&self, rival: &Rival) -> (bool, bool) {
        let Some(policy) = &self.policy else {
            return (true, false);
        };
        let place = f64::from(rival.place);
        let rate = if place >= policy.value {
            policy.value_rate
        } else {
            policy.bluff_rate
        };
        let raises = self.may_raise & (f64::from(rival.luck) < rate);
        (
            raises | (place >= policy.fold) | (rival.value >= self.too_good),
            raises,
        )
    }
}

/// Holdings in proportion to their weights, evenly spread, each with its place in the range.
fn draw(
    reading: &Reading,
    landscape: &Landscape,
    count: usize,
    rng: &mut Xoshiro256PlusPlus,
) -> Vec<(Holding, f32)> {
    let masses = reading.masses(landscape);
    let mut weaker = [0.0; GRADES];
    for grade in 1..GRADES {
        weaker[grade] = weaker[grade - 1] + masses[grade - 1];
    }
    let total = weaker[GRADES - 1] + masses[GRADES - 1];
    let (mut pool, mut due) = (Vec::with_capacity(count + 2), rng.random::<f32>());
    // A little over, so that rounding cannot leave the pool short.
    let scale = (count + 1) as f32 / total;
    for (holding, weight) in Holding::all().zip(reading.weights) {
        due += weight * scale;
        while due >= 1.0 {
            due -= 1.0;
            let grade = landscape.grade(holding);
            pool.push((
                holding,
                (weaker[grade] + masses[grade] * rng.random::<f32>()) / total,
            ));
        }
    }
    pool.shuffle(rng);
    pool
}

pub fn fresh_card(used: &mut CardSet, rng: &mut Xoshiro256PlusPlus) -> Card {
    loop {
        let card = Card::ALL[((u64::from(rng.next_u32()) * 52) >> 32) as usize];
        if used.insert(card) {
            return card;
        }
    }
}
