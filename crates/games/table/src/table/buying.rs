//! Sitting down, and buying chips.

use croupier_game::{Chips, PlayerId};

use super::Table;
use crate::{
    AutoTopUp, Funding, Hold, Join, LeaveReason, Refusal, RefusalOf, Rest, Rules, Seat, SeatNumber,
    SeatStatus, Stake, Step,
};

fn within<G>(amount: Chips, min: Chips, max: Chips) -> Result<Chips, Refusal<G>> {
    let allowed = (min..=max).contains(&amount);
    allowed.then_some(amount).ok_or(Refusal::BuyIn { min, max })
}

impl<R: Rules> Table<R> {
    /// Refuses someone who may neither sit down nor wait to.
    pub(super) fn check_newcomer(
        &self,
        player: PlayerId,
        invite_code: Option<&str>,
    ) -> Result<(), RefusalOf<R>> {
        if !self.admits(player, invite_code) {
            return Err(Refusal::NotInvited);
        } else if let Some(seat) = self.seat_of(player) {
            return Err(Refusal::AlreadySeated(seat));
        }
        self.door.check_welcome(player)
    }

    pub(super) fn join(
        &mut self,
        player: PlayerId,
        join: Join<R::Choices>,
        step: &mut Step<'_, R>,
    ) -> Result<Funding, RefusalOf<R>> {
        self.check_newcomer(player, join.invite_code.as_deref())?;
        self.check_in_service()?;
        let (terms, owed) = (self.terms(), self.departures.owed_by(player, step.now));
        let buy_in = join.buy_in.unwrap_or(terms.usual_buy_in.max(owed));
        let (min, max) = (terms.min_buy_in.max(owed), terms.max_buy_in.max(owed));
        let buy_in = within(buy_in, min, max)?;
        let number = self.choose_seat(player, join.seat)?;
        if !self.books.has_room() {
            return Err(Refusal::Recovering);
        }

        self.seats.vacate(number, LeaveReason::GaveWay, step);
        let mut seat = Seat::<R>::new(player, join.appearance, terms.time_bank);
        let stake = seat.stake.insert(Stake::new(step));
        let funding = stake.request((player, buy_in), self.books.head().epoch, step);
        seat.choices.game = join.choices;
        seat.presence.heard_from(step.now);
        self.seats.take(number, seat, step);
        self.edit_waiting_list(step, |list| list.remove(player));
        Ok(funding)
    }

    /// An empty seat, or else that of a bot which can give way now.
    fn choose_seat(
        &self,
        player: PlayerId,
        wanted: Option<SeatNumber>,
    ) -> Result<SeatNumber, RefusalOf<R>> {
        let count = self.terms().seat_count;
        let waiter = self.waiting.find(player);
        let is_held = waiter.is_some_and(|waiter| waiter.held_until.is_some());
        let held_for_others = self.waiting.holds().count();
        let has_empty = is_held || self.seats.empty(count).count() > held_for_others;
        match wanted {
            Some(number) if !(1..=count).contains(&number.0) => {
                return Err(Refusal::NoSuchSeat(count));
            }
            _ if self.free_seats() == 0 && !is_held => return Err(Refusal::Full),
            _ if !has_empty => {}
            Some(number) if self.seats.get(number).is_none() => return Ok(number),
            None if let Some(number) = self.seats.empty(count).next() => return Ok(number),
            _ => {}
        }
        let gives_way = |(number, seat): &(SeatNumber, &Seat<R>)| {
            seat.player.is_bot()
                && !self.door.is_private()
                && wanted.is_none_or(|wanted| wanted == *number)
        };
        let mut bots = self.seats.iter().filter(gives_way).peekable();
        if let (Some(number), None) = (wanted, bots.peek()) {
            return Err(Refusal::SeatTaken(number));
        }
        let free = bots.find(|(_, seat)| self.hold(seat) == Hold::Released);
        free.map(|(number, _)| number).ok_or(Refusal::BotsInHand)
    }

    fn hold(&self, seat: &Seat<R>) -> Hold {
        (seat.behind).map_or(Hold::Released, |_| self.rules.hold(seat.player))
    }

    /// The stack that a seat would next be dealt in with. While the round could go either way,
    /// that is taken to be what it began with.
    fn next_stack(&self, seat: &Seat<R>) -> Chips {
        match self.hold(seat) {
            Hold::Playing => seat.stack + seat.pending_chips,
            Hold::Decided | Hold::Released => seat.chips_behind() + seat.pending_chips,
        }
    }

