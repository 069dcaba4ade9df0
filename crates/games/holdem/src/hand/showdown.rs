//! Showing, mucking and the payout.

use arrayvec::ArrayVec;
use croupier_cards::{Card, CardSet, Strength, best_five, evaluate};
use croupier_game::Chips;
use serde::{Deserialize, Serialize};

use super::{Event, Hand, Hole, Phase, Player, Position, Positions, Pot, Refusal, Status, Street};

/// A player's best hand.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MadeHand {
    /// Its value and its name.
    pub strength: Strength,
    /// The five cards that play, most significant first; two before the flop.
    pub cards: ArrayVec<Card, 5>,
}

impl MadeHand {
    fn of(cards: CardSet) -> Self {
        Self {
            strength: evaluate(cards),
            cards: best_five(cards),
        }
    }
}

impl Hand {
    /// A player's best hand with the board so far. It is as secret as their hole cards.
    pub fn best_hand(&self, position: Position) -> Option<MadeHand> {
        self.cards_of(position).map(MadeHand::of)
    }

    /// Whether a player could still win or share a pot, given only the hands shown so far.
    pub fn can_win(&self, position: Position) -> bool {
        let own = self.strength(position).filter(|_| self.board.is_full());
        let beats = |other: Position| {
            self.players[other].shown && own.is_some() && self.strength(other) > own
        };
        (self.pots.iter())
            .any(|pot| pot.eligible.contains(position) && !pot.eligible.iter().any(beats))
    }

    fn cards_of(&self, position: Position) -> Option<CardSet> {
        let hole = self.players.get(position)?.hole?.both()?;
        Some(hole.iter().chain(&self.board).collect())
    }

    fn strength(&self, position: Position) -> Option<Strength> {
        self.cards_of(position).map(evaluate)
    }

    pub(super) fn has_all_in(&self) -> bool {
        self.players.iter().any(Player::is_all_in)
    }

    /// Whether too few players have chips for any more betting.
    pub(super) fn is_run_out(&self) -> bool {
        self.positions_where(Player::can_bet).len() < 2
    }

    /// Moves on when no betting is due: to the next card, the next hand to show, or the payout.
    pub(super) fn proceed(&mut self, sink: &mut impl FnMut(Event)) {
        if self.contenders().len() < 2 {
            return self.pay_out(sink);
        }
        let river = self.street == Street::River;
        let face_down = self.positions_where(|player| player.is_in() && !player.shown);
        match face_down.first_from(self.round.aggressor.unwrap_or(0)) {
            Some(position) if river || self.is_run_out() => self.phase = Phase::Showdown(position),
            None if river => self.pay_out(sink),
            _ => self.phase = Phase::Board,
        }
    }

    pub(super) fn show(
        &mut self,
        position: Position,
        claimed: Hole,
        sink: &mut impl FnMut(Event),
    ) -> Result<(), Refusal> {
        if self.players[position].shown {
            return Err(Refusal::AlreadyShown);
        }
        let cards = self.identify(position, claimed)?;
        if !self.is_over() && self.street == Street::River && !self.board.is_full() {
            return Err(Refusal::UnknownCards);
        }
        let player = &mut self.players[position];
        player.hole = Some(cards.into());
        player.shown = true;
        sink(Event::Shown {
            position,
            cards,
            hand: MadeHand::of(cards.iter().chain(&self.board).collect()),
        });
        if !self.is_over() {
            self.proceed(sink);
        }
        Ok(())
    }

    /// A player's cards, from what was dealt and what they now claim to hold.
    pub(super) fn identify(&self, position: Position, claimed: Hole) -> Result<[Card; 2], Refusal> {
        let mut hole = self.players[position].hole.unwrap_or(Hole::UNKNOWN);
        if let [Some(first), Some(second)] = claimed.0
            && first == second
        {
            return Err(Refusal::DuplicateCard(first));
        }
        let dealt = hole.known();
        for card in claimed.0.into_iter().flatten() {
            if !dealt.contains(card) {
                let gap = hole.0.iter_mut().find(|slot| slot.is_none());
                *gap.ok_or(Refusal::NotTheCardsDealt)? = Some(card);
                self.check_fresh([card].into_iter())?;
            }
        }
        hole.both().ok_or(Refusal::UnknownCards)
    }

    pub(super) fn muck(&mut self, position: Position, sink: &mut impl FnMut(Event)) {
        self.withdraw(position, Status::Mucked);
        sink(Event::Mucked { position });
        self.proceed(sink);
    }

    fn winners(&self, pot: Pot) -> Positions {
        if pot.eligible.len() == 1 {
            return pot.eligible;
        }
        let best = pot.eligible.iter().map(|p| self.strength(p)).max();
        (pot.eligible.iter())
            .filter(|&position| Some(self.strength(position)) == best)
            .collect()
    }

    /// Takes any rake, and splits each pot on its own. Odd chips go one each, starting left of the
    /// button.
    fn pay_out(&mut self, sink: &mut impl FnMut(Event)) {
        self.raked = (self.rake).map(|rake| rake.take(&mut self.pots, self.street));
        while let Some(pot) = self.pots.pop() {
            let winners = self.winners(pot);
            let count = winners.len() as i64;
            // A pot of fewer chips than winners runs out before the last of them.
            for (rank, position) in (0..pot.amount.0).zip(winners.iter()) {
                let amount = pot.amount / count + Chips(i64::from(rank < pot.amount.0 % count));
                self.players[position].stack += amount;
                let Player { stack, shown, .. } = self.players[position];
                sink(Event::Awarded {
                    pot: self.pots.len(),
                    position,
                    amount,
                    stack,
                    hand: shown.then(|| self.best_hand(position)).flatten(),
                });
            }
        }
        self.phase = Phase::Over;
    }
}
