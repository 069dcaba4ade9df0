//! A hand at a table: it turns positions into seats, and decides who is told what.

use croupier_cards::Card;
use croupier_fair::{board_index, hole_indices};
use croupier_game::{Audience, Chips, PlayerId, Timestamp};
use serde::{Deserialize, Serialize};

use super::script::Script;
use super::{HandEvent, HandRecord, HandView, Move, PlayerView, PotView, Settings, Turn, Wager};
use crate::hand::{self, Action, Hand, Hole, Input, Next, Position, Pot, Street};

type Told = Vec<(Audience, HandEvent)>;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Deal {
    pub record: HandRecord,
    pub hand: Hand,
    /// All five community cards, whether or not they are out.
    pub board: [Card; 5],
    pub turn: Option<Turn>,
    /// The end of the pause before the next street of an all-in.
    pub resume_at: Option<Timestamp>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub script: Option<Box<Script>>,
    /// By position: the last wager on this street, and the chips won.
    tallies: Vec<(Option<Wager>, Chips)>,
}

impl Deal {
    /// Posts the blinds and deals the hole cards of a record that has no inputs yet.
    pub fn start(record: HandRecord, told: &mut Told) -> Option<Self> {
        let mut posted = Vec::new();
        let hand = Hand::new(&record.history.setup, &mut |event| posted.push(event)).ok()?;
        let (shuffled, stacked) = (record.deck.shuffle(&record.entropy), record.stacked.clone());
        let card = |index| {
            stacked
                .as_ref()
                .map_or_else(|| shuffled.card(index), |cards| cards[index])
        };
        let count = record.players.len();
        let mut deal = Self {
            record,
            hand,
            board: std::array::from_fn(|nth| card(board_index(count, nth))),
            turn: None,
            resume_at: None,
            script: None,
            tallies: vec![(None, Chips::ZERO); count],
        };

        let mut opening = deal.view(None);
        (opening.pots, opening.total_pot) = (Vec::new(), Chips::ZERO);
        for player in &mut opening.players {
            (player.bet, player.all_in) = (Chips::ZERO, false);
        }
        told.push((
            Audience::Everyone,
            HandEvent::HandStarted(Box::new(opening)),
        ));
        deal.narrate(posted, Chips::ZERO, false, told);
        while let Next::Hole { position } = deal.hand.next() {
            let cards = hole_indices(position).map(card).into();
            let before = told.len();
            deal.apply(Input::Hole { position, cards }, false, told)
                .ok()?;
            if let Some((_, HandEvent::CardsDealt { openings, .. })) = told.get_mut(before)
                && stacked.is_none()
            {
                openings.extend(hole_indices(position).map(|index| shuffled.open(index)));
            }
        }
        Some(deal)
    }

    pub fn apply(
        &mut self,
        input: Input,
        timed_out: bool,
        told: &mut Told,
    ) -> Result<(), hand::Refusal> {
        let (total_pot, was_over) = (self.hand.total_pot(), self.hand.is_over());
        let mut pots: hand::Pots = self.hand.pots().iter().copied().collect();
        let mut events = Vec::new();
        self.record
            .history
            .apply(&mut self.hand, input, &mut |event| events.push(event))?;
        if let Some((turn, script)) = self.turn.take().zip(self.script.as_mut()) {
            script.take_move(turn.seat);
        }
        if timed_out {
            self.record.timeouts.push(self.record.revision() - 1);
        }

        for event in &events {
            if let hand::Event::Collected { pots: collected } = event {
                pots.clone_from(collected);
            }
        }
        self.narrate(events, total_pot, timed_out, told);
        if !self.hand.is_over() && pots[..] != *self.hand.pots() {
            told.push((
                Audience::Everyone,
                HandEvent::PotsChanged(self.pots(self.hand.pots())),
            ));
        } else if self.hand.is_over() && !was_over {
            let proof = self.record.proof_at(None).map(Box::new);
            let ended = HandEvent::HandEnded(self.record.id(), proof, self.hand.raked());
            told.push((Audience::Everyone, ended));
        }
        Ok(())
    }

