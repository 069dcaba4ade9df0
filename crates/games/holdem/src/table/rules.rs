//! Hold'em as a table's [`Rules`]: what lasts from one hand to the next.

use std::time::Duration;

use croupier_fair::{Digest, Entropy, SealedDeck};
use croupier_game::{Chips, PlayerId, Timestamp};
use croupier_table::{Hold, Rules, Terms};
use rand::{CryptoRng, RngExt};
use serde::{Deserialize, Serialize};

use super::deal::Deal;
use super::play::drop_advance_actions;
use super::rotation::{Candidate, Lineup, Rotation, line_up};
use super::script::{self, Script};
use super::{
    Assignment, Bot, BotLevel, Context, Dealt, HandChoices, HandEvent, HandId, HandRecord,
    HoldemView, Move, Order, Owed, Play, Refusal, Reply, RuleViolation, SeatNumber, Settings, Turn,
    blinds, bots,
};
use crate::hand::{History, Setup};

/// The button, the hand on the table and the next deck. It knows everybody's cards.
#[derive(Clone, Serialize, Deserialize)]
pub struct Holdem {
    pub(super) rotation: Option<Rotation>,
    pub(super) deal: Option<Deal>,
    pub(super) hands_dealt: u64,
    pub(super) next_deck: NextDeck,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) next_script: Option<Box<Script>>,
    /// In a tournament, the hand in progress or the next. It stays, as a void hand may be dealt anew.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) assignment: Option<Box<Assignment>>,
}

/// What Hold'em keeps about a seat.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Standing {
    /// `None` for a person.
    pub bot: Option<Bot>,
    /// The blinds that they owe.
    pub owes: Owed,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct NextDeck {
    deck: SealedDeck,
    commitment: Digest,
    entropy: Entropy,
}

impl NextDeck {
    fn seal(rng: &mut dyn CryptoRng) -> Self {
        let deck = SealedDeck::new(rng);
        Self {
            commitment: deck.commitment(),
            deck,
            entropy: Entropy::default(),
        }
    }
}

impl Holdem {
    /// The turn being waited for, and whose it is.
    pub fn turn(&self) -> Option<(PlayerId, Turn)> {
        let deal = self.deal.as_ref()?;
        let (turn, mut players) = (deal.turn?, deal.record.players.iter());
        Some((players.find(|dealt| dealt.seat == turn.seat)?.player, turn))
    }

    /// What `seat` has added to the shuffle of the next hand or the current one.
    pub fn entropy_of(&self, seat: SeatNumber, commitment: Digest) -> Option<&[u8]> {
        let next = (self.next_deck.commitment, &self.next_deck.entropy);
        let current = (self.deal.iter()).map(|it| (it.record.commitment, &it.record.entropy));
        let (_, entropy) = current.chain([next]).find(|(of, _)| *of == commitment)?;
        entropy.get(seat.0)
    }

    /// Who was dealt into the hand being played or just over.
    pub fn dealt_in(&self) -> &[Dealt] {
        self.deal.as_ref().map_or(&[], |deal| &deal.record.players)
    }

    /// That hand, as a spectator has seen it.
    pub fn public_hand(&self) -> Option<History> {
        Some(self.deal.as_ref()?.record.history.seen_by(None))
    }

    /// The move that a sandbox's script has for the open turn, and when it is made.
    pub fn scripted_move(&self, settings: &Settings) -> Option<(Move, Timestamp)> {
        self.deal.as_ref()?.scripted_move(settings)
    }

    /// In a tournament, what the director said of the hand in progress.
    pub fn assignment(&self) -> Option<&Assignment> {
        self.assignment.as_deref()
    }

    /// Who plays the next hand, and what they post.
    fn next_lineup(&self, table: &mut Context<'_, '_>) -> Option<(Lineup, Setup)> {
        if let Some(assignment) = &self.assignment {
            return Some(assignment.line_up());
        }
        let ready = table.seats().ready().map(|(number, seat)| {
            let candidate = Candidate {
                seat: number,
                owes: seat.standing.owes,
                will_post: !seat.choices.game.wait_for_big_blind,
            };
            (candidate, seat.stack)
        });
        let ready: Vec<_> = ready.collect();
        let script = self.next_script.as_ref();
        if let Some(scripted) = script.and_then(|script| script.line_up(&ready)) {
            return Some(scripted);
        }
        let candidates: Vec<_> = ready.into_iter().map(|(candidate, _)| candidate).collect();
        let draw = candidates[table.rng().random_range(0..candidates.len())].seat;
        let lineup = line_up(self.rotation, draw, candidates)?;
        let setup = blinds::setup(&lineup, table)?;
        Some((lineup, setup))
    }

