//! One hand of Hold'em, from the blinds to the payout.
//!
//! A [`Hand`] holds no deck and no clock. It says what it needs [next](Hand::next), takes that
//! [`Input`] or refuses it and changes nothing, and reports each [`Event`] with the resulting numbers.
//!
//! ```
//! use croupier_game::Chips;
//! use croupier_holdem::hand::{Action, Blind, Entrant, Hand, Hole, Input, Next, Setup, Structure};
//!
//! let entrant = |blind| Entrant { stack: Chips(200), ante: Chips::ZERO, blind: Some(blind) };
//! let setup = Setup {
//!     structure: Structure::NoLimit { min_bet: Chips(2) },
//!     entrants: vec![entrant(Blind::big(Chips(2))), entrant(Blind::small(Chips(1)))],
//!     trim_antes: true,
//!     rake: None,
//! };
//! let mut events = Vec::new();
//! let mut sink = |event| events.push(event);
//! let mut hand = Hand::new(&setup, &mut sink)?;
//! while let Next::Hole { position } = hand.next() {
//!     hand.apply(&Input::Hole { position, cards: Hole::UNKNOWN }, &mut sink)?;
//! }
//! hand.apply(&Input::Act { position: 1, action: Action::Fold }, &mut sink)?;
//! assert_eq!(hand.next(), Next::Over);
//! assert_eq!(hand.stacks(), [Chips(201), Chips(199)]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod betting;
mod deal;
mod event;
mod facts;
mod history;
mod input;
mod player;
mod position;
mod pot;
mod rake;
mod recorded;
mod refusal;
mod setup;
mod showdown;

use arrayvec::ArrayVec;
use croupier_cards::Card;
use croupier_game::Chips;
use serde::{Deserialize, Serialize};

pub use betting::{Legal, RaiseRange};
pub use deal::{Hole, Street};
pub use event::{Deed, Event};
pub use facts::PlayerFacts;
pub use history::History;
pub use input::{Action, Input, Next};
pub use player::{Player, Status};
pub use position::{MAX_PLAYERS, Position, Positions};
pub use pot::{Pot, Pots};
pub use rake::Rake;
pub use refusal::Refusal;
pub use setup::{Blind, BlindKind, Entrant, Setup, SetupError, Structure};
pub use showdown::MadeHand;

use betting::Round;

/// A hand in progress, or just finished. It knows everybody's cards: never send it to a client.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hand {
    structure: Structure,
    players: ArrayVec<Player, MAX_PLAYERS>,
    board: ArrayVec<Card, 5>,
    street: Street,
    phase: Phase,
    round: Round,
    pots: Pots,
    /// Antes that belong to the main pot whoever paid them.
    dead_money: Chips,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    rake: Option<Rake>,
    /// What that came to, once the pots are paid.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    raked: Option<Chips>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Phase {
    Dealing(Position),
    Betting(Position),
    Board,
    Showdown(Position),
    Over,
}

impl Hand {
    /// Checks `setup`, and posts the antes and then the blinds.
    pub fn new(setup: &Setup, sink: &mut impl FnMut(Event)) -> Result<Self, SetupError> {
        setup.check()?;
        let mut hand = Self {
            structure: setup.structure,
            players: (setup.entrants.iter())
                .map(|entrant| Player::new(entrant.stack))
                .collect(),
            board: ArrayVec::new(),
            street: Street::Preflop,
            phase: Phase::Dealing(0),
            round: Round::preflop(setup),
            pots: Pots::new(),
            dead_money: Chips::ZERO,
            rake: setup.rake,
            raked: None,
        };
        hand.post_antes(setup, sink);
        hand.post_blinds(setup, sink);
        Ok(hand)
    }

    /// What the hand is waiting for.
    pub fn next(&self) -> Next {
        match self.phase {
            Phase::Dealing(position) => Next::Hole { position },
            Phase::Betting(position) => Next::Action {
                position,
                legal: self.legal(position),
            },
            Phase::Board => Next::Board {
                street: self.street.following(),
                count: self.street.following().new_cards(),
            },
            Phase::Showdown(position) => Next::Showdown {
                position,
                may_muck: !self.has_all_in(),
            },
            Phase::Over => Next::Over,
        }
    }

    /// Takes the input that [`next`](Self::next) asks for. Once the hand is over, it also takes a
    /// show from anyone whose cards are still face down.
    ///
    /// A refused input changes nothing and reports nothing.
    pub fn apply(&mut self, input: &Input, sink: &mut impl FnMut(Event)) -> Result<(), Refusal> {
        match (self.phase, input) {
            (Phase::Dealing(due), &Input::Hole { position, cards }) if position == due => {
                self.deal_hole(position, cards, sink)
            }
            (Phase::Board, Input::Board { cards }) => self.deal_board(cards, 0, sink),
            (Phase::Betting(due), &Input::Act { position, action }) if position == due => {
                self.act(position, action, sink)
            }
            (Phase::Showdown(due), &Input::Show { position, cards }) if position == due => {
                self.show(position, cards, sink)
            }
            (Phase::Showdown(due), &Input::Muck { position }) if position == due => {
                if self.has_all_in() {
                    return Err(Refusal::MustShow);
                }
                self.muck(position, sink);
                Ok(())
            }
            (Phase::Over, &Input::Show { position, cards }) if position < self.players.len() => {
                self.show(position, cards, sink)
            }
            _ => Err(self.out_of_turn()),
        }
    }

    fn out_of_turn(&self) -> Refusal {
        Refusal::OutOfTurn { next: self.next() }
    }

    /// The betting structure.
    pub fn structure(&self) -> Structure {
        self.structure
    }

    /// Everyone who was dealt in, by position.
    pub fn players(&self) -> &[Player] {
        &self.players
    }

    /// The chips behind, by position: the finishing stacks once the hand is over.
    pub fn stacks(&self) -> Vec<Chips> {
        self.players.iter().map(Player::stack).collect()
    }

    /// The community cards so far.
    pub fn board(&self) -> &[Card] {
        &self.board
    }

    /// The last street dealt.
    pub fn street(&self) -> Street {
        self.street
    }

    /// The main pot and then the side pots, without this round's bets. Empty once paid out.
    pub fn pots(&self) -> &[Pot] {
        &self.pots
    }

    /// The pots and this round's bets together.
    pub fn total_pot(&self) -> Chips {
        let collected: Chips = self.pots.iter().map(|pot| pot.amount).sum();
        collected + self.players.iter().map(Player::bet).sum()
    }

    /// What the house took from the pots; nothing until they are paid.
    pub fn raked(&self) -> Chips {
        self.raked.unwrap_or_default()
    }

    /// The bet to match in this round.
    pub fn current_bet(&self) -> Chips {
        self.round.bet
    }

    /// Whether the pots have been paid out.
    pub fn is_over(&self) -> bool {
        self.phase == Phase::Over
    }

    /// Those who have neither folded nor mucked.
    pub fn contenders(&self) -> Positions {
        self.positions_where(Player::is_in)
    }

    fn positions_where(&self, test: impl Fn(&Player) -> bool) -> Positions {
        (self.players.iter().enumerate())
            .filter(|(_, player)| test(player))
            .map(|(position, _)| position)
            .collect()
    }
}
