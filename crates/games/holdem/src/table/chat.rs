//! Table chat, and its rate limit.

use std::time::Duration;

use croupier_game::PlayerId;

use super::{Event, Refusal, SeatNumber, Step, Table};

const INTERVAL: Duration = Duration::from_secs(2);
const BURST: u32 = 5;

/// How a person appears to others.
#[derive(Clone, Default)]
pub struct Appearance {
    /// What they are called.
    pub name: String,
    /// Their profile, which the table only passes on.
    pub profile: Vec<u8>,
}

/// A line of chat.
#[derive(Clone, Default)]
pub struct Line {
    /// What is said.
    pub text: String,
    /// The speaker as they are now, which their seat takes on.
    pub speaker: Appearance,
    /// Those who have blocked the speaker, which the table only passes on.
    pub hidden_from: Vec<PlayerId>,
}

impl Table {
    pub(super) fn chat(
        &mut self,
        number: SeatNumber,
        Line {
            text,
            speaker,
            hidden_from,
        }: Line,
        step: &mut Step<'_>,
    ) -> Result<(), Refusal> {
        let seat = self.seats.get_mut(&number).ok_or(Refusal::NotSeated)?;
        let rested_at = seat.chat_rested_at.max(step.now) + INTERVAL;
        let retry_after = rested_at.since(step.now + INTERVAL * BURST);
        if !retry_after.is_zero() {
            return Err(Refusal::ChatTooFast { retry_after });
        }
        seat.chat_rested_at = rested_at;
        let (player, name) = (seat.player, speaker.name.clone());
        self.edit_seat(number, step, |seat| {
            (seat.name, seat.profile) = (speaker.name, speaker.profile)
        });
        step.announce(Event::Chat {
            seat: number,
            player,
            name,
            text,
            hidden_from,
        });
        Ok(())
    }
}
