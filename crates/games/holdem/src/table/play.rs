//! Starts a hand, moves it along while nobody has a decision, and ends it.

use std::time::Duration;

use croupier_game::{Chips, PlayerId};
use rand::RngExt;

use super::rotation::{Candidate, Lineup, line_up};
use super::{Deal, Dealt, Event, HandId, HandRecord, NextDeck, Refusal, SeatNumber, Step, Table};
use crate::hand::{Blind, Entrant, History, Hole, Input, Next, Position, Setup};

/// Keeps one step to one hand, however fast the table is set to go.
const MIN_PAUSE: Duration = Duration::from_millis(1);
/// Keeps a spectator from making bots spin a core.
const MIN_PAUSE_FOR_BOTS_ALONE: Duration = Duration::from_secs(1);

impl Table {
    /// The hand, unless there is none or it has been paid out.
    pub(super) fn live_deal(&self) -> Option<&Deal> {
        self.deal.as_ref().filter(|deal| !deal.hand.is_over())
    }

    /// The hand being played or just over, as a spectator has seen it, and who was dealt in.
    pub fn public_hand(&self) -> Option<(&[Dealt], History)> {
        let record = &self.deal.as_ref()?.record;
        Some((&record.players, record.history.seen_by(None)))
    }

    /// Where `player` is in the hand being played, folded or not.
    pub(super) fn live_position(&self, player: PlayerId) -> Option<(&Deal, Position)> {
        let deal = self.live_deal()?;
        Some((deal, deal.record.position_of(player)?))
    }

    fn has_person_ready(&self) -> bool {
        self.seats
            .values()
            .any(|seat| seat.is_ready() && !seat.player.is_bot())
    }

    fn can_deal(&self, step: &Step<'_>) -> bool {
        let needs_audience = self
            .next_script
            .as_ref()
            .is_some_and(|script| script.needs_audience());
        self.seats.values().filter(|seat| seat.is_ready()).count() >= 2
            && (self.has_person_ready() && !needs_audience || self.watched_until > step.now)
            && self.books.has_room()
            && self.maintenance.is_none()
    }

    fn pause(&mut self, step: &Step<'_>) {
        let least = if self.has_person_ready() {
            MIN_PAUSE
        } else {
            MIN_PAUSE_FOR_BOTS_ALONE
        };
        self.pause_until = Some(step.now + self.settings.pacing.hand_pause.max(least));
    }

    pub(super) fn deal_when_ready(&mut self, step: &mut Step<'_>) {
        if self
            .pause_until
            .take_if(|until| *until <= step.now)
            .is_some()
        {
            if self.deal.take().is_some() {
                step.announce(Event::HandCleared);
            }
            if self.can_deal(step) {
                self.start_hand(step);
                self.advance(step);
            }
        } else if self.deal.is_none() && self.pause_until.is_none() && self.can_deal(step) {
            self.pause(step);
        }
    }

    /// Who plays the next hand, and what they post.
    fn next_lineup(&self, step: &mut Step<'_>) -> Option<(Lineup, Setup)> {
        let ready = self.seats.iter().filter(|(_, seat)| seat.is_ready());
        let ready = ready.map(|(number, seat)| {
            let candidate = Candidate {
                seat: *number,
                owes_blind: seat.owes_blind,
                will_post: !seat.choices.wait_for_big_blind,
            };
            (candidate, seat.stack)
        });
        let ready: Vec<_> = ready.collect();
        if let Some(scripted) = self
            .next_script
            .as_ref()
            .and_then(|script| script.line_up(&ready))
        {
            return Some(scripted);
        }
        let candidates: Vec<_> = ready.into_iter().map(|(candidate, _)| candidate).collect();
        let draw = candidates[step.rng.random_range(0..candidates.len())].seat;
        let lineup = line_up(self.rotation, draw, candidates)?;
        let setup = self.setup(&lineup);
        Some((lineup, setup))
    }

    fn start_hand(&mut self, step: &mut Step<'_>) {
        let Some((lineup, setup)) = self.next_lineup(step) else {
            return;
        };
        self.move_blinds(&lineup, step);

        let sealed = self.seal_next_deck(step);
        self.hands_dealt += 1;
        let dealt = |candidate: &Candidate| {
            let seat = &self.seats[&candidate.seat];
            Dealt {
                seat: candidate.seat,
                player: seat.player,
                name: seat.name.clone(),
            }
        };
        let players: Vec<_> = lineup.players.iter().map(dealt).collect();
        let script = self.next_script.take();
        let record = HandRecord {
            number: self.hands_dealt,
            started_at: step.now,
            table_name: self.settings.name.clone(),
            invite_only: self.settings.invite_only,
            button: lineup.rotation.button,
            stacked: script.as_ref().map(|script| script.deck(&players, step)),
            players,
            commitment: sealed.commitment,
            deck: sealed.deck,
            entropy: sealed.entropy,
            history: History::new(setup),
            timeouts: Vec::new(),
        };
        self.deal = Deal::start(record, &mut step.events);
        if let Some(deal) = &mut self.deal {
            deal.script = script;
        }
        step.announce(Event::DeckSealed(self.next_deck.commitment));
        self.follow_hand(step);
    }

    /// Gives the deck that was next. The caller announces the new one.
    pub(super) fn seal_next_deck(&mut self, step: &mut Step<'_>) -> NextDeck {
        std::mem::replace(&mut self.next_deck, NextDeck::seal(step.rng))
    }

    fn move_blinds(&mut self, lineup: &Lineup, step: &mut Step<'_>) {
        let last = self.rotation.replace(lineup.rotation);
        for number in self.seats_where(|_, _| true) {
            let dealt_in = lineup.players.iter().any(|player| player.seat == number);
            let passed = last.is_some_and(|last| number.is_between(last.big, lineup.rotation.big));
            self.edit_seat(number, step, |seat| {
                seat.owes_blind = !dealt_in && (seat.owes_blind || passed)
            });
        }
    }

