//! Says what has happened in a tournament, as its director would.

use croupier_api::tables::v1::{Seat, Table};
use croupier_api::tournaments::v1::*;
use prost_types::Timestamp;

use crate::terminal::grouped;
use crate::tournament::words::{blinds, ordinal, time_left, time_until};

fn progress(view: &TournamentView) -> Progress {
    view.progress.clone().unwrap_or_default()
}

fn settings(view: &TournamentView) -> Option<&Settings> {
    view.tournament.as_ref()?.settings.as_ref()
}

/// What to announce, now that `old` has become `new`.
pub fn changes(old: &TournamentView, new: &TournamentView, now: Option<Timestamp>) -> Vec<String> {
    let (was, is) = (progress(old), progress(new));
    let (mut lines, is_running) = (Vec::new(), is.stage() == Stage::Running);
    let (entries, paid) = (grouped(is.entries), grouped(is.paid_places));
    if is.stage() == Stage::Registering && was.entries != is.entries {
        let start = settings(new).and_then(|it| it.start_time);
        lines.push(match start.or(is.bot_fill_time) {
            Some(start) => format!(
                "Entered: {entries}. Play starts in {}.",
                time_until(start, now)
            ),
            None => format!("Entered: {entries}. Play starts when the field is full."),
        });
    }
    if is_running && was.stage() != Stage::Running {
        let pool = grouped(is.prize_pool);
        lines.push(format!(
            "Play is under way. Entries: {entries}. Prize pool: {pool}. Places paid: {paid}."
        ));
    }
    let phase = |clock: &Clock| (clock.level_number, clock.period);
    if let Some(clock) = is.clock
        && was.clock.as_ref().map(phase) != Some(phase(&clock))
    {
        let left = time_left(&clock, now).unwrap_or_default();
        let [level, next] =
            [clock.level, clock.next_level].map(|it| blinds(it.unwrap_or_default()));
        lines.push(match clock.period() {
            Period::BreakDue => "A break begins when every table has finished its hand.".to_owned(),
            Period::Break => format!("Break for {left}. Then the blinds are {next}."),
            _ => format!("Level {}: blinds {level}, for {left}.", clock.level_number),
        });
    }
    if was.pauses != is.pauses {
        let pause = match is.pauses().next() {
            Some(PauseReason::Maintenance) => Some("Paused for maintenance. The clock is stopped."),
            Some(PauseReason::Outage) => Some("Paused after a failure. The clock is stopped."),
            Some(_) => Some("Paused by the house. The clock is stopped."),
            None => is.end_time.is_none().then_some("The pause is over."),
        };
        lines.extend(pause.map(str::to_owned));
    }
    if is_running && was.stage() == Stage::Running {
        let falls_to = |count| was.players_left > count && is.players_left <= count;
        let seats = settings(new).map_or(0, |it| it.seat_count);
        let milestones = [
            (
                is.hand_for_hand && !was.hand_for_hand,
                "On the bubble: the tables play hand-for-hand.",
            ),
            (
                falls_to(is.paid_places),
                "Everyone who is left wins a prize.",
            ),
            (falls_to(seats), "The field is down to the final table."),
        ];
        lines.extend(
            milestones
                .iter()
                .filter(|it| it.0)
                .map(|it| it.1.to_owned()),
        );
    }
    let is_out =
        |view: &TournamentView| view.my_entry.iter().any(|it| it.state() == EntryState::Out);
    if is_out(new) && !is_out(old) && is.entry_open {
        lines.push(match may_enter_again(new) {
            true => "You are out. Type rebuy to enter again, or wait for your place.".to_owned(),
            false => "You are out. Your place is known once entry has closed.".to_owned(),
        });
    }
    lines
}

/// Whether the player is out, and still has the time and the right to enter again.
pub fn may_enter_again(view: &TournamentView) -> bool {
    let allowed = settings(view).map_or(0, |settings| settings.reentries);
    view.progress.iter().any(|progress| progress.entry_open)
        && (view.my_entry.iter()).any(|it| it.state() == EntryState::Out && it.reentry < allowed)
}

pub fn arrival(table: &Table, seat: &Seat, is_move: bool) -> String {
    let part = table
        .settings
        .as_ref()
        .and_then(|it| it.tournament.as_ref());
    let (number, stack) = (part.map_or(0, |it| it.number), grouped(seat.stack));
    let verb = if is_move {
        "are moved to"
    } else {
        "sit down at"
    };
    format!(
        "You {verb} table {number}, seat {}, with {stack}.",
        seat.seat
    )
}

/// Where the player stands. It may be a hand behind.
pub fn standing(view: &TournamentView) -> Option<String> {
    let entry = view.my_entry.as_ref()?;
    let progress = view.progress.as_ref()?;
    let clock = progress
        .clock
        .filter(|_| entry.state() == EntryState::Playing)?;
    Some(format!(
        "  Level {} ({}) · {} of {} left · you were {} · average stack {}",
        clock.level_number,
        blinds(clock.level?),
        grouped(progress.players_left),
        grouped(progress.entries),
        ordinal(entry.rank),
        grouped(progress.average_stack),
    ))
}

pub fn result(view: &TournamentView) -> String {
    let (entry, progress) = (view.my_entry.clone().unwrap_or_default(), progress(view));
    let place = format!("{} of {}", ordinal(entry.place), grouped(progress.entries));
    let prize = match entry.prize {
        0 => "with no prize".to_owned(),
        prize => format!("and win {}", grouped(prize)),
    };
    match (entry.state(), progress.stage()) {
        (EntryState::Refunded, Stage::TooFewEntries) => {
            "\nToo few entered. You are paid back.".to_owned()
        }
        (EntryState::Refunded, _) => {
            "\nThe tournament is called off. You are paid back.".to_owned()
        }
        (_, Stage::Cancelled) => {
            format!("\nThe tournament is called off. You finish {place}, {prize}.")
        }
        _ => format!("\nYou finish {place}, {prize}."),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_break_a_pause_and_the_bubble_are_each_told_once() {
        let level = |big_blind| Level {
            small_blind: big_blind / 2,
            big_blind,
            ..Level::default()
        };
        let view = |period: Period, pauses: &[PauseReason], players_left| TournamentView {
            progress: Some(Progress {
                stage: Stage::Running.into(),
                clock: Some(Clock {
                    level_number: 6,
                    level: Some(level(600)),
                    next_level: Some(level(1_000)),
                    period: period.into(),
                    time: Some(clock::Time::EndTime(Timestamp {
                        seconds: 90,
                        nanos: 0,
                    })),
                }),
                pauses: pauses.iter().map(|&pause| pause.into()).collect(),
                hand_for_hand: players_left == 4,
                paid_places: 3,
                players_left,
                ..Progress::default()
            }),
            ..TournamentView::default()
        };
        let (mut old, now) = (view(Period::Level, &[], 5), Some(Timestamp::default()));
        for (new, told) in [
            (view(Period::Level, &[], 4), "On the bubble"),
            (view(Period::Level, &[], 3), "Everyone who is left"),
            (
                view(Period::Break, &[], 3),
                "Break for 1m 30s. Then the blinds are 500/1,000.",
            ),
            (
                view(Period::Break, &[PauseReason::Operator], 3),
                "Paused by",
            ),
            (view(Period::Break, &[], 3), "The pause is over."),
        ] {
            let lines = changes(&old, &new, now);
            assert!(lines.len() == 1 && lines[0].starts_with(told), "{lines:?}");
            assert!(changes(&new, &new, now).is_empty());
            old = new;
        }
    }
}
