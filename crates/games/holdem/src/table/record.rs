//! What is kept of a hand, and what each viewer may learn from that.

use croupier_cards::Card;
use croupier_fair::{Bytes, Digest, Entropy, Proof, SealedDeck, board_index, hole_indices};
use croupier_game::{Chips, PlayerId, Timestamp};
use croupier_table::{RoundId, RoundRecord};
use serde::{Deserialize, Serialize};

use super::deal::Deal;
use super::{HandEvent, SeatNumber};
use crate::hand::{Hand, History, Input, PlayerFacts, Position};

/// The first half of the commitment to a hand's deck.
pub type HandId = RoundId;

/// Someone who was dealt in.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Dealt {
    pub seat: SeatNumber,
    pub player: PlayerId,
    pub name: String,
}

/// A hand with all its secrets. Cards leave it only through methods that take a viewer.
#[derive(Clone, Serialize, Deserialize)]
pub struct HandRecord {
    /// Counts the table's hands from 1.
    pub number: u64,
    /// When it was dealt.
    pub started_at: Timestamp,
    /// The table's name then.
    pub table_name: String,
    /// Whether only those dealt in may look it up.
    pub invite_only: bool,
    /// The id of the tournament that it was played in, if any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tournament: Option<String>,
    /// Where the button was.
    pub button: SeatNumber,
    /// Those dealt in, by position.
    pub players: Vec<Dealt>,
    pub(super) commitment: Digest,
    pub(super) deck: SealedDeck,
    pub(super) entropy: Entropy,
    pub(super) history: History,
    /// The indices of the inputs that the clock made.
    pub(super) timeouts: Vec<usize>,
    /// In a hand that a sandbox arranged: the cards by deal index, in place of the deck's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) stacked: Option<Vec<Card>>,
}

impl RoundRecord for HandRecord {
    fn id(&self) -> HandId {
        self.id()
    }

    fn started_at(&self) -> Timestamp {
        self.started_at
    }

    fn players(&self) -> Vec<PlayerId> {
        self.players.iter().map(|dealt| dealt.player).collect()
    }

    fn revision(&self) -> usize {
        self.revision()
    }
}

impl HandRecord {
    /// The hand's id.
    pub fn id(&self) -> HandId {
        Bytes(std::array::from_fn(|index| self.commitment.0[index]))
    }

    /// Grows when a player shows after the hand, so that the later record can replace the earlier.
    pub fn revision(&self) -> usize {
        self.history.inputs.len()
    }

    /// Where `player` was dealt in.
    pub fn position_of(&self, player: PlayerId) -> Option<Position> {
        self.players.iter().position(|dealt| dealt.player == player)
    }

    /// The stack at `position` before the blinds.
    pub fn starting_stack(&self, position: Position) -> Chips {
        self.history.setup.entrants[position].stack
    }

    /// What `position` won or lost; nothing until the hand is over.
    pub fn net(&self, position: Position) -> Chips {
        let finish = self.history.finishing_stacks.get(position);
        finish.map_or(Chips::ZERO, |stack| *stack - self.starting_stack(position))
    }

    /// What the house took from the pots.
    pub fn rake(&self) -> Chips {
        self.history.raked()
    }

    /// What everyone saw each player do, by position; `None` until the hand is over.
    pub fn facts(&self) -> Option<Vec<PlayerFacts>> {
        self.history.facts()
    }

    /// What `position` put into the pots of this hand, now over. An uncalled bet is not part of it.
    pub(super) fn staked(&self, hand: &Hand, position: Position) -> Chips {
        let (setup, bets) = (&self.history.setup, hand.players()[position].staked());
        let entrant = &setup.entrants[position];
        match setup.trim_antes {
            true => bets,
            false => bets + entrant.ante.min(entrant.stack),
        }
    }

    /// The community cards that were dealt.
    pub fn board(&self) -> impl Iterator<Item = Card> {
        self.history
            .inputs
            .iter()
            .flat_map(|input| match input {
                Input::Board { cards } => cards.as_slice(),
                _ => &[],
            })
            .copied()
    }

    /// The viewer's own cards.
    pub fn cards_of(&self, viewer: PlayerId) -> Option<[Card; 2]> {
        let own = self.position_of(viewer)?;
        self.history.inputs.iter().find_map(|input| match input {
            Input::Hole { position, cards } if *position == own => cards.both(),
            _ => None,
        })
    }

    /// The history, with only the cards that `viewer` saw.
    pub fn history(&self, viewer: PlayerId) -> History {
        self.history.seen_by(self.position_of(viewer))
    }

    /// Whether a sandbox arranged the hand.
    pub fn is_scripted(&self) -> bool {
        self.stacked.is_some()
    }

    /// The proof of the cards that `viewer` saw. A scripted hand has none.
    pub fn proof(&self, viewer: PlayerId) -> Option<Proof> {
        self.proof_at(self.position_of(viewer))
    }

    /// The same for whoever played at `own`, or for a spectator.
    pub(super) fn proof_at(&self, own: Option<Position>) -> Option<Proof> {
        let shown = self.history.inputs.iter().filter_map(|input| match input {
            Input::Show { position, .. } => Some(*position),
            _ => None,
        });
        let holes = shown.chain(own).flat_map(hole_indices);
        let board = (0..self.board().count()).map(|nth| board_index(self.players.len(), nth));
        (!self.is_scripted()).then(|| self.deck.shuffle(&self.entropy).proof(holes.chain(board)))
    }

    /// The hand's events as `viewer` was told them, less the turns.
    pub fn events(&self, viewer: PlayerId) -> Vec<HandEvent> {
        let mut unplayed = self.clone();
        unplayed.history = History::new(self.history.setup.clone());
        let mut told = Vec::new();
        if let Some(mut deal) = Deal::start(unplayed, &mut told) {
            let dealt = deal.record.revision();
            for (index, input) in self.history.inputs.iter().enumerate().skip(dealt) {
                // Each input was accepted once, in this same state.
                let _ = deal.apply(input.clone(), self.timeouts.contains(&index), &mut told);
            }
        }
        let seen = told
            .into_iter()
            .filter(|(audience, _)| audience.includes(Some(viewer)));
        seen.map(|(_, event)| event).collect()
    }
}
