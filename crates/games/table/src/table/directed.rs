//! A tournament's table: it takes seats, stacks and permits from its director, and reports rounds.

use croupier_game::{Chips, Timestamp};
use rand::CryptoRng;

use super::Table;
use crate::bank::Directed;
use crate::{
    Bank, Command, Door, Entry, Event, LeaveReason, Leaver, Orders, Phase, Placed, Report, Request,
    Rest, RoundId, Rules, Seat, Shipment, Step, Ticket,
};

impl<R: Rules> Table<R> {
    /// A tournament's table, with its players seated. It asks the director before its first round,
    /// as these orders may be old. `is_hosted` says whether a player made the tournament.
    pub fn open_directed(
        (settings, door, is_hosted): (R::Settings, Door, bool),
        orders: Orders<R>,
        now: Timestamp,
        rng: &mut dyn CryptoRng,
    ) -> Self {
        let mut table = Self::open(settings, door, now, rng);
        table.bank = Bank::Tournament(Box::new(Directed {
            is_hosted,
            ..Directed::default()
        }));
        // A table that has played before was lost, and so was any round in progress.
        table.restored_at = orders.last_round.map(|_| now);
        let orders = Orders {
            permit: None,
            ..orders
        };
        table.take_orders(orders, None, &mut croupier_game::Step::new(now, rng));
        table
    }

    /// What to tell the director, if this is a tournament's table that needs an answer.
    pub fn report(&self) -> Option<Report> {
        let Bank::Tournament(directed) = &self.bank else {
            return None;
        };
        let round = self.books.entries().iter().find_map(|entry| match entry {
            Entry::Hand { id, .. } => Some(*id),
            Entry::CashOut(_) => None,
        });
        let players = self.seats.iter();
        let players = players.map(|(_, seat)| (seat.player, seat.stack, seat.rest.is_some()));
        let needs_answer =
            round.is_some() || self.books.is_recovering() || directed.ticket.is_none();
        needs_answer.then(|| Report {
            ticket: directed.ticket,
            round,
            players: players.collect(),
        })
    }

    /// Whether a command would give out a seat or chips, which only the director may.
    pub(super) fn is_for_cash_tables(command: &Command<R>) -> bool {
        matches!(
            command,
            Command::Join(..)
                | Command::TryJoin(..)
                | Command::Wait { .. }
                | Command::Reconfigure(_)
                | Command::SetInviteCode(_)
                | Command::Close
                | Command::Seated(
                    _,
                    Request::Leave { .. } | Request::TopUp { .. } | Request::SetAutoTopUp(_)
                )
        )
    }

    /// Takes the director's answer to a report of `ticket`.
    pub(super) fn reported(
        &mut self,
        ticket: Option<Ticket>,
        (orders, archived): (Orders<R>, Shipment),
        step: &mut Step<'_, R>,
    ) {
        let Bank::Tournament(directed) = &mut self.bank else {
            return;
        };
        directed.heard_at = step.now;
        let held = directed.ticket;
        self.take_orders(orders, ticket, step);
        self.books.shipped(archived);
        // A recovering table gives up its permit. If this answers an older report, another replica
        // may be doing that just now, and a round played under the permit would be void.
        let keeps_permit =
            matches!(&self.bank, Bank::Tournament(it) if held.is_some() && it.ticket == held);
        if self.books.is_recovering() && !keeps_permit {
            self.books.end_recovery(self.books.head().clone());
            let (rules, mut context) = self.lend(step);
            rules.discard_secrets(&mut context);
        }
    }

    /// Orders that answer for the table's own ticket are never too old, even if the director's
    /// database was restored and its versions have gone back.
    pub(super) fn take_orders(
        &mut self,
        orders: Orders<R>,
        answered: Option<Ticket>,
        step: &mut Step<'_, R>,
    ) {
        let Bank::Tournament(directed) = &mut self.bank else {
            return;
        };
        if orders.version < directed.version && (answered.is_none() || answered != directed.ticket)
        {
            return;
        }
        let (ticket, order) = orders.permit.unzip();
        // While a permit lasts, the director only adds players.
        let is_same_round = ticket.is_some() && ticket == directed.ticket;
        (directed.version, directed.ticket) = (orders.version, ticket);
        if !is_same_round {
            self.conclude(orders.last_round, step);
            let otherwise = match orders.is_open {
                true => LeaveReason::Recovery,
                false => LeaveReason::TournamentEnded,
            };
            self.unseat_others(&orders.seats, (&orders.leavers, otherwise), step);
            if let Some(settings) = orders.settings.filter(|new| *new != self.settings) {
                self.lend(step).1.edit_settings(|old| *old = settings);
            }
            if let Some(order) = order {
                let (rules, mut context) = self.lend(step);
                let _a_permit_is_never_refused = rules.obey(order, &mut context);
            }
        }
        for placed in orders.seats {
            match self.seats.get(placed.number) {
                None => self.seat_arrival(placed, step),
                Some(_) if is_same_round => {}
                Some(_) => (self.seats).edit(placed.number, step, |seat| seat.stack = placed.stack),
            }
        }
        self.door.set_closed(!orders.is_open);
    }

    /// Has done with the last permit. Any round under it is void, unless it is the one that counted.
    fn conclude(&mut self, counted: Option<RoundId>, step: &mut Step<'_, R>) {
        let mut voided = self.books.conclude(counted);
        if self.phase == Phase::Playing || !voided.is_empty() {
            self.phase = Phase::Idle;
            let (rules, mut context) = self.lend(step);
            voided.extend(rules.void(&mut context));
            self.announce_voided(voided, step);
            self.lend(step).1.end_round(|_| Chips::ZERO);
        }
    }

    fn unseat_others(
        &mut self,
        seats: &[Placed<R>],
        (leavers, otherwise): (&[Leaver], LeaveReason),
        step: &mut Step<'_, R>,
    ) {
        let stays = |number, player| {
            seats
                .iter()
                .any(|it| (it.number, it.player) == (number, player))
        };
        let gone = self
            .seats
            .iter()
            .map(|(number, seat)| (number, seat.player));
        let gone: Vec<_> = gone
            .filter(|&(number, player)| !stays(number, player))
            .collect();
        for (seat, player) in gone {
            let leaver = leavers.iter().find(|leaver| leaver.player == player);
            self.seats.remove(seat);
            step.announce(Event::SeatLeft {
                seat,
                player,
                cashed_out: Chips::ZERO,
                reason: leaver.map_or(otherwise, |leaver| leaver.reason),
                next_table: leaver.and_then(|leaver| leaver.next_table.clone()),
            });
        }
    }

    fn seat_arrival(&mut self, placed: Placed<R>, step: &mut Step<'_, R>) {
        let mut seat = Seat {
            stack: placed.stack,
            rest: placed.is_absent.then_some(Rest::SittingOut),
            idle_since: placed.is_absent.then_some(step.now),
            standing: placed.standing,
            ..Seat::new(placed.player, placed.appearance, self.terms().time_bank)
        };
        if !placed.player.is_bot() {
            seat.presence.heard_from(step.now);
        }
        self.seats.take(placed.number, seat, step);
    }
}
