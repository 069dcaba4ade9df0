//! Sitting down, buying chips and getting up.

use croupier_game::{Chips, PlayerId};

use super::books::Stake;
use super::seat::Leaving;
use super::{
    Event, Funding, Join, LeaveReason, Refusal, Seat, SeatNumber, SeatStatus, Settings, Step, Table,
};

fn within(amount: Chips, min: Chips, max: Chips) -> Result<Chips, Refusal> {
    let allowed = (min..=max).contains(&amount);
    allowed.then_some(amount).ok_or(Refusal::BuyIn { min, max })
}

impl Table {
    pub(super) fn join(
        &mut self,
        player: PlayerId,
        join: Join,
        step: &mut Step<'_>,
    ) -> Result<Funding, Refusal> {
        if !self.admits(player, join.invite_code.as_deref()) {
            return Err(Refusal::NotInvited);
        } else if let Some(seat) = self.seat_of(player) {
            return Err(Refusal::AlreadySeated(seat));
        } else if self.closed {
            return Err(Refusal::Closed);
        }
        self.check_in_service()?;
        let settings = &self.settings;
        let buy_in = join.buy_in.unwrap_or(settings.usual_buy_in());
        let buy_in = within(buy_in, settings.min_buy_in, settings.max_buy_in)?;
        let number = self.choose_seat(join.seat)?;
        if !self.books.has_room() {
            return Err(Refusal::Recovering);
        }

        self.vacate(number, LeaveReason::GaveWay, step);
        let mut seat = Seat::new(player, join.appearance.name, &self.settings);
        seat.profile = join.appearance.profile;
        let mut stake = Stake::new(step);
        let funding = stake.request(player, buy_in, &self.books, step);
        seat.stake = Some(stake);
        seat.choices.wait_for_big_blind = join.wait_for_big_blind;
        step.announce(Event::SeatTaken(seat.view(number)));
        step.whisper(player, Event::ChoicesChanged(seat.choices));
        self.seats.insert(number, seat);
        self.heard_from(number, step);
        Ok(funding)
    }

    pub(super) fn empty_seat(&self) -> Option<SeatNumber> {
        (1..=self.settings.seat_count)
            .map(SeatNumber)
            .find(|number| !self.seats.contains_key(number))
    }

    /// An empty seat, or else that of a bot which can give way now.
    fn choose_seat(&self, wanted: Option<SeatNumber>) -> Result<SeatNumber, Refusal> {
        let count = self.settings.seat_count;
        match wanted {
            Some(number) if !(1..=count).contains(&number.0) => {
                return Err(Refusal::NoSuchSeat(count));
            }
            _ if self.free_seats() == 0 => return Err(Refusal::Full),
            Some(number) if !self.seats.contains_key(&number) => return Ok(number),
            None if let Some(number) = self.empty_seat() => return Ok(number),
            _ => {}
        }
        let bots = self.seats_where(|number, seat| {
            seat.player.is_bot()
                && !self.settings.invite_only
                && wanted.is_none_or(|wanted| wanted == number)
        });
        if let (Some(number), []) = (wanted, &bots[..]) {
            return Err(Refusal::SeatTaken(number));
        }
        let is_free = |number: &SeatNumber| {
            self.live_position(self.seats[number].player)
                .is_none_or(|(deal, position)| {
                    let bot = deal.hand.players()[position];
                    !bot.is_in() && !bot.bet().is_positive()
                })
        };
        bots.into_iter().find(is_free).ok_or(Refusal::BotsInHand)
    }

    /// A player's chips as the ledger sees them between hands: a live hand's bets still count.
    pub(super) fn settled_chips(&self, seat: &Seat) -> Chips {
        let in_hand = self.live_position(seat.player);
        seat.pending_chips
            + in_hand.map_or(seat.stack, |(deal, position)| {
                deal.record.starting_stack(position)
            })
    }

    pub(super) fn top_up(
        &mut self,
        number: SeatNumber,
        amount: Option<Chips>,
        step: &mut Step<'_>,
    ) -> Result<Funding, Refusal> {
        self.check_in_service()?;
        let held = self.settled_chips(&self.seats[&number]);
        let seat = self.seats.get_mut(&number).ok_or(Refusal::NotSeated)?;
        let stake = seat.stake.as_mut().ok_or(Refusal::NotSeated)?;
        let max = self.settings.max_buy_in - held;
        let min = if held.is_positive() {
            Chips(1)
        } else {
            self.settings.min_buy_in
        };
        if seat.leaving.is_some() {
            return Err(Refusal::Leaving);
        } else if stake.pending.is_some() {
            return Err(Refusal::BuyInPending);
        } else if !max.is_positive() {
            return Err(Refusal::StackFull(self.settings.max_buy_in));
        }
        let amount = within(amount.unwrap_or(max), min, max)?;
        if !self.books.has_room() {
            return Err(Refusal::Recovering);
        }
        Ok(stake.request(seat.player, amount, &self.books, step))
    }

