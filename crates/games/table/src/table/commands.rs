//! Sends each command to the part that it is for.

use croupier_game::PlayerId;

use super::Table;
use crate::waiting::WaitingList;
use crate::{
    Appearance, Command, Event, LeaveReason, Line, Refusal, RefusalOf, Reply, Request, Rest, Rules,
    SeatNumber, Stake, StakeId, Step, Utterance, fast_forward,
};

impl<R: Rules> Table<R> {
    pub(super) fn carry_out(
        &mut self,
        command: Command<R>,
        step: &mut Step<'_, R>,
    ) -> Result<Reply, RefusalOf<R>> {
        if !self.bank.is_cash() && Self::is_for_cash_tables(&command) {
            return Err(Refusal::TournamentTable);
        }
        let now = step.now;
        match command {
            Command::Join(player, join) => return self.join(player, join, step).map(Reply::Fund),
            Command::TryJoin(player, join) => {
                return Ok(self
                    .join(player, join, step)
                    .map_or(Reply::Done, Reply::Fund));
            }
            Command::Wait {
                player,
                name,
                invite_code,
            } => {
                self.check_newcomer(player, invite_code.as_deref())?;
                self.check_enabled()?;
                self.check_unrestricted()?;
                // Otherwise a stranger could hold seats that they never pay for.
                let is_needless = self.free_seats() > 0 && self.door.invite_code().is_none();
                if is_needless && self.waiting.find(player).is_none() {
                    return Err(Refusal::NotFull);
                }
                self.waiting.add(player, name)?;
                // Also for a repeat, as the caller's stream must reach the reply's cursor.
                step.announce(Event::WaitingListChanged(self.waiting.waiters().to_vec()));
            }
            Command::StopWaiting(player) => {
                if !self.edit_waiting_list(step, |list| list.remove(player)) {
                    return Err(Refusal::NotWaiting);
                }
            }
            Command::Seated(player, request) => return self.serve(player, request, step),
            Command::Order(order) => {
                let (rules, mut context) = self.lend(step);
                return rules.obey(order, &mut context);
            }
            Command::RemoveGuest { host, guest } => self.remove_guest(host, guest, step)?,
            Command::Attend { viewer, stream } => {
                self.spectators.attend(stream, now);
                if let Some(number) = self.seat_of(viewer) {
                    (self.seats).edit(number, step, |seat| seat.presence.attend(stream, now));
                }
            }
            Command::Depart { viewer, stream } => {
                self.spectators.depart(stream, now);
                if let Some(number) = self.seat_of(viewer) {
                    (self.seats).edit(number, step, |seat| seat.presence.depart(stream, now));
                }
            }
            Command::Evict(player) => {
                if !self.show_out(player, true, step) {
                    return Err(Refusal::NotSeated);
                }
            }
            Command::Rename(player, appearance) => self.rename(player, appearance, step),
            Command::Reconfigure(mut settings) => {
                if self.is_restricted {
                    R::restrict(&mut settings);
                }
                self.door.set_closed(false);
                self.new_settings = (*settings != self.settings).then_some(settings);
            }
            Command::SetInviteCode(invite_code) => {
                if invite_code.is_some() && invite_code.as_deref() != self.door.invite_code() {
                    self.edit_waiting_list(step, |list| *list = WaitingList::default());
                }
                self.door.set_invite_code(invite_code);
            }
            Command::Close => self.close(step),
            Command::FastForward(time) => fast_forward(self, time, step),
            Command::Maintain(maintenance) => {
                if self.door.set_maintenance(maintenance.clone()) {
                    step.announce(Event::MaintenanceChanged(maintenance));
                }
            }
            Command::Funded { transfer, total } => self.funded(transfer, total, step),
            Command::Shipped(shipment) => {
                self.enforce_bot_limit(&shipment.over_bot_limit, step);
                self.books.shipped(shipment);
            }
            Command::Diverged { epoch } => self.diverged(epoch, step),
            Command::CatchUp {
                epoch,
                ledger_epoch,
            } => self.catch_up(epoch, ledger_epoch, step),
            Command::Restore {
                epoch,
                head,
                stakes,
            } => self.restore(epoch, head, &stakes, step),
            Command::Direct(orders) => self.take_orders(*orders, None, step),
            Command::Reported(ticket, answer) => self.reported(ticket, *answer, step),
        }
        Ok(Reply::Done)
    }