    fn deal_hand(&mut self, table: &mut Context<'_, '_>) -> Option<()> {
        let (lineup, setup) = self.next_lineup(table)?;
        let dealt = |candidate: &Candidate| {
            let seat = table.seats().get(candidate.seat)?;
            Some(Dealt {
                seat: candidate.seat,
                player: seat.player,
                name: seat.name.clone(),
            })
        };
        let players: Vec<_> = lineup.players.iter().map(dealt).collect::<Option<_>>()?;
        blinds::charge(self.rotation.replace(lineup.rotation), &lineup, table);

        let sealed = std::mem::replace(&mut self.next_deck, NextDeck::seal(table.rng()));
        let script = self.next_script.take();
        self.hands_dealt += 1;
        let record = HandRecord {
            number: self.hands_dealt,
            started_at: table.now(),
            table_name: table.settings().name.clone(),
            invite_only: table.settings().invite_only,
            tournament: (table.settings().tournament.as_ref()).map(|it| it.tournament.clone()),
            button: lineup.rotation.button,
            stacked: (script.as_ref()).map(|script| script.deck(&players, table.rng())),
            players,
            commitment: sealed.commitment,
            deck: sealed.deck,
            entropy: sealed.entropy,
            history: History::new(setup),
            timeouts: Vec::new(),
        };
        self.deal = table.tell(|step| Deal::start(record, &mut step.events));
        table.announce(HandEvent::DeckSealed(self.next_deck.commitment));
        let deal = self.deal.as_mut()?;
        deal.script = script;
        for dealt in &deal.record.players {
            table.deal_in(dealt.seat, Chips::ZERO);
        }
        deal.report(table);
        Some(())
    }
}

impl Rules for Holdem {
    type Settings = Settings;
    type Standing = Standing;
    type Choices = HandChoices;
    type Action = Play;
    type Order = Order;
    type Refusal = RuleViolation;
    type Event = HandEvent;
    type View = HoldemView;
    type Record = HandRecord;

    fn terms(settings: &Settings) -> Terms {
        Terms {
            seat_count: settings.seat_count,
            min_players: 2,
            min_buy_in: settings.min_buy_in,
            max_buy_in: settings.max_buy_in,
            usual_buy_in: settings.usual_buy_in(),
            min_bot_stack: settings.big_blind,
            time_bank: settings.pacing.time_bank,
            round_pause: settings.pacing.hand_pause,
            max_absence: settings.pacing.max_absence,
            return_window: settings.return_window,
        }
    }

    fn restrict(settings: &mut Settings) {
        settings.rake = None;
        if settings.bot_level == BotLevel::Master {
            settings.bot_level = BotLevel::Expert;
        }
    }

    fn new(rng: &mut dyn CryptoRng) -> Self {
        Self {
            rotation: None,
            deal: None,
            hands_dealt: 0,
            next_deck: NextDeck::seal(rng),
            next_script: None,
            assignment: None,
        }
    }

    fn start(&mut self, table: &mut Context<'_, '_>) -> bool {
        self.deal_hand(table).is_some()
    }

    fn act(
        &mut self,
        seat: SeatNumber,
        play: Play,
        table: &mut Context<'_, '_>,
    ) -> Result<(), Refusal> {
        let done = match (play, &mut self.deal) {
            (Play::Act { turn, action }, Some(deal)) => deal.act(seat, (turn, action), table),
            (
                Play::ActInAdvance {
                    hand,
                    street,
                    action,
                },
                Some(deal),
            ) => deal.act_in_advance(seat, (hand, street), action, table),
            (Play::Act { .. } | Play::ActInAdvance { .. }, None) => Err(RuleViolation::TurnPassed),
            (Play::Show { hand }, Some(deal)) => deal.show(seat, hand, table),
            (Play::Show { .. }, None) => Err(RuleViolation::CannotShowNow),
            (Play::SitIn { wait_for_big_blind }, _) => {
                table.sit_in(seat)?;
                table.edit_choices(seat, |chosen| {
                    chosen.wait_for_big_blind = wait_for_big_blind
                });
                Ok(())
            }
            (Play::Straddle(true), _) if !table.settings().allow_straddle => {
                Err(RuleViolation::StraddleNotAllowed)
            }
            (Play::Straddle(on), _) => {
                table.edit_choices(seat, |chosen| chosen.straddle = on);
                Ok(())
            }
            (Play::AddEntropy { commitment, .. }, _) if commitment != self.next_deck.commitment => {
                Err(RuleViolation::CommitmentPassed)
            }
            (Play::AddEntropy { entropy, .. }, _) => {
                (self.next_deck.entropy.set(seat.0, &entropy)).map_err(RuleViolation::from)
            }
        };
        Ok(done?)
    }

