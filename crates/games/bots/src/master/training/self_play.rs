//! Improves the networks by playing them against themselves.
//!
//! At each turn of a hand, the likely actions are each played out to the end with the same cards,
//! and the scores are moved towards those that did best.

use croupier_holdem::hand::{Deed, Hand, Position, Street};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, RngExt, SeedableRng};

use super::deal::{Board, Deal};
use super::game::{Game, Play};
use super::learner::Learner;
use super::tables::Table;
use crate::Story;
use crate::arena::Failure;
use crate::felt::Spot;
use crate::master::blueprint::{Blueprint, phase};
use crate::master::line;
use crate::master::menu::{CALL, Chances, FOLD, Menu, SLOTS, normalised};
use crate::master::network::{Inputs, Pass, Scores};

/// Tables take turns, so that a batch holds many kinds.
const TABLES: usize = 256;
const DEALS_PER_BOARD: u64 = 32;
const BATCH: usize = 512;
const RATE: f32 = 0.001;
const DECAY: f32 = 0.002;
/// The pots that it costs to make an action e times as likely as the imitation does, by street. It
/// rises, as a strategy that mixes too little is easiest to read late in a hand.
const CHARGES: [f32; 4] = [0.015, 0.015, 0.025, 0.04];
/// The same for entering a pot among strangers at a table like the recorded ones.
const OPENING_CHARGE: f32 = 0.06;
/// The imitation is taken to give every action at least this chance.
const FLOOR: f32 = 0.01;
/// How far the imitation is trusted at tables unlike the recorded ones.
const TRUST_ELSEWHERE: f32 = 0.7;
/// An action with at least this chance is played out at every turn.
const ALWAYS_TRIED: f32 = 0.125;
/// How often a player tries any action, to learn what follows it.
const EXPLORING: f64 = 0.06;
/// How often a raise is of a size that is not on the menu, so that all sizes are met.
const ODD_SIZES: f64 = 0.2;

type Dice = Xoshiro256PlusPlus;

pub fn improve(
    imitation: &Blueprint,
    hands: u64,
    rng: &mut Dice,
    mut progress: impl FnMut(u64),
) -> Result<Blueprint, Failure> {
    let mut blueprint = imitation.clone();
    let mut learners = [(); 2].map(|()| Learner::new(BATCH, DECAY));
    let mut tables: Vec<_> = (0..TABLES).map(|_| Table::new(rng)).collect();
    let mut board = Board::new(rng);
    for hand in 0..hands {
        if hand % DEALS_PER_BOARD == 0 {
            board = Board::new(rng);
            progress(hand);
        }
        let table = &mut tables[hand as usize % TABLES];
        let practice = Practice {
            blueprint: &blueprint,
            imitation,
            deal: Deal::new(&board, table.sitters.len(), rng),
            table,
        };
        let story = practice.play(&mut learners, rng)?;
        table.finish(&story, rng);
        let rate = RATE * (1.0 - hand as f32 / hands as f32);
        for (learner, network) in learners.iter_mut().zip(&mut blueprint.0) {
            learner.step_if_due(network, rate);
        }
    }
    Ok(blueprint)
}

/// One hand.
struct Practice<'a> {
    blueprint: &'a Blueprint,
    imitation: &'a Blueprint,
    table: &'a Table,
    deal: Deal<'a>,
}

/// What the network makes of one turn.
struct Turn {
    position: Position,
    spot: Spot,
    menu: Menu,
    inputs: Inputs,
    pass: Pass,
    chances: Chances,
}

impl Turn {
    fn play(&self, slot: usize) -> Play {
        let passive = if slot == FOLD { Play::Fold } else { Play::Call };
        self.menu.raise(slot).map_or(passive, Play::RaiseTo)
    }
}

