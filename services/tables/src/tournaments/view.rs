//! A tournament's own row as protobuf. Nothing here decides who may see what.

use std::time::Duration;

use croupier_api::tournaments::v1 as pb;
use croupier_game::Timestamp;
use croupier_server::clock;
use croupier_tournament::{Band, Clock, Pause, Period, Stage};

use super::settings::describe_level;
use super::{Head, Outcome, Payment};

/// A payment or a timer that is this late counts as stuck.
const STUCK_AFTER: Duration = Duration::from_secs(30);
/// Far more turns than a player takes in a hand.
const SLOW_HAND_TURNS: u32 = 8;

impl Head {
    /// Lists leave out the long parts, and so are not `is_whole`.
    pub(super) fn describe(&self, is_whole: bool) -> pb::Tournament {
        let plan = &self.plan;
        pb::Tournament {
            tournament_id: self.id.to_string(),
            settings: Some(plan.describe(is_whole)),
            host_id: plan.host.map(|host| host.to_string()).unwrap_or_default(),
            invite_code: plan.invite_code.clone().unwrap_or_default(),
            series_id: plan
                .series
                .as_ref()
                .map(|it| it.id.clone())
                .unwrap_or_default(),
            create_time: Some(clock::to_proto(self.created_at)),
        }
    }

    /// Its row in a list.
    pub(super) fn summary(&self) -> pb::TournamentView {
        pb::TournamentView {
            tournament: Some(self.describe(false)),
            progress: Some(self.progress()),
            ..Default::default()
        }
    }

    /// All but the leaders.
    pub(super) fn progress(&self) -> pb::Progress {
        let (status, rules) = (&self.status, &self.plan.structure);
        let (header, prizes) = (&status.header, rules.prizes(status.entries));
        let chips = rules.stack.0 * i64::from(status.entries);
        let stage = match header.stage {
            Stage::Registering => pb::Stage::Registering,
            Stage::Running => pb::Stage::Running,
            Stage::Finished => pb::Stage::Finished,
            Stage::Cancelled => pb::Stage::Cancelled,
            Stage::TooFewEntries => pb::Stage::TooFewEntries,
        };
        let reason = |pause: &Pause| match pause {
            Pause::Operator => pb::PauseReason::Operator,
            Pause::Maintenance => pb::PauseReason::Maintenance,
            Pause::Outage => pb::PauseReason::Outage,
        };
        let pauses = header.pauses.iter().filter(|_| !self.is_over());
        pb::Progress {
            stage: stage.into(),
            entry_open: !header.entry_closed && status.entries < rules.max_entries,
            entries: status.entries.cast_signed(),
            prize_pool: if self.has_prizes() {
                prizes.pool().0
            } else {
                0
            },
            paid_places: if self.has_prizes() {
                prizes.paid().cast_signed()
            } else {
                0
            },
            players_left: status.players_left.cast_signed(),
            average_stack: chips.checked_div(status.players_left.into()).unwrap_or(0),
            clock: (header.clock.filter(|_| !self.is_over())).map(|it| self.describe_clock(it)),
            pauses: pauses.map(|pause| reason(pause).into()).collect(),
            hand_for_hand: header.hand_for_hand,
            leaders: Vec::new(),
            hands_played: header.hands.cast_signed(),
            bot_fill_time: self.fill_time().map(clock::to_proto),
            play_start_time: status.started_at.map(clock::to_proto),
            end_time: status.ended_at.map(clock::to_proto),
        }
    }

    /// One that ended before its start pays nothing, whatever was guaranteed.
    fn has_prizes(&self) -> bool {
        !self.is_over() || self.status.started_at.is_some()
    }

    fn describe_clock(&self, time: Clock) -> pb::Clock {
        use pb::clock::Time;
        let rules = &self.plan.structure;
        let period = match time.period() {
            Period::Level => pb::Period::Level,
            Period::BreakDue => pb::Period::BreakDue,
            Period::Break => pb::Period::Break,
        };
        pb::Clock {
            level_number: time.level().cast_signed(),
            level: Some(describe_level(rules.level(time.level()))),
            next_level: Some(describe_level(rules.level(time.level().saturating_add(1)))),
            period: period.into(),
            time: match time.period() {
                Period::BreakDue => None,
                _ if self.is_paused() => time.time_left().try_into().ok().map(Time::TimeLeft),
                _ => Some(Time::EndTime(clock::to_proto(time.ends_at()))),
            },
        }
    }

    pub(super) fn prizes(&self) -> pb::Prizes {
        let band = |band: &Band| pb::PrizeBand {
            first_place: band.first.cast_signed(),
            last_place: band.last.cast_signed(),
            prize: band.prize.0,
        };
        let prizes = self.plan.structure.prizes(self.status.entries);
        let bands = prizes.bands().iter().filter(|_| self.has_prizes());
        pb::Prizes {
            bands: bands.map(band).collect(),
        }
    }

    /// `view` as operators see it, with whatever seems stuck.
    pub(super) fn report(
        &self,
        mut view: pb::TournamentView,
        now: Timestamp,
    ) -> pb::TournamentReport {
        let (status, table) = (&self.status, &self.plan.table);
        let each = table.pacing.time_bank + table.pacing.turn_timeout * SLOW_HAND_TURNS;
        let slow_hand = each * table.seat_count.into() + table.pacing.hand_pause + STUCK_AFTER;
        let is_running = self.stage() == Stage::Running;
        let late = |time: Option<Timestamp>, by| time.filter(|time| now.since(*time) > by);
        // A sweep is due from the last one, however long ago, as soon as a change calls for it.
        let changed_at = (status.started_at.filter(|_| is_running)).unwrap_or(status.active_at);
        let troubles = [
            late(status.waiting_since, STUCK_AFTER),
            late(self.wake_at().map(|at| at.max(changed_at)), STUCK_AFTER),
            late(is_running.then_some(status.active_at), slow_hand),
            status.outage_since.filter(|_| !self.is_over()),
        ];
        if let Some(tournament) = &mut view.tournament {
            tournament.invite_code.clear();
        }
        pb::TournamentReport {
            view: Some(view),
            pending_payments: status.waiting_payments.cast_signed(),
            stuck_time: troubles.into_iter().flatten().min().map(clock::to_proto),
        }
    }
}

impl Payment {
    /// Its entry, if that has ended.
    pub(super) fn final_entry(&self) -> Option<pb::Entry> {
        let (state, place, prize) = match self.outcome? {
            Outcome::Refund => (pb::EntryState::Refunded, 0, 0),
            Outcome::Result { place, prize } => (pb::EntryState::Finished, place, prize.0),
        };
        Some(pb::Entry {
            player_id: self.player.to_string(),
            name: self.name.clone(),
            state: state.into(),
            number: self.entry?.0.cast_signed() + 1,
            reentry: self.reentry.cast_signed(),
            place: place.cast_signed(),
            prize,
            settled: self.is_closed,
            ..Default::default()
        })
    }
}
