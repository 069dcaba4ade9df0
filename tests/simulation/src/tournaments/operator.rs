//! The operator, who makes the tournament and then gets in its way.

use std::time::Duration;

use croupier_api::tables::v1::{BotLevel, Pacing};
use croupier_api::tournaments::v1::tournament_admin_service_server::TournamentAdminService;
use croupier_api::tournaments::v1::*;
use croupier_server::clock;

use super::Person;
use crate::games::calls::call;
use crate::world::{Phase, World};

/// Every entry's tournament chips.
pub const STACK: i64 = 1_000;

fn millis(count: u64) -> Option<prost_types::Duration> {
    Duration::from_millis(count).try_into().ok()
}

/// Small tables and an awkward field, so that players move often.
fn settings(world: &World, start: prost_types::Timestamp) -> Settings {
    let pick = |choices: &[i32]| choices[world.roll(0..choices.len() as u64) as usize];
    let level = |(big_blind, ante, pause)| Level {
        big_blind,
        ante,
        break_duration: millis(pause),
        ..Level::default()
    };
    let (field, fill_with_bots) = (pick(&[5, 7, 7, 8, 10, 11, 13]), world.roll(0..6) > 0);
    let common = Settings {
        buy_in: pick(&[0, 100, 101, 333]).into(),
        fee: pick(&[0, 7]).into(),
        guarantee: pick(&[0, 0, 1_001]).into(),
        seat_count: pick(&[2, 3, 3, 4, 4, 6]),
        starting_stack: STACK,
        levels: [(150, 0, 0), (250, 25, 1_000), (400, 50, 0)]
            .map(level)
            .into(),
        level_duration: millis(4_000),
        everyone_antes: world.roll(0..2) == 0,
        // The better bots cost more processor time than all the rest.
        bot_level: match world.roll(0..10) {
            0 => BotLevel::Regular.into(),
            _ => BotLevel::Beginner.into(),
        },
        pacing: Some(Pacing {
            turn_timeout: millis(2_000),
            time_bank: millis(0),
            bot_delay: millis(100),
            run_out_pause: millis(50),
            hand_pause: millis(300),
            max_absence: None,
        }),
        fill_with_bots,
        ..Settings::default()
    };
    match world.roll(0..3) {
        0 if fill_with_bots => Settings {
            max_entries: field,
            bot_wait: millis(2_000),
            ..common
        },
        // There are more people than places.
        0 => Settings {
            max_entries: 4,
            ..common
        },
        _ => Settings {
            start_time: Some(start),
            min_entries: if fill_with_bots { field } else { 4 },
            max_entries: field + pick(&[0, 2, 20]),
            late_entry_levels: 2,
            reentries: pick(&[0, 1, 2]),
            ..common
        },
    }
}

/// Gives the tournament's id.
pub async fn schedule(operator: &Person) -> String {
    while !operator.world.is_upgrade_finished() {
        operator.world.pause(500..501).await;
    }
    let start = operator.fleet.replica().host.rooms.now() + Duration::from_secs(4);
    let settings = Some(settings(&operator.world, clock::to_proto(start)));
    let ask = async || {
        let made = call!(
            operator,
            tournaments.schedule_tournament,
            ScheduleTournamentRequest {
                settings: settings.clone(),
                request_id: "first".into()
            }
        );
        Some(made.view?.tournament?.tournament_id)
    };
    // A replica may be slow to hear of the upgrade.
    for _ in 0..10 {
        if let Some(id) = ask().await {
            return id;
        }
        operator.world.pause(500..501).await;
    }
    panic!("these settings are refused: {settings:?}");
}

/// Pauses, resumes, starts maintenance, switches Hold'em off and now and then cancels, until the storm is over.
pub async fn meddle(operator: &Person, id: &str) {
    let world = &operator.world;
    let act = async |tournament_id: String| {
        match world.roll(0..200) {
            0..6 => {
                call!(
                    operator,
                    tournaments.pause_tournament,
                    PauseTournamentRequest {
                        tournament_id: tournament_id.clone()
                    }
                );
                world.pause(0..3_000).await;
                call!(
                    operator,
                    tournaments.resume_tournament,
                    ResumeTournamentRequest { tournament_id }
                );
            }
            6..9 => {
                world.conditions().disabled = vec!["holdem".into()];
                world.pause(0..7_000).await;
                world.conditions().disabled.clear();
            }
            10..13 => {
                world.conditions().is_in_maintenance = true;
                world.pause(0..7_000).await;
                world.conditions().is_in_maintenance = false;
            }
            9 => {
                call!(
                    operator,
                    tournaments.cancel_tournament,
                    CancelTournamentRequest { tournament_id }
                );
            }
            _ => {}
        }
        Some(())
    };
    while world.phase() == Phase::Storm {
        let _unless_it_is_over = act(id.to_owned()).await;
        world.pause(0..2_000).await;
    }
}
