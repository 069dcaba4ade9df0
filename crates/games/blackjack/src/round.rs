//! One round, from the deal to the payout.

use std::cmp::Ordering;

use croupier_cards::Card;
use croupier_game::Chips;

use crate::{Action, Actions, Counts, Holding, HouseRules, Situation, Value};

/// A round in progress, or just finished. It has the hole card: never send it to a client.
///
/// It holds no shoe and no clock. [`next`](Self::next) says whose decision it waits for, and each
/// call that may need cards takes them from `draw`. A refused call changes nothing and draws nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Round {
    rules: HouseRules,
    players: Vec<Player>,
    /// The upcard, the hole card, and any that were drawn.
    dealer: Vec<Card>,
    next: Next,
}

/// Someone who has bet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Player {
    /// One, unless they have split.
    pub hands: Vec<Hand>,
    /// What they have bet on the dealer having blackjack.
    pub insurance: Chips,
    /// What they have not bet.
    pub behind: Chips,
}

/// One of a player's hands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hand {
    /// Face up. A split hand gets its second when its turn comes.
    pub cards: Vec<Card>,
    /// With any double.
    pub bet: Chips,
    /// Whether it was given up.
    pub is_surrendered: bool,
    is_split: bool,
    is_done: bool,
}

/// What a round waits for. A player is named by their position among the bets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Next {
    /// Whether they will bet `cost` that the dealer, who shows an ace, has blackjack. It pays 2 to 1.
    Insurance {
        player: usize,
        cost: Chips,
    },
    Action {
        player: usize,
        hand: usize,
        legal: Actions,
    },
    Over,
}

/// Why a decision was turned down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    /// The round waits for someone else, or for another kind of decision.
    #[error("it is not your turn to decide that")]
    OutOfTurn,
    /// The rules forbid it, or the player's chips do not cover it.
    #[error("that is not allowed with this hand and these chips")]
    NotAllowed,
}

impl Player {
    /// All that they have put up.
    pub fn staked(&self) -> Chips {
        self.insurance + self.hands.iter().map(|hand| hand.bet).sum()
    }
}

impl Hand {
    fn new(card: Card, bet: Chips, is_split: bool) -> Self {
        Self {
            cards: vec![card],
            bet,
            is_surrendered: false,
            is_split,
            is_done: false,
        }
    }

    /// Its cards, as they count.
    pub fn holding(&self) -> Holding {
        Holding {
            cards: self.cards.iter().copied().collect(),
            split_from: self.is_split.then(|| self.cards[0].into()),
        }
    }

    /// Whether the dealer's total matters to it.
    fn awaits_dealer(&self) -> bool {
        let holding = self.holding();
        !self.is_surrendered && holding.total() <= 21 && !holding.is_blackjack()
    }

    fn net(&self, dealer: Holding, rules: &HouseRules) -> Chips {
        let (own, bet) = (self.holding(), self.bet);
        match (own.is_blackjack(), dealer.is_blackjack()) {
            (true, true) => Chips::ZERO,
            (true, false) => rules.blackjack_pays.on(bet),
            (false, true) => -bet,
            _ if self.is_surrendered => bet / 2 - bet,
            _ if own.total() > 21 => -bet,
            _ if dealer.total() > 21 => bet,
            _ => match own.total().cmp(&dealer.total()) {
                Ordering::Less => -bet,
                Ordering::Equal => Chips::ZERO,
                Ordering::Greater => bet,
            },
        }
    }
}

impl Round {
    /// Deals to each bet, which comes with the chips that its player has behind it. The cards go
    /// round twice, each time to the players in order and then to the dealer.
    pub fn deal(
        rules: HouseRules,
        bets: &[(Chips, Chips)],
        draw: &mut impl FnMut() -> Card,
    ) -> Self {
        let player = |&(bet, behind)| Player {
            hands: vec![Hand::new(draw(), bet, false)],
            insurance: Chips::ZERO,
            behind,
        };
        let mut players: Vec<_> = bets.iter().map(player).collect();
        let upcard = draw();
        for player in &mut players {
            player.hands[0].cards.push(draw());
        }
        let mut round = Self {
            rules,
            players,
            dealer: vec![upcard, draw()],
            next: Next::Over,
        };
        round.offer_insurance(0, draw);
        round
    }

    /// What the round waits for.
    pub fn next(&self) -> Next {
        self.next
    }

    /// In the order of the bets.
    pub fn players(&self) -> &[Player] {
        &self.players
    }

    /// The dealer's cards that are face up: only the first, until the round is over.
    pub fn dealer_shows(&self) -> &[Card] {
        match self.next {
            Next::Over => &self.dealer,
            _ => &self.dealer[..1],
        }
    }

    /// Every player's cards.
    pub fn face_up(&self) -> Counts {
        let hands = self.players.iter().flat_map(|it| &it.hands);
        hands.flat_map(|it| &it.cards).copied().collect()
    }

