//! Deals one hand to bots, with no table and no clock.

use arrayvec::ArrayVec;
use croupier_cards::{Card, Holding};
use croupier_holdem::hand::{Action, Hand, History, Hole, Input, MAX_PLAYERS, Next, Setup};

use crate::arena::Failure;
use crate::{Habits, Situation, Story};

/// The cards of one hand.
pub(crate) struct Dealer<'a> {
    board: &'a [Card],
    holes: ArrayVec<Holding, MAX_PLAYERS>,
}

impl<'a> Dealer<'a> {
    /// The first five of `deck` are the board, and then each player has two.
    pub fn new(deck: &'a [Card], players: usize) -> Self {
        let (board, holes) = deck.split_at(5);
        let holes = holes.as_chunks().0.iter().take(players);
        Self {
            board,
            holes: holes.filter_map(|&[a, b]| Holding::new(a, b)).collect(),
        }
    }

    /// Each player's cards, by position.
    pub fn holes(&self) -> &[Holding] {
        &self.holes
    }

    /// Plays to the end, with `decide` taking every turn. Whoever cannot win a showdown mucks.
    pub fn play(
        &self,
        setup: Setup,
        habits: &[Habits],
        mut decide: impl FnMut(&Situation) -> Action,
    ) -> Result<(History, Story), Failure> {
        let mut history = History::new(setup);
        let mut story = Story::new(&history.setup);
        let mut hand = Hand::new(&history.setup, &mut |event| story.see(&event))?;
        loop {
            let input = match hand.next() {
                Next::Hole { position } => Input::Hole {
                    position,
                    cards: self.holes[position].cards().into(),
                },
                Next::Board { count, .. } => Input::Board {
                    cards: self.board[hand.board().len()..][..count].try_into()?,
                },
                Next::Action { position, legal } => {
                    let action = decide(&Situation {
                        story: &story,
                        position,
                        hole: self.holes[position],
                        legal,
                        habits,
                    });
                    Input::Act { position, action }
                }
                Next::Showdown {
                    position,
                    may_muck: true,
                } if !hand.can_win(position) => Input::Muck { position },
                Next::Showdown { position, .. } => Input::Show {
                    position,
                    cards: Hole::UNKNOWN,
                },
                Next::Over => return Ok((history, story)),
            };
            history.apply(&mut hand, input, &mut |event| story.see(&event))?;
        }
    }
}
