//! A round of betting: whose turn it is, and what they may do.

use croupier_game::Chips;
use serde::{Deserialize, Serialize};

use super::{
    Action, BlindKind, Deed, Event, Hand, Phase, Player, Position, Refusal, Setup, Status, Street,
    Structure,
};

/// One bet and four raises.
const FIXED_LIMIT_CAP: u8 = 5;

/// What the player to act may do, besides folding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Legal {
    /// The chips that a call adds, at most the stack. `None` means that the player may check.
    pub call: Option<Chips>,
    /// The bets or raises allowed, if any is.
    pub raise: Option<RaiseRange>,
}

/// The amounts that [`Action::RaiseTo`] may name, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct RaiseRange {
    pub min: Chips,
    pub max: Chips,
}

impl Legal {
    /// Whether the hand would accept `action`.
    pub fn allows(self, action: Action) -> bool {
        match action {
            Action::Fold => true,
            Action::Check => self.call.is_none(),
            Action::Call => self.call.is_some(),
            Action::RaiseTo(to) => self.raise.is_some_and(|r| (r.min..=r.max).contains(&to)),
        }
    }

    /// A call if there is a bet to match, and otherwise a check.
    pub fn check_or_call(self) -> Action {
        self.call.map_or(Action::Check, |_| Action::Call)
    }