    /// What the player whose turn it is can see, for [`Odds::values`](crate::Odds::values).
    pub fn situation(&self) -> Option<Situation> {
        let Next::Action {
            player,
            hand,
            legal,
        } = self.next
        else {
            return None;
        };
        let hands = &self.players[player].hands;
        let holding = hands[hand].holding();
        Some(Situation {
            hand: holding,
            upcard: self.dealer[0].into(),
            others: self.face_up().without(holding.cards),
            hand_count: hands.len(),
            legal,
        })
    }

    /// What one of its hands won, or lost if negative, once the round is over.
    pub fn net_of(&self, hand: &Hand) -> Option<Chips> {
        (self.next == Next::Over).then(|| hand.net(self.dealer_holding(), &self.rules))
    }

    /// What each player won, or lost if negative, once the round is over.
    pub fn nets(&self) -> Option<Vec<Chips>> {
        let dealer = self.dealer_holding();
        let net = |player: &Player| {
            let insured = player.insurance * if dealer.is_blackjack() { 2 } else { -1 };
            insured
                + player
                    .hands
                    .iter()
                    .map(|hand| hand.net(dealer, &self.rules))
                    .sum()
        };
        (self.next == Next::Over).then(|| self.players.iter().map(net).collect())
    }

    /// Answers the offer of insurance.
    pub fn insure(
        &mut self,
        position: usize,
        is_taken: bool,
        draw: &mut impl FnMut() -> Card,
    ) -> Result<(), Refusal> {
        match self.next {
            Next::Insurance { player, cost } if player == position => {
                if is_taken {
                    self.players[player].insurance = cost;
                    self.players[player].behind -= cost;
                }
                self.offer_insurance(player + 1, draw);
                Ok(())
            }
            _ => Err(Refusal::OutOfTurn),
        }
    }

    /// Plays the hand whose turn it is.
    pub fn act(
        &mut self,
        position: usize,
        action: Action,
        draw: &mut impl FnMut() -> Card,
    ) -> Result<(), Refusal> {
        let index = match self.next {
            Next::Action {
                player,
                hand,
                legal,
            } if player == position => legal
                .allows(action)
                .then_some(hand)
                .ok_or(Refusal::NotAllowed)?,
            _ => return Err(Refusal::OutOfTurn),
        };
        let player = &mut self.players[position];
        let hand = &mut player.hands[index];
        if action.adds_bet() {
            player.behind -= hand.bet;
        }
        match action {
            Action::Stand => hand.is_done = true,
            Action::Hit => hand.cards.push(draw()),
            Action::Double => {
                hand.cards.push(draw());
                (hand.bet, hand.is_done) = (hand.bet * 2, true);
            }
            Action::Split => {
                let halves = [0, 1].map(|half| Hand::new(hand.cards[half], hand.bet, true));
                player.hands.splice(index..=index, halves);
            }
            Action::Surrender => (hand.is_surrendered, hand.is_done) = (true, true),
        }
        self.play_on(draw);
        Ok(())
    }

    fn dealer_holding(&self) -> Holding {
        Holding::of(self.dealer.iter().copied())
    }

    /// Asks the next player from `first` on who can pay for it, or else lets the dealer peek.
    fn offer_insurance(&mut self, first: usize, draw: &mut impl FnMut() -> Card) {
        let offer = |(position, player): (usize, &Player)| {
            let cost = player.hands[0].bet / 2;
            (cost.is_positive() && cost <= player.behind).then_some(Next::Insurance {
                player: position,
                cost,
            })
        };
        if Value::from(self.dealer[0]) == Value::ACE
            && let Some(offer) = self.players.iter().enumerate().skip(first).find_map(offer)
        {
            self.next = offer;
        } else if self.rules.dealer_peeks && self.dealer_holding().is_blackjack() {
            self.next = Next::Over;
        } else {
            self.play_on(draw);
        }
    }

    /// Moves on to the next hand that has a choice to make, or else plays the dealer's.
    fn play_on(&mut self, draw: &mut impl FnMut() -> Card) {
        for (position, player) in self.players.iter_mut().enumerate() {
            let hand_count = player.hands.len();
            for (index, hand) in player
                .hands
                .iter_mut()
                .enumerate()
                .filter(|(_, it)| !it.is_done)
            {
                if hand.cards.len() == 1 {
                    hand.cards.push(draw());
                }
                let legal = self.rules.actions(hand.holding(), hand_count);
                let legal = legal.filter(|action| !action.adds_bet() || hand.bet <= player.behind);
                if legal.iter().any(|action| action != Action::Stand) {
                    self.next = Next::Action {
                        player: position,
                        hand: index,
                        legal,
                    };
                    return;
                }
                hand.is_done = true;
            }
        }
        let is_awaited = self
            .players
            .iter()
            .flat_map(|it| &it.hands)
            .any(Hand::awaits_dealer);
        while is_awaited && self.rules.dealer_draws(self.dealer_holding()) {
            self.dealer.push(draw());
        }
        self.next = Next::Over;
    }
}