impl Practice<'_> {
    fn play(&self, learners: &mut [Learner; 2], rng: &mut Dice) -> Result<Story, Failure> {
        let (setup, big_blind) = self.table.setup(rng);
        let mut story = Story::new(&setup);
        Hand::new(&setup, &mut |event| story.see(&event))?;
        let mut game = Game::new(&story, big_blind);
        let is_deep = setup
            .entrants
            .iter()
            .all(|entrant| story.blinds(entrant.stack) > 50.0);
        let is_familiar = is_deep && setup.entrants.len() > 3 && !story.is_fixed_limit();
        // Once a player has explored, the others would learn a false range for them.
        let mut explorer = None;
        while let Some(position) = game.turn {
            let turn = self.turn(&game, position);
            let (spot, mut chances) = (&turn.spot, turn.chances);
            if self.table.sitters[position].quirk.is_none()
                && explorer.is_none_or(|explorer| explorer == position)
            {
                if let Some(wish) = self.wish(&game, &turn, is_familiar, rng) {
                    let network = self.blueprint.on(spot.street);
                    learners[phase(spot.street)].wish(network, &turn.inputs, &turn.pass, &wish);
                }
                if rng.random_bool(EXPLORING) {
                    explorer = Some(position);
                    chances = normalised(chances.map(|chance| chance.powf(0.25)));
                }
            }
            let mut play = turn.play(draw(&chances, rng));
            if let (Play::RaiseTo(to), Some((least, most))) = (play, game.limits(position, spot))
                && rng.random_bool(ODD_SIZES)
            {
                let odd = spot.bet + (to - spot.bet) * rng.random_range(-1.0..0.8_f64).exp();
                play = Play::RaiseTo(odd.clamp(least, most));
            }
            if story.felt.street != spot.street {
                story.felt.open_round(spot.street);
            }
            match play {
                Play::Fold => story.act(position, Deed::Fold, 0.0),
                Play::Call => story.act(position, Deed::Call, spot.bet),
                Play::RaiseTo(to) => story.act(position, Deed::Raise, to),
            }
            game.play(position, spot, play);
        }
        let holes = self.deal.holes.iter().copied().enumerate();
        let left: Vec<_> = holes
            .filter(|(at, _)| !game.felt.stakes[*at].folded)
            .collect();
        if left.len() > 1 {
            story.board.extend(self.deal.board().iter().copied());
            story.shown = left;
        }
        Ok(story)
    }

    fn turn(&self, game: &Game, position: Position) -> Turn {
        let (spot, rival) = (game.felt.spot(position), line::rival(&game.felt, position));
        let (menu, quirk) = (
            game.menu(position, &spot),
            &self.table.sitters[position].quirk,
        );
        let departures = match quirk {
            Some(_) => &Default::default(),
            None => &self.table.sitters[rival].departures,
        };
        let inputs = game
            .line
            .inputs(&game.felt, (position, &spot), rival, departures);
        let inputs = line::with_cards(inputs, self.deal.inputs(position, spot.street));
        let pass = self.blueprint.on(spot.street).run(&inputs);
        let scores = quirk
            .as_ref()
            .map_or(pass.scores, |quirk| quirk.bend(&pass.scores, &spot));
        Turn {
            position,
            spot,
            menu,
            inputs,
            pass,
            chances: menu.chances(&scores),
        }
    }

    /// The gradient of the player's winnings, less the charge, with respect to the scores.
    ///
    /// An unlikely action is tried only now and then, and then counts for more.
    fn wish(&self, game: &Game, turn: &Turn, is_familiar: bool, rng: &mut Dice) -> Option<Scores> {
        let Turn { spot, chances, .. } = turn;
        let odds = chances.map(|chance| (chance / ALWAYS_TRIED).min(1.0));
        let counts: Scores = std::array::from_fn(|slot| match rng.random::<f32>() < odds[slot] {
            true => chances[slot] / odds[slot],
            false => 0.0,
        });
        let tried = || (0..SLOTS).filter(|&slot| counts[slot] > 0.0);
        tried().nth(1)?;

        let usual = turn
            .menu
            .chances(&self.imitation.on(spot.street).run(&turn.inputs).scores);
        let (pot, luck) = ((spot.pot + spot.to_call) as f32, rng.next_u64());
        let is_opening = spot.street == Street::Preflop && !spot.entered;
        let charge = match is_familiar && is_opening && !self.table.is_acquainted() {
            true => OPENING_CHARGE,
            false => CHARGES[spot.street as usize],
        };
        let trust = if is_familiar { 1.0 } else { TRUST_ELSEWHERE };
        let (mut results, mut worths) = ([None; SLOTS], [0.0; SLOTS]);
        for slot in tried() {
            let result = *results[turn.menu.first_like(slot)].get_or_insert_with(|| {
                let mut game = game.clone();
                game.play(turn.position, spot, turn.play(slot));
                self.play_out(game, turn.position, &mut Dice::seed_from_u64(luck)) as f32
            });
            let straying = chances[slot].ln() - trust * (usual[slot] + FLOOR).ln();
            worths[slot] = result - pot * charge * straying;
        }
        // Large pots matter more, but in full they would drown the rest in their luck.
        let scale = pot.powf(-0.7);
        Some(std::array::from_fn(|slot| {
            let leads = tried().map(|other| counts[other] * (worths[slot] - worths[other]));
            scale * counts[slot] * leads.sum::<f32>()
        }))
    }

    /// A sample of a player's result. A fold that would end their hand is weighed, not drawn.
    fn play_out(&self, mut game: Game, player: Position, rng: &mut Dice) -> f64 {
        let (mut result, mut share) = (0.0, 1.0);
        while let Some(position) = game.turn.filter(|_| !game.felt.stakes[player].folded) {
            let turn = self.turn(&game, position);
            let (mut chances, folds) = (turn.chances, f64::from(turn.chances[FOLD]));
            if (position == player || turn.spot.opponents == 1) && folds > 0.0 && folds < 0.85 {
                game.felt.stakes[position].folded = true;
                result += share * folds * self.deal.result(&game.felt, player);
                game.felt.stakes[position].folded = false;
                share *= 1.0 - folds;
                chances[FOLD] = 0.0;
                chances = normalised(chances);
            }
            game.play(position, &turn.spot, turn.play(draw(&chances, rng)));
        }
        result + share * self.deal.result(&game.felt, player)
    }
}

fn draw(chances: &Chances, rng: &mut Dice) -> usize {
    let mut left: f32 = rng.random();
    let drawn = chances.iter().position(|chance| {
        left -= chance;
        left < 0.0
    });
    drawn.unwrap_or(CALL)
}
