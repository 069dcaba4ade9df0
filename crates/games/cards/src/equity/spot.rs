//! The players and the known cards, checked once.

use std::collections::HashSet;

use crate::seven::Partial;
use crate::{Card, CardSet, Holding, Range};

/// The most players in one calculation.
pub const MAX_PLAYERS: usize = 9;
pub(super) const BOARD_CARDS: usize = 5;
/// How many holdings are tried in looking for one legal deal.
const SEARCH_LIMIT: usize = 1 << 20;

/// Why equity or outs cannot be worked out.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum EquityError {
    /// Too few players, or too many.
    #[error("give from {least} to {MAX_PLAYERS} players, not {given}")]
    PlayerCount {
        /// The fewest allowed.
        least: usize,
        /// How many there were.
        given: usize,
    },
    /// The board has this many cards.
    #[error("a board has at most {BOARD_CARDS} cards, not {0}")]
    BoardTooLong(usize),
    /// Outs were asked for on a board of this many cards.
    #[error("outs need a board of 3 or 4 cards, not {0}")]
    NoOuts(usize),
    /// A card is in two places.
    #[error("{0} appears twice")]
    Duplicate(Card),
    /// The deck runs out.
    #[error("{dead} dead cards leave too few to deal: with these players the limit is {limit}")]
    TooManyDead {
        /// How many there were.
        dead: usize,
        /// The most that would do.
        limit: usize,
    },
    /// The range at this index has no holdings.
    #[error("player {}'s range is empty", .0 + 1)]
    EmptyRange(usize),
    /// Every holding in a range needs a card that is elsewhere.
    #[error("player {}'s range is impossible without {cards}, which cannot be dealt to them", .player + 1)]
    Blocked {
        /// The range's index.
        player: usize,
        /// The cards in the way.
        cards: CardSet,
    },
    /// The ranges cannot all be dealt at once.
    #[error("the ranges are impossible together: there are too few of {0} to go round")]
    Incompatible(CardSet),
    /// The ranges can hardly ever be dealt at once, if at all.
    #[error("the ranges need the same cards so often that no legal deal was found: widen one")]
    Crowded,
    /// An exact answer was demanded, at too great a cost.
    #[error(
        "an exact answer would take {0:.1} times the limit of work: narrow the ranges, or use Monte Carlo"
    )]
    TooCostly(f64),
    /// The target for the standard error is out of bounds.
    #[error("the target error must be from 0 to 1, not {0}")]
    TargetError(f64),
    /// The number of samples is out of bounds.
    #[error("the number of samples must be from 1 to {limit}, not {0}", limit = super::MAX_SAMPLES)]
    SampleCount(u64),
}

/// The union of sets that must share no card.
pub(crate) fn gather(sets: impl IntoIterator<Item = CardSet>) -> Result<CardSet, EquityError> {
    sets.into_iter()
        .try_fold(CardSet::EMPTY, |all, set| match (all & set).iter().next() {
            Some(card) => Err(EquityError::Duplicate(card)),
            None => Ok(all | set),
        })
}

/// A holding that a player may have.
#[derive(Debug, Clone, Copy)]
pub(super) struct Candidate {
    pub holding: Holding,
    pub hand: Partial,
    pub weight: u16,
}

/// A question of equity: what each player may hold, the board so far, and the cards out of play.
#[derive(Debug, Clone)]
pub struct Spot {
    /// Each player's holdings, less those that known cards rule out. None is empty.
    pub(super) players: Vec<Vec<Candidate>>,
    pub(super) board: CardSet,
    /// The cards that may yet come on the board: not there, not dead and not certain to be held.
    pub(super) deck: CardSet,
}