    fn obey(&mut self, order: Order, table: &mut Context<'_, '_>) -> Result<Reply, Refusal> {
        match order {
            Order::AddBot(host, level, style) => {
                return bots::add(host, (level, style), table).map(Reply::BotSeated);
            }
            Order::RemoveBot(host, seat) => bots::remove(host, seat, table)?,
            Order::SetRake(rake) if rake == table.settings().rake => {}
            Order::SetRake(_) if table.is_restricted() => return Err(Refusal::Restricted),
            Order::SetRake(rake) => table.edit_settings(|settings| settings.rake = rake),
            Order::Direct(direction) => script::direct(&mut self.next_script, direction, table)?,
            Order::Assign(assignment) => self.assignment = Some(assignment),
        }
        Ok(Reply::Done)
    }

    fn advance(&mut self, table: &mut Context<'_, '_>) {
        if let Some(deal) = &mut self.deal {
            deal.play_on(table);
        }
    }

    fn next_wake(&self, settings: &Settings) -> Option<Timestamp> {
        let scripted = self.scripted_move(settings).map(|(_, at)| at);
        let hand = self.deal.as_ref()?.next_wake();
        hand.into_iter().chain(scripted).min()
    }

    fn wake(&mut self, table: &mut Context<'_, '_>) {
        if let Some(deal) = &mut self.deal {
            deal.follow_script(table);
            deal.enforce_clock(table);
        }
    }

    fn clear(&mut self, table: &mut Context<'_, '_>) {
        if self.deal.take().is_some() {
            table.announce(HandEvent::HandCleared);
        }
    }

    fn void(&mut self, table: &mut Context<'_, '_>) -> Option<HandId> {
        drop_advance_actions(table);
        let live = self.deal.take().filter(|deal| !deal.hand.is_over());
        live.map(|deal| deal.record.id())
    }

    fn discard_secrets(&mut self, table: &mut Context<'_, '_>) {
        self.next_deck = NextDeck::seal(table.rng());
        table.announce(HandEvent::DeckSealed(self.next_deck.commitment));
    }

    fn view(&self, viewer: Option<PlayerId>) -> HoldemView {
        HoldemView {
            hand: self.deal.as_ref().map(|deal| deal.view(viewer)),
            next_commitment: self.next_deck.commitment,
        }
    }

    fn hold(&self, player: PlayerId) -> Hold {
        let dealt = self.deal.as_ref().and_then(|deal| {
            let position = deal.record.position_of(player)?;
            Some(deal.hand.players()[position])
        });
        match dealt {
            Some(dealt) if dealt.is_in() => Hold::Playing,
            // Events name the seat until its bet has been collected.
            Some(dealt) if dealt.bet().is_positive() => Hold::Decided,
            _ => Hold::Released,
        }
    }

    fn owes(standing: &Standing) -> bool {
        standing.owes != Owed::Nothing
    }

    fn needs_spectator(&self) -> bool {
        (self.next_script.as_ref()).is_some_and(|script| script.needs_audience())
    }

    fn seat_bots(table: &mut Context<'_, '_>) {
        bots::fill(table);
    }

    fn reconfigured(before: &Settings, table: &mut Context<'_, '_>) {
        bots::reconfigured(before, table);
    }

    fn rewind(&mut self, by: Duration) {
        if let Some(deal) = &mut self.deal {
            deal.resume_at = deal.resume_at.map(|at| at - by);
            if let Some(turn) = &mut deal.turn {
                turn.clock = turn.clock.rewound(by);
            }
        }
    }

    fn announce_clocks(&self, table: &mut Context<'_, '_>) {
        if let Some((_, turn)) = self.turn() {
            table.announce(HandEvent::TurnStarted(turn));
        }
    }
}
