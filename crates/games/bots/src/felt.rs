//! The chips of a hand as anyone can see them, counted in big blinds.

use arrayvec::ArrayVec;
use croupier_holdem::hand::{MAX_PLAYERS, Position, Street};

/// One player's chips.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stake {
    pub stack: f64,
    /// In this round.
    pub bet: f64,
    /// In all rounds, without the ante.
    pub invested: f64,
    pub folded: bool,
    /// Whether they have acted since the last bet or raise.
    pub answered: bool,
    /// Whether they have put in chips by choice.
    pub entered: bool,
}

impl Stake {
    /// The largest bet that they can make in this round.
    pub fn reach(&self) -> f64 {
        self.bet + self.stack
    }

    pub fn can_act(&self) -> bool {
        !self.folded && self.stack > 0.0
    }
}

#[derive(Clone, Debug)]
pub struct Felt {
    pub stakes: ArrayVec<Stake, MAX_PLAYERS>,
    pub antes: f64,
    pub street: Street,
    /// The bet to match.
    pub bet: f64,
    /// The bets and raises made by choice in this round.
    pub raises: u8,
    /// The calls since the last of those.
    pub callers: u8,
    /// The last to bet or raise, in this round or before.
    pub aggressor: Option<Position>,
    /// The share of their hands with which a sound player would have done so.
    pub aggressor_width: f64,
}

/// What a player faces, whatever their cards.
#[derive(Clone, Copy, Debug)]
pub struct Spot {
    pub street: Street,
    pub bet: f64,
    pub raises: u8,
    pub callers: u8,
    pub to_call: f64,
    /// As much of the pot as the player can win.
    pub pot: f64,
    /// The most that they can yet lose.
    pub depth: f64,
    pub opponents: usize,
    /// Those who will act after them, if nobody raises.
    pub behind: usize,
    /// Whether they act last in later rounds.
    pub last: bool,
    /// Whether they act after the aggressor in later rounds.
    pub after_aggressor: bool,
    pub is_aggressor: bool,
    pub aggressor_width: f64,
    pub entered: bool,
    /// Whether they have a blind in the pot, and nothing else.
    pub blind: bool,
}

impl Spot {
    /// The share of the pot that a call must win to break even.
    pub fn price(&self) -> f64 {
        self.to_call / (self.pot + self.to_call).max(f64::MIN_POSITIVE)
    }

    /// As much of a raise as anyone can call, in pots, if the player adds this much to their bet.
    pub fn size_of(&self, added: f64) -> f64 {
        (added.min(self.depth) - self.to_call).max(0.0) / (self.pot + self.to_call).max(1.0)
    }

    /// The whole bet after raising by this many pots.
    pub fn raise_of(&self, pots: f64) -> f64 {
        self.bet + pots * (self.pot + self.to_call)
    }
}

impl Felt {
    /// The others who are still in.
    pub fn opponents(&self, position: Position) -> impl Iterator<Item = (Position, &Stake)> {
        let others = self.stakes.iter().enumerate();
        others.filter(move |(other, stake)| *other != position && !stake.folded)
    }

    pub fn spot(&self, position: Position) -> Spot {
        let own = self.stakes[position];
        let others = || self.opponents(position);
        let cover = others().map(|(_, stake)| stake.reach()).fold(0.0, f64::max);
        let to_call = (self.bet - own.bet).clamp(0.0, own.stack);
        let winnable = |stake: &Stake| stake.invested.min(own.invested + own.stack);
        let (before, after) = self.stakes.split_at(position);
        let waiting = after[1..].iter().chain(before).filter(|s| s.can_act());
        Spot {
            street: self.street,
            bet: self.bet,
            raises: self.raises,
            callers: self.callers,
            to_call,
            pot: self.antes + self.stakes.iter().map(winnable).sum::<f64>(),
            depth: (cover - own.bet).clamp(0.0, own.stack),
            opponents: others().count(),
            behind: waiting.take_while(|stake| !stake.answered).count(),
            last: !after[1..].iter().any(Stake::can_act),
            after_aggressor: self.aggressor.is_none_or(|other| other < position),
            is_aggressor: self.aggressor == Some(position),
            aggressor_width: self.aggressor_width,
            entered: own.entered,
            blind: !own.entered && own.bet > 0.0,
        }
    }

    /// Brings a player's bet up to `bet`, or as near as their stack allows.
    pub fn put(&mut self, position: Position, bet: f64) {
        let stake = &mut self.stakes[position];
        let added = (bet - stake.bet).clamp(0.0, stake.stack);
        stake.stack -= added;
        stake.bet += added;
        stake.invested += added;
    }

    pub fn check_or_call(&mut self, position: Position) {
        let is_call = self.bet > self.stakes[position].bet;
        self.put(position, self.bet);
        self.callers += u8::from(is_call);
        self.stakes[position].answered = true;
        self.stakes[position].entered |= is_call;
    }

    pub fn raise(&mut self, position: Position, to: f64, width: f64) {
        self.put(position, to);
        for (other, stake) in self.stakes.iter_mut().enumerate() {
            stake.answered = other == position;
        }
        self.stakes[position].entered = true;
        (self.bet, self.raises, self.callers) = (to, self.raises.saturating_add(1), 0);
        (self.aggressor, self.aggressor_width) = (Some(position), width);
    }

    pub fn open_round(&mut self, street: Street) {
        for stake in &mut self.stakes {
            (stake.bet, stake.answered) = (0.0, false);
        }
        (self.street, self.bet, self.raises, self.callers) = (street, 0.0, 0, 0);
        self.aggressor.take_if(|last| !self.stakes[*last].can_act());
    }
}
