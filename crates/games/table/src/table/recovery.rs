//! Starting again from the ledger, which is the truth between rounds.

use croupier_game::Chips;

use super::Table;
use crate::{Chain, Entry, Event, LeaveReason, LedgerStake, Phase, RoundId, Rules, Stake, Step};

impl<R: Rules> Table<R> {
    pub(super) fn announce_voided(&mut self, rounds: Vec<RoundId>, step: &mut Step<'_, R>) {
        let at = *self.restored_at.insert(step.now);
        step.announce(Event::RoundsVoided { rounds, at });
    }

    /// Stops play at once, and throws the round away: a rollback may have shown its secrets.
    pub(super) fn diverged(&mut self, epoch: i64, step: &mut Step<'_, R>) {
        if self.books.begin_recovery(epoch) {
            self.phase = Phase::Idle;
            let (rules, mut context) = self.lend(step);
            let round = rules.void(&mut context);
            self.announce_voided(round.into_iter().collect(), step);
            self.lend(step).1.end_round(|_| Chips::ZERO);
        }
    }

    /// Voids what the ledger would not take under `epoch`. Gives `false` for a stale command.
    fn abandon(&mut self, epoch: i64, step: &mut Step<'_, R>) -> bool {
        let Some(rounds) = self.books.abandon(epoch) else {
            return false;
        };
        if !rounds.is_empty() {
            self.announce_voided(rounds, step);
        }
        true
    }

    pub(super) fn catch_up(&mut self, epoch: i64, ledger_epoch: i64, step: &mut Step<'_, R>) {
        if self.abandon(epoch, step) {
            self.books.catch_up(ledger_epoch);
        }
    }

    pub(super) fn restore(
        &mut self,
        epoch: i64,
        head: Chain,
        stakes: &[LedgerStake],
        step: &mut Step<'_, R>,
    ) {
        if !self.abandon(epoch, step) {
            return;
        }
        for number in self.seats.numbers(|seat| seat.stake.is_some()) {
            let held = self.seats.get(number).and_then(|seat| seat.stake.as_ref());
            let found = stakes
                .iter()
                .find(|stake| Some(stake.id) == held.map(Stake::id));
            if found.is_none() && held.is_some_and(Stake::is_open) {
                self.seats.vacate(number, LeaveReason::Recovery, step);
            }
            self.seats.edit(number, step, |seat| {
                seat.stack = found.map_or(seat.stack, |found| found.balance);
                if let Some(stake) = &mut seat.stake {
                    stake.restore(found, head.epoch);
                }
            });
        }
        for stake in stakes {
            if !self.holdings().any(|holding| holding.stake == stake.id) {
                self.books.push(Entry::CashOut(stake.id));
            }
        }
        self.books.end_recovery(head);
        let (rules, mut context) = self.lend(step);
        rules.discard_secrets(&mut context);
    }
}
