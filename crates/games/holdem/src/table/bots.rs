//! Which seats bots hold. What they do with their cards is not the table's business.

use croupier_game::PlayerId;
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::{Bot, BotLevel, BotStyle, Event, LeaveReason, Refusal, Seat, SeatNumber, Step, Table};

impl Table {
    /// What kind of bot `player` is, if they are a seated one.
    pub fn bot(&self, player: PlayerId) -> Option<Bot> {
        self.seats.get(&self.seat_of(player)?)?.bot
    }

    fn staying_bots(&self) -> usize {
        self.seats
            .values()
            .filter(|seat| seat.player.is_bot() && seat.leaving.is_none())
            .count()
    }

    pub(super) fn seat_bots(&mut self, step: &mut Step<'_>) {
        while !self.closed
            && self.staying_bots() < self.settings.bot_count.into()
            && let Some(number) = self.empty_seat()
        {
            self.seat_bot(number, None, None, step);
        }
    }

    pub(super) fn seat_bot(
        &mut self,
        number: SeatNumber,
        level: Option<BotLevel>,
        style: Option<BotStyle>,
        step: &mut Step<'_>,
    ) {
        let seated = || self.seats.values();
        // For variety, one of the styles that the table has least of.
        let count = |style| {
            seated()
                .filter(|seat| seat.bot.is_some_and(|bot| bot.style == style))
                .count()
        };
        let mut styles = BotStyle::HONEST;
        styles.rotate_left(step.rng.random_range(0..BotStyle::HONEST.len()));
        styles.sort_by_key(|&style| count(style));
        let bot = Bot {
            level: level.unwrap_or(self.settings.bot_level),
            style: style.or(self.settings.bot_style).unwrap_or(styles[0]),
        };
        let names = self.settings.roster.persona(bot.style).names.iter();
        let free: Vec<_> = names
            .filter(|name| seated().all(|seat| seat.name != **name))
            .collect();
        let name = free
            .choose(step.rng)
            .map_or_else(|| format!("Bot {number}"), |&name| name.clone());
        let mut seat = Seat::new(PlayerId::bot(step.rng.random()), name, &self.settings);
        seat.bot = Some(bot);
        seat.stack = self.settings.usual_buy_in();
        step.announce(Event::SeatTaken(seat.view(number)));
        self.seats.insert(number, seat);
    }

    fn check_host(&self, player: PlayerId) -> Result<(), Refusal> {
        let allowed = self.settings.invite_only && self.host == Some(player);
        allowed.then_some(()).ok_or(Refusal::NotHost)
    }

    fn recount_bots(&mut self, step: &mut Step<'_>) {
        self.settings.bot_count = self.staying_bots() as u8;
        step.announce(Event::SettingsChanged(Box::new(self.settings.clone())));
    }

    pub(super) fn add_bot(
        &mut self,
        host: PlayerId,
        level: Option<BotLevel>,
        style: Option<BotStyle>,
        step: &mut Step<'_>,
    ) -> Result<SeatNumber, Refusal> {
        self.check_host(host)?;
        if style == Some(BotStyle::Team) && !self.settings.has_colluding_bots() {
            return Err(Refusal::TeamNotAllowed);
        }
        if self.closed {
            return Err(Refusal::Closed);
        }
        let leaves_a_seat = self.staying_bots() + 1 < self.settings.seat_count.into();
        let number = self
            .empty_seat()
            .filter(|_| leaves_a_seat)
            .ok_or(Refusal::Full)?;
        self.seat_bot(number, level, style, step);
        self.recount_bots(step);
        Ok(number)
    }

    pub(super) fn remove_bot(
        &mut self,
        host: PlayerId,
        number: SeatNumber,
        step: &mut Step<'_>,
    ) -> Result<(), Refusal> {
        self.check_host(host)?;
        if !self
            .seats
            .get(&number)
            .is_some_and(|seat| seat.player.is_bot())
        {
            return Err(Refusal::NotABot(number));
        }
        self.dismiss(number, LeaveReason::Removed, false, step);
        self.recount_bots(step);
        Ok(())
    }
}