    fn narrate(
        &mut self,
        events: Vec<hand::Event>,
        mut total_pot: Chips,
        timed_out: bool,
        told: &mut Told,
    ) {
        use hand::Event as Happened;
        for event in events {
            let seat = |position: Position| self.record.players[position].seat;
            let mut acted = |position: Position, wager, amount, bet, stack| {
                total_pot += amount;
                self.tallies[position].0 = Some(wager);
                HandEvent::Acted {
                    seat: seat(position),
                    wager,
                    amount,
                    bet,
                    stack,
                    total_pot,
                    timed_out,
                }
            };
            let public = match event {
                Happened::AntePosted {
                    position,
                    amount,
                    stack,
                } => acted(position, Wager::Ante, amount, amount, stack),
                Happened::BlindPosted {
                    position,
                    kind,
                    amount,
                    stack,
                } => acted(position, Wager::Blind(kind), amount, amount, stack),
                Happened::Acted {
                    position,
                    deed,
                    amount,
                    bet,
                    stack,
                } => acted(position, Wager::Chosen(deed), amount, bet, stack),
                Happened::HoleDealt { position, cards } => {
                    self.tell_hole(position, cards, told);
                    continue;
                }
                Happened::BoardDealt { street, cards } => {
                    self.tallies.iter_mut().for_each(|tally| tally.0 = None);
                    told.push((Audience::Everyone, HandEvent::BoardDealt { street, cards }));
                    (0..self.tallies.len())
                        .for_each(|position| self.tell_best_hand(position, told));
                    continue;
                }
                Happened::Refunded {
                    position,
                    amount,
                    bet,
                    stack,
                } => {
                    total_pot -= amount;
                    HandEvent::BetReturned {
                        seat: seat(position),
                        amount,
                        bet,
                        stack,
                        total_pot,
                    }
                }
                Happened::Collected { pots } => HandEvent::BetsCollected(self.pots(&pots)),
                Happened::Shown {
                    position,
                    cards,
                    hand,
                } => HandEvent::CardsShown {
                    seat: seat(position),
                    cards,
                    hand,
                },
                Happened::Mucked { position } => HandEvent::CardsMucked {
                    seat: seat(position),
                },
                Happened::Awarded {
                    pot,
                    position,
                    amount,
                    stack,
                    hand,
                } => {
                    self.tallies[position].1 += amount;
                    HandEvent::PotAwarded {
                        seat: seat(position),
                        pot,
                        amount,
                        stack,
                        hand,
                    }
                }
            };
            told.push((Audience::Everyone, public));
        }
    }

    /// Who may know a position's cards. Nobody, for a bot's face-down ones: bots read the view.
    fn audience(&self, position: Position) -> Option<Audience> {
        let owner = self.record.players[position].player;
        match self.hand.players()[position].shown() {
            Some(_) => Some(Audience::Everyone),
            None => (!owner.is_bot()).then_some(Audience::Only(owner)),
        }
    }

    fn tell_hole(&self, position: Position, cards: Hole, told: &mut Told) {
        let seat = self.record.players[position].seat;
        let event = cards.both().map(|cards| HandEvent::CardsDealt {
            seat,
            cards,
            openings: Vec::new(),
        });
        told.extend(self.audience(position).zip(event));
        self.tell_best_hand(position, told);
    }

    fn tell_best_hand(&self, position: Position, told: &mut Told) {
        if let Some(audience) = self.audience(position)
            && let Some(hand) = self.hand.best_hand(position)
        {
            let seat = self.record.players[position].seat;
            told.push((audience, HandEvent::BestHandChanged { seat, hand }));
        }
    }

    fn pots(&self, pots: &[Pot]) -> Vec<PotView> {
        let view = |pot: &Pot| PotView {
            amount: pot.amount,
            seats: pot
                .eligible
                .iter()
                .map(|position| self.record.players[position].seat)
                .collect(),
        };
        pots.iter().map(view).collect()
    }

    /// Whether a position that may muck does so.
    pub fn mucks(&self, position: Position) -> bool {
        let seat = self.record.players[position].seat;
        let scripted = self.script.as_ref().and_then(|script| script.mucks(seat));
        scripted.unwrap_or_else(|| !self.hand.can_win(position))
    }

    /// Whether the cards to come are only being run out, as betting has ended all-in.
    pub fn is_run_out(&self) -> bool {
        self.hand.street() < Street::River
            && self.hand.players().iter().any(|p| p.shown().is_some())
    }

    /// The move that the script has for the open turn, and when it is made.
    pub fn scripted_move(&self, settings: &Settings) -> Option<(Move, Timestamp)> {
        let turn = self.turn?;
        let action = match self.script.as_ref()?.next_move(turn.seat)? {
            Move::Plain(Action::Call) => Move::Plain(turn.legal.check_or_call()),
            other => other,
        };
        let ready_at = turn.clock.started_at + settings.pacing.bot_delay;
        Some((action, ready_at.min(turn.clock.deadline)))
    }

    pub fn next_wake(&self) -> Option<Timestamp> {
        self.turn
            .map(|turn| turn.clock.time_bank_deadline)
            .or(self.resume_at)
    }

    pub fn view(&self, viewer: Option<PlayerId>) -> HandView {
        let player = |(position, player): (Position, &hand::Player)| {
            let dealt = &self.record.players[position];
            let cards = if viewer == Some(dealt.player) {
                player.hole()
            } else {
                player.shown()
            };
            let cards = cards.and_then(Hole::both);
            PlayerView {
                seat: dealt.seat,
                player: dealt.player,
                bet: player.bet(),
                folded: !player.is_in(),
                all_in: player.is_all_in() && !self.hand.is_over(),
                last_wager: self.tallies[position].0,
                cards,
                shown: player.shown().is_some(),
                best_hand: cards.and_then(|_| self.hand.best_hand(position)),
                won: self.tallies[position].1,
            }
        };
        HandView {
            id: self.record.id(),
            number: self.record.number,
            commitment: self.record.commitment,
            entropy: self.record.entropy.clone(),
            button: self.record.button,
            players: self.hand.players().iter().enumerate().map(player).collect(),
            street: self.hand.street(),
            board: self.hand.board().to_vec(),
            pots: self.pots(self.hand.pots()),
            total_pot: self.hand.total_pot(),
            turn: self.turn,
            ended: self.hand.is_over(),
            scripted: self.record.is_scripted(),
            rake: self.hand.raked(),
        }
    }
}