    fn serve(
        &mut self,
        player: PlayerId,
        request: Request<R::Action>,
        step: &mut Step<'_, R>,
    ) -> Result<Reply, RefusalOf<R>> {
        let number = self.seat_of(player).ok_or(Refusal::NotSeated)?;
        let (now, mut reply) = (step.now, Reply::Done);
        match request {
            Request::Play(action) => {
                let (rules, mut context) = self.lend(step);
                rules.act(number, action, &mut context)?;
            }
            Request::Leave { after_hand } => {
                (self.seats).dismiss(number, LeaveReason::Requested, !after_hand, step);
                reply = self.release(number, step).map_or(reply, Reply::CashedOut);
            }
            Request::TopUp { amount } => reply = Reply::Fund(self.top_up(number, amount, step)?),
            Request::SetAutoTopUp(wanted) => {
                self.check_unrestricted()?;
                self.set_auto_top_up(number, wanted, step)?;
            }
            Request::SitOut => {
                (self.seats).edit(number, step, |seat| seat.rest = Some(Rest::SittingOut));
            }
            Request::SitIn => self.seats.sit_in(number, step)?,
            Request::Chat(line) => self.chat(number, line, step)?,
        }
        if !player.is_bot() {
            (self.seats).edit(number, step, |seat| seat.presence.heard_from(now));
        }
        // The reply names a cursor, which the caller's stream must then reach.
        if let Some(seat) = self.seats.get(number).filter(|_| step.events.is_empty()) {
            step.whisper(player, Event::ChoicesChanged(seat.choices));
        }
        Ok(reply)
    }

    fn check_unrestricted(&self) -> Result<(), RefusalOf<R>> {
        (!self.is_restricted)
            .then_some(())
            .ok_or(Refusal::Restricted)
    }

    fn chat(
        &mut self,
        number: SeatNumber,
        line: Line,
        step: &mut Step<'_, R>,
    ) -> Result<(), RefusalOf<R>> {
        if let Utterance::Emote { target, .. } = line.said {
            self.check_unrestricted()?;
            let count = self.terms().seat_count;
            if target.is_some_and(|target| !(1..=count).contains(&target.0)) {
                return Err(Refusal::NoSuchSeat(count));
            }
        }
        let seat = self.seats.get_mut(number).ok_or(Refusal::NotSeated)?;
        let spent = seat.chat.spend(step.now);
        seat.chat = spent.map_err(|retry_after| Refusal::ChatTooFast { retry_after })?;
        let (player, name) = (seat.player, line.speaker.name.clone());
        self.rename(player, line.speaker, step);
        step.announce(Event::Chat {
            seat: number,
            player,
            name,
            said: line.said,
            hidden_from: line.hidden_from,
        });
        Ok(())
    }

    fn rename(&mut self, player: PlayerId, appearance: Appearance, step: &mut Step<'_, R>) {
        self.edit_waiting_list(step, |list| list.rename(player, &appearance.name));
        if let Some(number) = self.seat_of(player) {
            self.seats.edit(number, step, |seat| {
                (seat.name, seat.profile) = (appearance.name, appearance.profile)
            });
        }
    }

    /// Takes a player from their seat or from the waiting list, and gives whether they had either.
    fn show_out(&mut self, player: PlayerId, fold: bool, step: &mut Step<'_, R>) -> bool {
        let Some(number) = self.seat_of(player) else {
            return self.edit_waiting_list(step, |list| list.remove(player));
        };
        match self.bank.is_cash() {
            true => self.seats.dismiss(number, LeaveReason::Removed, fold, step),
            false => (self.seats).edit(number, step, |seat| seat.rest = Some(Rest::TimedOut)),
        }
        true
    }

    /// Has the owners of these stakes leave after the round, even if its bots have gone: a host could
    /// otherwise take one away after each win.
    fn enforce_bot_limit(&mut self, stakes: &[StakeId], step: &mut Step<'_, R>) {
        if stakes.is_empty() {
            return;
        }
        let reason = match self.is_restricted {
            // The first release takes a reason that it does not know for damage.
            true => LeaveReason::Removed,
            false => LeaveReason::BotWinningsLimit,
        };
        let is_named = |stake: &Stake| stakes.contains(&stake.id());
        for number in (self.seats).numbers(|seat| seat.stake.as_ref().is_some_and(is_named)) {
            self.seats.dismiss(number, reason, false, step);
        }
    }

    /// The guest plays the round out: a host must not be able to fold an opponent's hand.
    fn remove_guest(
        &mut self,
        host: PlayerId,
        guest: PlayerId,
        step: &mut Step<'_, R>,
    ) -> Result<(), RefusalOf<R>> {
        self.door.check_host(host)?;
        self.check_unrestricted()?;
        if guest == host || guest.is_bot() || !self.show_out(guest, false, step) {
            return Err(Refusal::NotAGuest);
        }
        self.door.bar(guest);
        // The guest may have been leaving already, and the host's stream must reach the cursor.
        if step.events.is_empty() {
            step.announce(Event::WaitingListChanged(self.waiting.waiters().to_vec()));
        }
        Ok(())
    }
}
