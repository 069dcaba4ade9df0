//! Chips on their way from the players to the main pot and the side pots.

use arrayvec::ArrayVec;
use croupier_game::Chips;
use serde::{Deserialize, Serialize};

use super::{Event, Hand, MAX_PLAYERS, Position, Positions, Setup, Status};

/// Chips in the middle, and who can win them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Pot {
    pub amount: Chips,
    pub eligible: Positions,
}

/// The main pot, then each side pot.
pub type Pots = ArrayVec<Pot, MAX_PLAYERS>;

impl Hand {
    pub(super) fn post_antes(&mut self, setup: &Setup, sink: &mut impl FnMut(Event)) {
        for (position, (player, entrant)) in
            self.players.iter_mut().zip(&setup.entrants).enumerate()
        {
            if entrant.ante.is_positive() {
                let amount = player.pay(entrant.ante);
                sink(Event::AntePosted {
                    position,
                    amount,
                    stack: player.stack,
                });
            }
        }
        if setup.trim_antes {
            self.refund_uncalled(sink);
            self.collect(sink);
        } else {
            let antes = self.players.iter_mut().map(|p| std::mem::take(&mut p.bet));
            self.dead_money = antes.sum();
            if self.dead_money.is_positive() {
                self.build_pots(sink);
            }
        }
    }

    /// Hands back whatever part of the largest bet nobody matched.
    pub(super) fn refund_uncalled(&mut self, sink: &mut impl FnMut(Event)) {
        let (mut position, mut largest, mut matched) = (0, Chips::ZERO, Chips::ZERO);
        for (index, player) in self.players.iter().enumerate() {
            matched = matched.max(player.bet.min(largest));
            if player.bet > largest {
                (position, largest) = (index, player.bet);
            }
        }
        let amount = largest - matched;
        if amount.is_positive() {
            let player = &mut self.players[position];
            player.bet = matched;
            player.stack += amount;
            sink(Event::Refunded {
                position,
                amount,
                bet: matched,
                stack: player.stack,
            });
        }
    }

    /// Moves the bets, if there are any, to the middle.
    pub(super) fn collect(&mut self, sink: &mut impl FnMut(Event)) {
        if self.players.iter().any(|player| player.bet.is_positive()) {
            for player in &mut self.players {
                player.staked += std::mem::take(&mut player.bet);
            }
            self.build_pots(sink);
        }
    }

    /// Cuts the stakes into one pot for each different amount that a contender has staked.
    fn build_pots(&mut self, sink: &mut impl FnMut(Event)) {
        self.pots.clear();
        let mut eligible = self.contenders();
        let mut potted = Chips::ZERO;
        while let Some(level) = eligible.iter().map(|p| self.players[p].staked).min() {
            let deeper = self.positions_where(|player| player.is_in() && player.staked > level);
            // The last pot also takes what folded players staked above every contender.
            let level = if deeper.is_empty() {
                Chips::MAX_AMOUNT
            } else {
                level
            };
            let stakes = self.players.iter().map(|player| player.staked.min(level));
            let total = self.dead_money + stakes.sum();
            if total > potted {
                let amount = total - potted;
                self.pots.push(Pot { amount, eligible });
            }
            (eligible, potted) = (deeper, total);
        }
        let pots = self.pots.clone();
        sink(Event::Collected { pots });
    }

    /// Takes a player out of the hand. A pot that nobody else contests is already theirs.
    pub(super) fn withdraw(&mut self, position: Position, status: Status) {
        self.players[position].status = status;
        for pot in &mut self.pots {
            if pot.eligible.len() > 1 {
                pot.eligible = pot.eligible.without(position);
            }
        }
    }
}