    /// A fold if there is a bet to match, and otherwise a check.
    pub fn check_or_fold(self) -> Action {
        self.call.map_or(Action::Check, |_| Action::Fold)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Round {
    /// The bet to match. A short blind does not lower it.
    pub bet: Chips,
    /// The size of a full raise.
    pub step: Chips,
    /// The last bet that counted as a full one, on which a fixed-limit raise builds.
    pub full_bet: Chips,
    /// The full bets and raises so far.
    pub full_bets: u8,
    /// What short stacks left unpaid of their blinds, which pot-limit counts as paid.
    pub unpaid_blinds: Chips,
    /// Who acts first.
    pub opener: Position,
    /// The last to bet or raise, who shows first.
    pub aggressor: Option<Position>,
}

impl Round {
    fn new(step: Chips) -> Self {
        Self {
            bet: Chips::ZERO,
            step,
            full_bet: Chips::ZERO,
            full_bets: 0,
            unpaid_blinds: Chips::ZERO,
            opener: 0,
            aggressor: None,
        }
    }

    pub fn preflop(setup: &Setup) -> Self {
        let mut round = Self::new(setup.structure.bet_size(Street::Preflop));
        let blinds = (setup.entrants.iter().enumerate())
            .filter_map(|(position, entrant)| Some((entrant.blind?, position)))
            .map(|(blind, position)| (blind.amount, blind.kind, position));
        if let Some((amount, ..)) = blinds.clone().max() {
            round.bet = amount;
            round.full_bet = amount;
            round.full_bets = 1;
        }
        if let Some((amount, _, last)) = blinds.filter(|blind| blind.1 != BlindKind::Post).max() {
            round.opener = (last + 1) % setup.entrants.len();
            if !setup.structure.is_fixed() {
                round.step = round.step.max(amount);
            }
        }
        round
    }
}

impl Hand {
    pub(super) fn post_blinds(&mut self, setup: &Setup, sink: &mut impl FnMut(Event)) {
        // Heads-up, the button has the small blind, which is posted first.
        let count = self.players.len();
        let first = usize::from(count == 2);
        for position in (first..count).chain(0..first) {
            let Some(blind) = setup.entrants[position].blind else {
                continue;
            };
            let player = &mut self.players[position];
            let amount = player.pay(blind.amount);
            self.round.unpaid_blinds += blind.amount - amount;
            if amount.is_positive() {
                sink(Event::BlindPosted {
                    position,
                    kind: blind.kind,
                    amount,
                    stack: player.stack,
                });
            }
        }
    }

    pub(super) fn open_round(&mut self, sink: &mut impl FnMut(Event)) {
        self.round = Round::new(self.structure.bet_size(self.street));
        self.players.iter_mut().for_each(|p| p.acted = false);
        self.pass_turn(0, sink);
    }

    pub(super) fn legal(&self, position: Position) -> Legal {
        Legal {
            call: Some(self.to_call(position)).filter(|amount| amount.is_positive()),
            raise: self.raise_range(position).ok(),
        }
    }

    fn opponents(&self, position: Position) -> impl Iterator<Item = &Player> {
        (self.players.iter().enumerate())
            .filter(move |&(other, player)| other != position && player.is_in())
            .map(|(_, player)| player)
    }

    /// The largest bet that any opponent could match.
    fn cover(&self, position: Position) -> Chips {
        let reaches = self.opponents(position).map(Player::reach);
        reaches.max().unwrap_or_default()
    }

    pub(super) fn to_call(&self, position: Position) -> Chips {
        // Against all-in players alone, there is no reason to pay up a short blind.
        let bet = if self.opponents(position).any(Player::can_bet) {
            self.round.bet
        } else {
            self.cover(position)
        };
        let player = &self.players[position];
        (bet - player.bet).min(player.stack)
    }

    /// Whether adding this much to the bet counts as a full bet or raise.
    fn is_full(&self, increase: Chips) -> bool {
        let weight = if self.structure.is_fixed() { 2 } else { 1 };
        increase * weight >= self.round.step
    }

    pub(super) fn raise_range(&self, position: Position) -> Result<RaiseRange, Refusal> {
        let (round, player) = (&self.round, &self.players[position]);
        if player.reach() <= round.bet {
            return Err(Refusal::CannotAffordRaise);
        }
        if self.cover(position) <= round.bet {
            return Err(Refusal::NobodyToRaise);
        }
        if player.acted && !self.is_full(round.bet - player.bet) {
            return Err(Refusal::BettingNotReopened);
        }
        let least = round.bet + round.step;
        let (min, max) = match self.structure {
            Structure::NoLimit { .. } => (least, player.reach()),
            Structure::PotLimit { .. } => {
                let pot = self.total_pot() + round.unpaid_blinds + (round.bet - player.bet);
                (least, least.max(round.bet + pot))
            }
            Structure::FixedLimit { .. } if round.full_bets >= FIXED_LIMIT_CAP => {
                return Err(Refusal::BettingCapped);
            }
            Structure::FixedLimit { .. } => {
                let to = round.full_bet + round.step;
                (to, to)
            }
        };
        Ok(RaiseRange {
            min: min.min(player.reach()),
            max: max.min(player.reach()),
        })
    }

    pub(super) fn act(
        &mut self,
        position: Position,
        action: Action,
        sink: &mut impl FnMut(Event),
    ) -> Result<(), Refusal> {
        let (deed, amount) = match action {
            Action::Fold => {
                self.withdraw(position, Status::Folded);
                (Deed::Fold, Chips::ZERO)
            }
            Action::Check | Action::Call => {
                let to_call = self.to_call(position);
                match (action, to_call.is_positive()) {
                    (Action::Check, false) => (Deed::Check, Chips::ZERO),
                    (Action::Check, true) => return Err(Refusal::CannotCheck { to_call }),
                    (_, false) => return Err(Refusal::NothingToCall),
                    (_, true) => (Deed::Call, to_call),
                }
            }
            Action::RaiseTo(to) => (self.raise(position, to)?, to - self.players[position].bet),
        };
        let player = &mut self.players[position];
        player.pay(amount);
        player.acted = true;
        sink(Event::Acted {
            position,
            deed,
            amount,
            bet: player.bet,
            stack: player.stack,
        });
        self.pass_turn(position + 1, sink);
        Ok(())
    }

    fn raise(&mut self, position: Position, to: Chips) -> Result<Deed, Refusal> {
        let RaiseRange { min, max } = self.raise_range(position)?;
        if to < min {
            return Err(Refusal::RaiseTooSmall { min });
        }
        if to > max {
            return Err(Refusal::RaiseTooLarge { max });
        }
        let before = std::mem::replace(&mut self.round.bet, to);
        if !self.structure.is_fixed() {
            self.round.step = self.round.step.max(to - before);
        } else if self.is_full(to - self.round.full_bet) {
            self.round.full_bet = to;
            self.round.full_bets += 1;
        }
        self.round.aggressor = Some(position);
        Ok(if before.is_positive() {
            Deed::Raise
        } else {
            Deed::Bet
        })
    }

    /// Gives the turn to the first player from `start` with a decision to make, or ends the round.
    pub(super) fn pass_turn(&mut self, start: Position, sink: &mut impl FnMut(Event)) {
        let has_decision = |&position: &Position| {
            let player = &self.players[position];
            player.can_bet()
                && (!player.acted || player.bet < self.round.bet)
                && self.opponents(position).any(|p| p.reach() > player.bet)
        };
        match (start..self.players.len())
            .chain(0..start)
            .find(has_decision)
        {
            Some(position) => self.phase = Phase::Betting(position),
            None => {
                self.refund_uncalled(sink);
                self.collect(sink);
                self.round.bet = Chips::ZERO;
                self.proceed(sink);
            }
        }
    }
}
