//! Tournament play before the flop, when a stack is at stake: all-in or fold, whichever is worth
//! more in prizes by the independent chip model.

mod matchups;
mod outcomes;
mod push;

use croupier_holdem::hand::{Action, Deed, Position, Street, Structure};
use croupier_holdem::table::BotLevel;
use croupier_tournament::Prospects;
use rand::Rng;

use crate::felt::Spot;
use crate::story::Move;
use crate::{Player, Situation, Strategy};
use matchups::{KINDS, MATCHUPS};
use outcomes::Outcomes;
use push::Push;

/// With at most this many big blinds at risk, the only raise is all-in.
const SHORT: f64 = 15.0;
/// Whoever has bet this share of what they can lose will not fold.
const COMMITTED: f64 = 1.0 / 3.0;
/// A raise of this share of it is read as an all-in.
const NEARLY_ALL: f64 = 0.8;
/// A call that must win no more than this share of the pot is left to ordinary play.
const CHEAP: f64 = 0.25;
/// The equity given up for each player who may still wake up with a hand.
const RISK_BEHIND: f64 = 0.005;

impl Player {
    /// Decides at a tournament's table. Beginners and baselines play as they do anywhere.
    ///
    /// The first call in a process also samples a table of equities, from 60,000 deals.
    pub fn decide_in_tournament(
        &self,
        situation: &Situation,
        prospects: &Prospects,
        rng: &mut (impl Rng + ?Sized),
    ) -> Action {
        let knows = matches!(self.strategy, Strategy::Level(level) if level != BotLevel::Beginner);
        let action = knows.then(|| push_or_fold(situation, prospects)).flatten();
        action.unwrap_or_else(|| self.decide(situation, rng))
    }
}

/// Gives nothing where ordinary play will do.
fn push_or_fold(situation: &Situation, prospects: &Prospects) -> Option<Action> {
    let (story, spot) = (situation.story, situation.spot());
    if spot.street != Street::Preflop || !matches!(story.structure, Structure::NoLimit { .. }) {
        return None;
    }
    situation.legal.call?;
    let turn = Turn {
        situation,
        prospects,
        spot,
        rank: MATCHUPS.rank(situation.hole.cards()),
        is_short: spot.depth + story.felt.stakes[situation.position].bet <= SHORT,
    };
    match story.felt.aggressor {
        Some(raiser) => turn.answer(raiser),
        None => turn.open(),
    }
}

struct Turn<'a> {
    situation: &'a Situation<'a>,
    prospects: &'a Prospects,
    spot: Spot,
    rank: usize,
    is_short: bool,
}

impl Turn<'_> {
    fn outcomes(&self) -> Outcomes<'_> {
        Outcomes::new(self.situation.story, self.prospects)
    }

    fn all_in(&self) -> Action {
        self.situation.raise_to(f64::INFINITY)
    }

    /// The others for whom `is_in` holds, in order of play after `player`.
    fn after(
        &self,
        player: Position,
        is_in: impl Fn(&Position) -> bool,
    ) -> impl Iterator<Item = Position> {
        let players = self.situation.story.felt.stakes.len();
        (player + 1..players).chain(0..player).filter(is_in)
    }

    fn opponents(&self) -> impl Iterator<Item = Position> {
        let stakes = &self.situation.story.felt.stakes;
        self.after(self.situation.position, |&other| !stakes[other].folded)
    }

    fn open(&self) -> Option<Action> {
        if !self.is_short {
            return None;
        }
        let players = (self.situation.position, self.opponents().last()?);
        let opponents = self.opponents().map(|other| (other, KINDS));
        let pays = Push::new(&self.outcomes(), players, opponents).pays(self.rank);
        Some(if pays { self.all_in() } else { Action::Fold })
    }

    fn answer(&self, raiser: Position) -> Option<Action> {
        let (stakes, spot) = (&self.situation.story.felt.stakes, self.spot);
        let at_risk = (stakes[self.situation.position].reach()).min(stakes[raiser].reach());
        // Against a small all-in, a deep stack has a hand to play with the others who are deep.
        let is_deep = !self.is_short && spot.bet < COMMITTED * spot.depth;
        if spot.bet < COMMITTED * at_risk {
            let short = self.is_short.then(|| self.range_of(raiser, at_risk));
            self.push_back(raiser, short?)
        } else if is_deep && spot.callers > 0 {
            None
        } else if !self.call_pays(raiser, self.range_of(raiser, at_risk)) {
            Some(Action::Fold)
        } else {
            Some(if is_deep { Action::Call } else { self.all_in() })
        }
    }

    /// Answers a raiser who can still fold. Those who called are taken to hold as much as they do.
    fn push_back(&self, raiser: Position, width: usize) -> Option<Action> {
        let stakes = &self.situation.story.felt.stakes;
        let holding = |other: Position| (other, if stakes[other].entered { width } else { KINDS });
        let players = (self.situation.position, raiser);
        if Push::new(&self.outcomes(), players, self.opponents().map(holding)).pays(self.rank) {
            return Some(self.all_in());
        }
        // The big blind may still have the price to see a flop.
        (self.spot.price() > CHEAP).then_some(Action::Fold)
    }

    /// Whether to play for the whole stack against a raiser who will not fold.
    fn call_pays(&self, raiser: Position, width: usize) -> bool {
        let (own, outcomes) = (self.situation.position, self.outcomes());
        let crowd = 1.0 + 0.6 * f64::from(self.spot.callers);
        let equity = MATCHUPS.equity(self.rank, width).powf(crowd);
        let equity = equity - RISK_BEHIND * self.spot.behind as f64;
        outcomes.showdown(own, raiser).value(equity) > outcomes.uncontested(own, raiser)
    }

    /// The hands with which a sound player would have made the last raise.
    fn range_of(&self, raiser: Position, at_risk: f64) -> usize {
        if self.spot.raises > 1 {
            // A quarter of all hands with 10 big blinds, a tenth with 25, and fewer for each raise.
            let share = (2.5 / at_risk).clamp(0.04, 0.35) / f64::from(self.spot.raises - 1);
            return MATCHUPS.width_of(share);
        }
        let pushed = self.first_push(raiser).map(|push| push.width());
        pushed.unwrap_or_else(|| MATCHUPS.width_of(self.spot.aggressor_width))
    }

    /// The choice that the only raiser had, if they went all-in or nearly so.
    fn first_push(&self, raiser: Position) -> Option<Push> {
        let moves = &self.situation.story.moves;
        let (earlier, since) = moves.split_at(moves.iter().position(Move::is_raise)?);
        let faced = since[0].spot;
        let had_bet = faced.bet - faced.to_call;
        if self.spot.bet < NEARLY_ALL * (had_bet + faced.depth) {
            return None;
        }
        let mut outcomes = self.outcomes();
        outcomes.take_back(raiser, had_bet);
        for caller in since.iter().filter(|turn| turn.deed == Deed::Call) {
            // Near enough: a blind or a limp counts as one big blind.
            let had_bet = caller.spot.blind || caller.spot.entered;
            outcomes.take_back(caller.position, had_bet.into());
        }
        let folds = || earlier.iter().filter(|turn| turn.deed == Deed::Fold);
        let was_in = |&other: &Position| folds().all(|turn| turn.position != other);
        let players = (raiser, self.after(raiser, was_in).last()?);
        let opponents = self.after(raiser, was_in).map(|other| (other, KINDS));
        Some(Push::new(&outcomes, players, opponents))
    }
}
