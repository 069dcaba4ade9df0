//! Table chat, and its rate limit.

use std::time::Duration;

use super::{Event, Refusal, SeatNumber, Step, Table};

const INTERVAL: Duration = Duration::from_secs(2);
const BURST: u32 = 5;

impl Table {
    pub(super) fn chat(
        &mut self,
        number: SeatNumber,
        text: String,
        step: &mut Step<'_>,
    ) -> Result<(), Refusal> {
        let seat = self.seats.get_mut(&number).ok_or(Refusal::NotSeated)?;
        let rested_at = seat.chat_rested_at.max(step.now) + INTERVAL;
        let retry_after = rested_at.since(step.now + INTERVAL * BURST);
        if !retry_after.is_zero() {
            return Err(Refusal::ChatTooFast { retry_after });
        }
        seat.chat_rested_at = rested_at;
        let (player, name) = (seat.player, seat.name.clone());
        step.announce(Event::Chat {
            seat: number,
            player,
            name,
            text,
        });
        Ok(())
    }
}