impl Spot {
    /// Checks that the players can all be dealt in.
    pub fn new<'a>(
        ranges: impl IntoIterator<Item = &'a Range>,
        board: CardSet,
        dead: CardSet,
    ) -> Result<Self, EquityError> {
        let ranges: Vec<_> = ranges.into_iter().collect();
        if !(2..=MAX_PLAYERS).contains(&ranges.len()) {
            return Err(EquityError::PlayerCount {
                least: 2,
                given: ranges.len(),
            });
        }
        if board.len() > BOARD_CARDS {
            return Err(EquityError::BoardTooLong(board.len()));
        }
        if let Some(player) = ranges.iter().position(|range| range.is_empty()) {
            return Err(EquityError::EmptyRange(player));
        }
        let known_hands = ranges.iter().filter_map(|range| range.only());
        gather(known_hands.map(CardSet::from).chain([board, dead]))?;
        let limit = CardSet::DECK.len() - BOARD_CARDS - 2 * ranges.len();
        if dead.len() > limit {
            let dead = dead.len();
            return Err(EquityError::TooManyDead { dead, limit });
        }

        let mut players: Vec<_> = ranges.into_iter().map(candidates).collect();
        let deck = !remove_blocked(&mut players, board | dead)?;
        check_compatible(&players)?;
        Ok(Self {
            players,
            board,
            deck,
        })
    }

    pub(super) fn cards_to_come(&self) -> usize {
        BOARD_CARDS - self.board.len()
    }
}

fn candidates(range: &Range) -> Vec<Candidate> {
    let mut all = Vec::with_capacity(range.len());
    all.extend(range.units().map(|(holding, weight)| {
        let [high, low] = holding.cards();
        Candidate {
            holding,
            hand: Partial::from(high) + low.into(),
            weight,
        }
    }));
    all
}

/// The cards that are in every one of these holdings.
pub(super) fn certain(player: &[Candidate]) -> CardSet {
    player
        .iter()
        .fold(CardSet::DECK, |all, c| all & c.hand.cards)
}

fn possible(player: &[Candidate]) -> CardSet {
    player
        .iter()
        .fold(CardSet::EMPTY, |any, c| any | c.hand.cards)
}

/// Drops the holdings that need a card that is `gone` or that another player is certain to hold,
/// until none is left to drop. Returns all such cards.
fn remove_blocked(players: &mut [Vec<Candidate>], gone: CardSet) -> Result<CardSet, EquityError> {
    let mut held = [CardSet::EMPTY; MAX_PLAYERS];
    let mut taken = gone;
    loop {
        let before = taken;
        for (player, candidates) in players.iter_mut().enumerate() {
            let blocked = taken - held[player];
            let cards = possible(candidates) & blocked;
            candidates.retain(|candidate| !candidate.hand.cards.intersects(blocked));
            if candidates.is_empty() {
                return Err(EquityError::Blocked { player, cards });
            }
            held[player] = certain(candidates);
            taken |= held[player];
        }
        if taken == before {
            return Ok(taken);
        }
    }
}

/// Searches for one legal deal, narrowest range first.
fn check_compatible(players: &[Vec<Candidate>]) -> Result<(), EquityError> {
    let mut players: Vec<_> = players.iter().map(Vec::as_slice).collect();
    players.sort_by_key(|player| player.len());
    let mut search = Search {
        dead_ends: HashSet::new(),
        tries_left: SEARCH_LIMIT,
        deepest: 0,
    };
    if search.deal(&players, CardSet::EMPTY)? {
        return Ok(());
    }
    Err(EquityError::Incompatible(possible(players[search.deepest])))
}

struct Search {
    dead_ends: HashSet<CardSet>,
    tries_left: usize,
    /// The most players dealt in so far.
    deepest: usize,
}

impl Search {
    fn deal(&mut self, players: &[&[Candidate]], used: CardSet) -> Result<bool, EquityError> {
        let Some((player, others)) = players.split_first() else {
            return Ok(true);
        };
        self.deepest = self.deepest.max(used.len() / 2);
        for cards in player.iter().map(|candidate| candidate.hand.cards) {
            self.tries_left = self.tries_left.checked_sub(1).ok_or(EquityError::Crowded)?;
            if !cards.intersects(used)
                && !self.dead_ends.contains(&(used | cards))
                && self.deal(others, used | cards)?
            {
                return Ok(true);
            }
        }
        self.dead_ends.insert(used);
        Ok(false)
    }
}
