//! Hands that a sandbox has arranged.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use croupier_cards::Card;
use croupier_fair::{board_index, hole_indices};
use croupier_game::Chips;
use rand::CryptoRng;
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use super::rotation::{Candidate, Lineup, Rotation};
use super::{Context, Dealt, Move, RuleViolation, SeatNumber, bots};
use crate::hand::{History, Input, Setup};

/// What is to happen in a table's next hand.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Script {
    cards: StackedCards,
    moves: BTreeMap<SeatNumber, VecDeque<Move>>,
    /// The seats that show even a losing hand, and those that muck even a winning one.
    shows: BTreeSet<SeatNumber>,
    mucks: BTreeSet<SeatNumber>,
    /// Replaces the table's own blinds, for seats numbered by position.
    setup: Option<Setup>,
}

/// Cards that are all different. Those left out are random.
#[derive(Clone, Default, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct StackedCards {
    pub holes: BTreeMap<SeatNumber, Vec<Card>>,
    pub board: Vec<Card>,
}

/// What a sandbox asks of a table's next hand.
#[derive(Clone)]
pub enum Direction {
    /// Deal these cards.
    Stack(StackedCards),
    /// Have this bot do this.
    Bot(SeatNumber, Vec<Move>),
    /// Play this hand, seating a bot in each of its positions that is empty. People's moves are
    /// made for them unless `manual`.
    Replay {
        /// A hand that is legal.
        history: Box<History>,
        /// Whether people make their own moves.
        manual: bool,
    },
}

fn seat_at(position: usize) -> SeatNumber {
    SeatNumber(position as u8 + 1)
}

impl Script {
    fn of(history: &History) -> Self {
        let mut script = Self {
            setup: Some(history.setup.clone()),
            ..Self::default()
        };
        for input in &history.inputs {
            match *input {
                Input::Hole { position, cards } | Input::Show { position, cards } => {
                    let held = script.cards.holes.entry(seat_at(position)).or_default();
                    let named = cards.both().map_or_else(|| cards.known().into(), Vec::from);
                    if named.len() > held.len() {
                        *held = named;
                    }
                    if matches!(input, Input::Show { .. }) {
                        script.shows.insert(seat_at(position));
                    }
                }
                Input::Board { ref cards } => script.cards.board.extend(cards),
                Input::Act { position, action } => {
                    let moves = script.moves.entry(seat_at(position)).or_default();
                    moves.push_back(Move::Plain(action));
                }
                Input::Muck { position } => script.mucks.extend([seat_at(position)]),
            }
        }
        script
    }

    /// Whether the hand should wait for someone to see it.
    pub fn needs_audience(&self) -> bool {
        self.setup.is_some()
    }

    /// The recorded hand's blinds and order, if those who are ready still fit it.
    pub fn line_up(&self, ready: &[(Candidate, Chips)]) -> Option<(Lineup, Setup)> {
        let setup = self.setup.clone()?;
        let cast = setup
            .entrants
            .iter()
            .enumerate()
            .map(|(position, entrant)| (seat_at(position), entrant.stack));
        cast.eq(ready
            .iter()
            .map(|(candidate, stack)| (candidate.seat, *stack)))
            .then_some(())?;
        let button = seat_at(ready.len() - 1);
        let (small, big) = if ready.len() == 2 {
            (button, seat_at(0))
        } else {
            (seat_at(0), seat_at(1))
        };
        let lineup = Lineup {
            rotation: Rotation { button, small, big },
            players: ready.iter().map(|(candidate, _)| *candidate).collect(),
        };
        Some((lineup, setup))
    }

    /// Every card of the hand, by deal index.
    pub fn deck(&self, players: &[Dealt], rng: &mut dyn CryptoRng) -> Vec<Card> {
        let mut deck = vec![None; board_index(players.len(), 5)];
        let holes = players.iter().enumerate().flat_map(|(position, dealt)| {
            let cards = self.cards.holes.get(&dealt.seat).into_iter().flatten();
            hole_indices(position).into_iter().zip(cards)
        });
        let board = (0..5)
            .map(|nth| board_index(players.len(), nth))
            .zip(&self.cards.board);
        holes
            .chain(board)
            .for_each(|(index, card)| deck[index] = Some(*card));
        let mut rest: Vec<_> = Card::ALL
            .into_iter()
            .filter(|card| !deck.contains(&Some(*card)))
            .collect();
        rest.shuffle(rng);
        deck.into_iter()
            .filter_map(|card| card.or_else(|| rest.pop()))
            .collect()
    }

    /// Whether a seat mucks at the showdown, if that has been decided.
    pub fn mucks(&self, seat: SeatNumber) -> Option<bool> {
        (self.mucks.contains(&seat) || self.shows.contains(&seat))
            .then(|| self.mucks.contains(&seat))
    }

    pub fn next_move(&self, seat: SeatNumber) -> Option<Move> {
        self.moves.get(&seat)?.front().copied()
    }

    pub fn forget_moves(&mut self, seat: SeatNumber) {
        self.moves.remove(&seat);
    }

    /// Crosses off a seat's next move, whoever made it.
    pub fn take_move(&mut self, seat: SeatNumber) {
        self.moves.get_mut(&seat).and_then(VecDeque::pop_front);
    }
}

/// Adds to the script of the next hand.
pub(super) fn direct(
    next: &mut Option<Box<Script>>,
    direction: Direction,
    table: &mut Context<'_, '_>,
) -> Result<(), RuleViolation> {
    match direction {
        Direction::Stack(cards) => next.get_or_insert_default().cards = cards,
        Direction::Bot(number, moves) => {
            bots::check_is_bot(number, table)?;
            (next.get_or_insert_default().moves).insert(number, moves.into());
        }
        Direction::Replay { history, manual } => {
            let mut script = Script::of(&history);
            (script.moves).retain(|seat, _| !manual || table.seats().get(*seat).is_none());
            for (position, entrant) in history.setup.entrants.iter().enumerate() {
                if table.seats().get(seat_at(position)).is_none() {
                    bots::seat(seat_at(position), (None, None), entrant.stack, table);
                }
            }
            *next = Some(script.into());
        }
    }
    Ok(())
}