    pub(super) fn funded(&mut self, transfer: u64, total: Option<Chips>, step: &mut Step<'_>) {
        let awaits = |_, seat: &Seat| {
            seat.funding()
                .is_some_and(|funding| funding.transfer == transfer)
        };
        let Some(number) = self.seats_where(awaits).pop() else {
            return;
        };
        let (now, in_hand) = (
            step.now,
            self.live_position(self.seats[&number].player).is_some(),
        );
        self.edit_seat(number, step, |seat| {
            let added = seat
                .stake
                .as_mut()
                .map_or(Chips::ZERO, |stake| stake.answer(total));
            if in_hand {
                seat.pending_chips += added;
            } else {
                seat.stack += added;
                seat.check_busted(now);
            }
        });
        if self.seats[&number].status() == SeatStatus::Reserved {
            self.vacate(number, LeaveReason::BuyInRefused, step);
        }
    }

    pub(super) fn sit_in(
        &mut self,
        number: SeatNumber,
        wait_for_big_blind: bool,
        step: &mut Step<'_>,
    ) -> Result<(), Refusal> {
        let seat = &self.seats[&number];
        if seat.leaving.is_some() {
            return Err(Refusal::Leaving);
        } else if seat.status() == SeatStatus::Busted {
            return Err(Refusal::NoChips);
        }
        self.edit_seat(number, step, |seat| {
            seat.rest = None;
            seat.timeouts = 0;
            seat.choices.wait_for_big_blind = wait_for_big_blind;
        });
        Ok(())
    }

    /// Marks a seat to be given up as soon as it can be. The first reason stands.
    pub(super) fn dismiss(
        &mut self,
        number: SeatNumber,
        reason: LeaveReason,
        fold: bool,
        step: &mut Step<'_>,
    ) {
        self.edit_seat(number, step, |seat| {
            seat.leaving.get_or_insert(Leaving { reason, fold }).fold |= fold
        });
    }

    pub(super) fn release_leavers(&mut self, step: &mut Step<'_>) {
        for number in self.seats_where(|_, seat| seat.leaving.is_some()) {
            self.release(number, step);
        }
    }

    /// Cashes out a leaver, unless a hand or a buy-in has yet to settle what they have.
    pub(super) fn release(&mut self, number: SeatNumber, step: &mut Step<'_>) -> Option<Chips> {
        let seat = self.seats.get(&number)?;
        if seat.funding().is_some() || self.live_position(seat.player).is_some() {
            return None;
        }
        let (reason, chips) = (seat.leaving?.reason, seat.stack);
        if let Some(stake) = &seat.stake {
            self.books.cash_out(stake.id);
        }
        self.vacate(number, reason, step);
        Some(chips)
    }

    /// Empties a seat, and leaves the books to the caller.
    pub(super) fn vacate(&mut self, number: SeatNumber, reason: LeaveReason, step: &mut Step<'_>) {
        if let Some(Seat { player, stack, .. }) = self.seats.remove(&number) {
            let cashed_out = if reason == LeaveReason::Recovery {
                Chips::ZERO
            } else {
                stack
            };
            step.announce(Event::SeatLeft {
                seat: number,
                player,
                cashed_out,
                reason,
            });
        }
    }

    pub(super) fn close(&mut self, step: &mut Step<'_>) {
        self.closed = true;
        for number in self.seats_where(|_, _| true) {
            self.dismiss(number, LeaveReason::TableClosed, false, step);
        }
    }

    pub(super) fn adopt_new_settings(&mut self, step: &mut Step<'_>) {
        if self.live_deal().is_none()
            && let Some(settings) = self.new_settings.take()
        {
            let kind = |rules: &Settings| (rules.bot_level, rules.bot_style, rules.roster.clone());
            let same_bots = kind(&settings) == kind(&self.settings);
            self.settings.clone_from(&settings);
            step.announce(Event::SettingsChanged(settings));
            for number in self.seats_where(|number, _| number.0 > self.settings.seat_count) {
                self.dismiss(number, LeaveReason::TableClosed, false, step);
            }
            let bots = self.seats_where(|_, seat| seat.player.is_bot() && seat.leaving.is_none());
            let kept = if same_bots {
                self.settings.bot_count
            } else {
                0
            };
            for number in bots.into_iter().skip(kept.into()) {
                self.dismiss(number, LeaveReason::Removed, false, step);
            }
        }
    }
}