    fn setup(&self, lineup: &Lineup) -> Setup {
        let (settings, rotation) = (&self.settings, lineup.rotation);
        let after_big = lineup
            .players
            .iter()
            .position(|p| p.seat == rotation.big)
            .map(|p| p + 1);
        let entrant = |(position, candidate): (Position, &Candidate)| {
            let seat = &self.seats[&candidate.seat];
            let ante = match (settings.big_blind_ante, candidate.seat == rotation.big) {
                (false, _) => settings.ante,
                // A stack too short for both pays the blind first.
                (true, true) => settings
                    .ante
                    .min(seat.stack - settings.big_blind)
                    .max(Chips::ZERO),
                (true, false) => Chips::ZERO,
            };
            let straddle = settings.big_blind * 2;
            let blind = if candidate.seat == rotation.big {
                Some(Blind::big(settings.big_blind))
            } else if candidate.seat == rotation.small {
                Some(Blind::small(settings.small_blind))
            } else if candidate.owes_blind {
                Some(Blind::post(settings.big_blind))
            } else {
                let straddles = settings.allow_straddle && seat.choices.straddle;
                let may = after_big == Some(position) && seat.stack - ante >= straddle;
                (straddles && may).then(|| Blind::straddle(straddle))
            };
            Entrant {
                stack: seat.stack,
                ante,
                blind,
            }
        };
        Setup {
            structure: settings.structure(),
            entrants: lineup.players.iter().enumerate().map(entrant).collect(),
            trim_antes: !settings.big_blind_ante,
        }
    }

    /// Deals and shows down until a player must decide, a pause is due or the hand is over.
    pub(super) fn play_on(&mut self, step: &mut Step<'_>) {
        while let Some(deal) = &mut self.deal {
            let input = match deal.hand.next() {
                Next::Action { position, legal } => match self.ask(position, legal, step) {
                    Some(action) => Input::Act { position, action },
                    None => return,
                },
                Next::Board { count, .. } => {
                    if deal.is_run_out() {
                        deal.resume_at
                            .get_or_insert(step.now + self.settings.pacing.run_out_pause);
                        if deal.resume_at.take_if(|at| *at <= step.now).is_none() {
                            return;
                        }
                    }
                    let fresh = deal.board.into_iter().skip(deal.hand.board().len());
                    let cards = fresh.take(count).collect();
                    self.drop_advance_actions(step);
                    Input::Board { cards }
                }
                Next::Showdown {
                    position,
                    may_muck: true,
                } if deal.mucks(position) => Input::Muck { position },
                Next::Showdown { position, .. } => Input::Show {
                    position,
                    cards: Hole::UNKNOWN,
                },
                Next::Hole { .. } | Next::Over => return,
            };
            if self.play(input, false, step).is_err() {
                return;
            }
        }
    }

    /// Gives the live hand its next input.
    pub(super) fn play(
        &mut self,
        input: Input,
        timed_out: bool,
        step: &mut Step<'_>,
    ) -> Result<(), Refusal> {
        let deal = self.deal.as_mut().ok_or(Refusal::TurnPassed)?;
        deal.apply(input, timed_out, &mut step.events)?;
        self.follow_hand(step);
        Ok(())
    }

    /// Copies the hand's stacks to the seats, as its events have told viewers to.
    fn follow_hand(&mut self, step: &mut Step<'_>) {
        let Some(deal) = &self.deal else { return };
        for (dealt, player) in deal.record.players.iter().zip(deal.hand.players()) {
            if let Some(seat) = self
                .seats
                .get_mut(&dealt.seat)
                .filter(|seat| seat.player == dealt.player)
            {
                seat.stack = player.stack();
            }
        }
        if deal.hand.is_over() {
            self.books
                .record_hand(&deal.record, &deal.hand, &self.seats);
            self.tidy_seats(step);
            self.pause(step);
        }
    }

    /// Readies the seats for life between hands.
    pub(super) fn tidy_seats(&mut self, step: &mut Step<'_>) {
        let (now, big_blind, rebuy) = (
            step.now,
            self.settings.big_blind,
            self.settings.usual_buy_in(),
        );
        self.drop_advance_actions(step);
        for number in self.seats_where(|_, _| true) {
            self.edit_seat(number, step, |seat| {
                seat.stack += std::mem::take(&mut seat.pending_chips);
                if seat.player.is_bot() && seat.stack < big_blind {
                    seat.stack = rebuy;
                }
                seat.check_busted(now);
            });
        }
    }

    fn drop_advance_actions(&mut self, step: &mut Step<'_>) {
        let chosen = |_: SeatNumber, seat: &super::Seat| seat.choices.advance_action.is_some();
        for number in self.seats_where(chosen) {
            self.edit_seat(number, step, |seat| seat.choices.advance_action = None);
        }
    }

    pub(super) fn show(
        &mut self,
        player: PlayerId,
        hand: HandId,
        step: &mut Step<'_>,
    ) -> Result<(), Refusal> {
        let deal = self
            .deal
            .as_mut()
            .filter(|deal| deal.record.id() == hand && deal.hand.is_over());
        let deal = deal.ok_or(Refusal::CannotShowNow)?;
        let position = deal.record.position_of(player).ok_or(Refusal::NotInHand)?;
        deal.apply(
            Input::Show {
                position,
                cards: Hole::UNKNOWN,
            },
            false,
            &mut step.events,
        )?;
        self.books.archive(&deal.record);
        Ok(())
    }
}
