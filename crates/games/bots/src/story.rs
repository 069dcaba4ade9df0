//! The public course of a hand.

use arrayvec::ArrayVec;
use croupier_cards::{Card, CardSet, Holding};
use croupier_game::Chips;
use croupier_holdem::hand::{Deed, Event, Hand, History, Position, Setup, Street, Structure};

use crate::felt::{Felt, Spot, Stake};
use crate::norm::Norm;

/// What everyone at the table has seen of a hand. It has no place for a face-down card.
#[derive(Clone, Debug)]
pub struct Story {
    pub(crate) structure: Structure,
    pub(crate) felt: Felt,
    pub(crate) board: ArrayVec<Card, 5>,
    pub(crate) moves: Vec<Move>,
    pub(crate) shown: Vec<(Position, Holding)>,
}

/// One turn in the betting.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Move {
    pub position: Position,
    pub spot: Spot,
    pub deed: Deed,
    /// As much of a bet or raise as anyone can call, in pots.
    pub size: f64,
    /// Whether there were chips left to raise with, and to call a raise.
    pub could_raise: bool,
}

impl Move {
    pub fn is_raise(&self) -> bool {
        matches!(self.deed, Deed::Bet | Deed::Raise)
    }
}

impl Story {
    /// A hand before its antes and blinds.
    pub fn new(setup: &Setup) -> Self {
        let big_blind = setup.structure.bet_size(Street::Preflop).0 as f64;
        let count = |chips: Chips| chips.0 as f64 / big_blind;
        let stakes = setup.entrants.iter().map(|entrant| Stake {
            stack: count(entrant.stack),
            ..Stake::default()
        });
        let blinds = setup.entrants.iter().filter_map(|entrant| entrant.blind);
        Self {
            structure: setup.structure,
            felt: Felt {
                stakes: stakes.take(croupier_holdem::hand::MAX_PLAYERS).collect(),
                antes: 0.0,
                street: Street::Preflop,
                bet: blinds.map(|blind| count(blind.amount)).fold(0.0, f64::max),
                raises: 0,
                callers: 0,
                aggressor: None,
                aggressor_width: 1.0,
            },
            board: ArrayVec::new(),
            moves: Vec::new(),
            shown: Vec::new(),
        }
    }

    /// The story so far, unless the history breaks the rules.
    pub fn of(history: &History) -> Option<Self> {
        let mut story = Self::new(&history.setup);
        let mut see = |event| story.see(&event);
        let mut hand = Hand::new(&history.setup, &mut see).ok()?;
        for input in &history.inputs {
            hand.apply(input, &mut see).ok()?;
        }
        Some(story)
    }

    /// Takes in the hand's next event. A deal of hole cards is ignored.
    pub fn see(&mut self, event: &Event) {
        match *event {
            Event::AntePosted {
                position,
                amount,
                stack,
            } => {
                self.felt.antes += self.blinds(amount);
                self.felt.stakes[position].stack = self.blinds(stack);
            }
            Event::BlindPosted {
                position,
                amount,
                stack,
                ..
            } => {
                self.felt.put(position, self.blinds(amount));
                self.correct(position, amount, stack);
            }
            Event::Acted {
                position,
                deed,
                bet,
                stack,
                ..
            } => {
                self.act(position, deed, self.blinds(bet));
                self.correct(position, bet, stack);
            }
            Event::Refunded {
                position,
                amount,
                bet,
                stack,
            } => {
                self.felt.stakes[position].invested -= self.blinds(amount);
                self.correct(position, bet, stack);
            }
            Event::BoardDealt { street, ref cards } => {
                self.board.extend(cards.iter().copied());
                self.felt.open_round(street);
            }
            Event::Shown {
                position,
                cards: [a, b],
                ..
            } => {
                self.shown
                    .extend(Holding::new(a, b).map(|holding| (position, holding)));
            }
            _ => {}
        }
    }

    pub(crate) fn act(&mut self, position: Position, deed: Deed, bet: f64) {
        let spot = self.felt.spot(position);
        self.moves.push(Move {
            position,
            spot,
            deed,
            size: spot.size_of(bet - self.felt.stakes[position].bet),
            could_raise: spot.depth > spot.to_call + 1e-9,
        });
        match deed {
            Deed::Fold => self.felt.stakes[position].folded = true,
            Deed::Check | Deed::Call => self.felt.check_or_call(position),
            Deed::Bet | Deed::Raise => self.felt.raise(position, bet, Norm::of(&spot).raise),
        }
    }

    /// Takes the hand's own numbers, so that rounding never leaves a sliver of a stack or a bet.
    fn correct(&mut self, position: Position, bet: Chips, stack: Chips) {
        self.felt.stakes[position].bet = self.blinds(bet);
        self.felt.stakes[position].stack = self.blinds(stack);
    }

    pub(crate) fn big_blind(&self) -> f64 {
        self.structure.bet_size(Street::Preflop).0 as f64
    }

    pub(crate) fn blinds(&self, chips: Chips) -> f64 {
        chips.0 as f64 / self.big_blind()
    }

    pub(crate) fn is_fixed_limit(&self) -> bool {
        matches!(self.structure, Structure::FixedLimit { .. })
    }

    /// The board as it stood on `street`.
    pub(crate) fn board_on(&self, street: Street) -> CardSet {
        self.board
            .iter()
            .take([0, 3, 4, 5][street as usize])
            .collect()
    }

    /// Whether a player put in chips by choice before the flop, and whether they raised there.
    pub(crate) fn preflop_play(&self, position: Position) -> (bool, bool) {
        let preflop = self
            .moves
            .iter()
            .take_while(|m| m.spot.street == Street::Preflop);
        let mut own = preflop.filter(|m| m.position == position);
        let raised = own.clone().any(Move::is_raise);
        (raised || own.any(|m| m.deed == Deed::Call), raised)
    }
}