    pub(super) fn top_up(
        &mut self,
        number: SeatNumber,
        amount: Option<Chips>,
        step: &mut Step<'_, R>,
    ) -> Result<Funding, RefusalOf<R>> {
        self.check_in_service()?;
        let seat = self.seats.get(number).ok_or(Refusal::NotSeated)?;
        let (terms, player) = (self.terms(), seat.player);
        let max = terms.max_buy_in - self.next_stack(seat);
        // With nothing behind, these may be the only chips that are dealt in.
        let min = match (seat.chips_behind() + seat.pending_chips).is_positive() {
            true => Chips(1),
            false => terms.min_buy_in.min(max),
        };
        if seat.leaving.is_some() {
            return Err(Refusal::Leaving);
        } else if seat.funding().is_some() {
            return Err(Refusal::BuyInPending);
        } else if !max.is_positive() {
            return Err(Refusal::StackFull(terms.max_buy_in));
        }
        let amount = within(amount.unwrap_or(max), min, max)?;
        if !self.books.has_room() {
            return Err(Refusal::Recovering);
        }
        let epoch = self.books.head().epoch;
        let stake = self.stake_mut(number).ok_or(Refusal::NotSeated)?;
        Ok(stake.request((player, amount), epoch, step))
    }

    fn stake_mut(&mut self, number: SeatNumber) -> Option<&mut Stake> {
        self.seats.get_mut(number)?.stake.as_mut()
    }

    pub(super) fn set_auto_top_up(
        &mut self,
        number: SeatNumber,
        wanted: Option<AutoTopUp>,
        step: &mut Step<'_, R>,
    ) -> Result<(), RefusalOf<R>> {
        let terms = self.terms();
        let or = |given: Chips, default| if given == Chips::ZERO { default } else { given };
        let check = |AutoTopUp { up_to, below }| -> Result<_, RefusalOf<R>> {
            let up_to = or(up_to, terms.usual_buy_in);
            let up_to = within(up_to, terms.min_buy_in, terms.max_buy_in)?;
            let below = within(or(below, up_to), Chips(1), up_to)?;
            Ok(AutoTopUp { up_to, below })
        };
        let checked = wanted.map(check).transpose()?;
        (self.seats).edit(number, step, |seat| seat.choices.auto_top_up = checked);
        Ok(())
    }

    /// Waits until the ledger has the last round, so that a loss limit counts it. A player who is
    /// not there to see it spends nothing.
    pub(super) fn top_up_automatically(&mut self, step: &mut Step<'_, R>) {
        let is_short = |seat: &Seat<R>| {
            let below = seat.choices.auto_top_up.map(|auto| auto.below);
            below.is_some_and(|below| seat.stack + seat.pending_chips < below)
                && seat.rest.is_none()
                && seat.presence.lost_at().is_none()
        };
        if !self.books.entries().is_empty() {
            return;
        }
        for number in self.seats.numbers(is_short) {
            let missing = self.seats.get(number).and_then(|seat| {
                let up_to = seat.choices.auto_top_up?.up_to.min(self.terms().max_buy_in);
                Some(up_to - self.next_stack(seat))
            });
            if self.top_up(number, missing, step).is_ok()
                && let Some(stake) = self.stake_mut(number)
            {
                stake.leave_to_timer();
            }
        }
    }

    pub(super) fn funded(&mut self, transfer: u64, total: Option<Chips>, step: &mut Step<'_, R>) {
        let awaits = |seat: &Seat<R>| {
            seat.funding()
                .is_some_and(|asked| asked.transfer == transfer)
        };
        let Some(number) = self.seats.numbers(awaits).pop() else {
            return;
        };
        self.seats.edit(number, step, |seat| {
            let was_busted = seat.status() == SeatStatus::Busted;
            let added = (seat.stake.as_mut()).map_or(Chips::ZERO, |stake| stake.answer(total));
            match seat.behind {
                Some(_) => seat.pending_chips += added,
                None => seat.stack += added,
            }
            // A rebuy shows that a player who timed out is back. One who chose to sit out stays out.
            let is_back = was_busted && added.is_positive();
            seat.rest.take_if(|rest| is_back && *rest == Rest::TimedOut);
            // Otherwise the table would ask again at once, for ever.
            seat.choices.auto_top_up.take_if(|_| total.is_none());
        });
        if self.seats.get(number).map(Seat::status) == Some(SeatStatus::Reserved) {
            self.seats.vacate(number, LeaveReason::BuyInRefused, step);
        }
    }
}
