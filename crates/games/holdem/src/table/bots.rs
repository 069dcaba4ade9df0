//! Which seats bots hold. What they do with their cards is not the table's business.

use croupier_game::{Chips, PlayerId};
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::{
    Bot, BotLevel, BotStyle, Context, Refusal, RuleViolation, SeatNumber, Settings, Standing,
};

fn staying(table: &Context<'_, '_>) -> Vec<SeatNumber> {
    (table.seats()).numbers(|seat| seat.player.is_bot() && seat.leaving.is_none())
}

/// Seats bots until there are as many as the settings ask for.
pub(super) fn fill(table: &mut Context<'_, '_>) {
    while !table.door().is_closed()
        && staying(table).len() < table.settings().bot_count.into()
        && let Some(number) = table.seat_for_bot()
    {
        seat(number, (None, None), table.settings().usual_buy_in(), table);
    }
}

/// Seats one bot. What is not given follows the table's settings.
pub(super) fn seat(
    number: SeatNumber,
    (level, style): (Option<BotLevel>, Option<BotStyle>),
    stack: Chips,
    table: &mut Context<'_, '_>,
) {
    // For variety, one of the styles that the table has least of.
    let mut styles = BotStyle::HONEST;
    styles.rotate_left(table.rng().random_range(0..BotStyle::HONEST.len()));
    let (settings, seats) = (table.settings(), table.seats());
    let bots = || seats.iter().filter_map(|(_, seat)| seat.standing.bot);
    styles.sort_by_key(|&style| bots().filter(|bot| bot.style == style).count());
    let bot = Bot {
        level: level.unwrap_or(settings.bot_level),
        style: style.or(settings.bot_style).unwrap_or(styles[0]),
    };
    let mut names = settings.roster.persona(bot.style).names.clone();
    names.retain(|name| seats.iter().all(|(_, seat)| seat.name != *name));
    let name = names.choose(table.rng()).cloned();
    let standing = Standing {
        bot: Some(bot),
        ..Standing::default()
    };
    let name = name.unwrap_or_else(|| format!("Bot {number}"));
    table.seat_bot(number, name, stack, standing);
}

/// Removes the bots that new settings do not ask for.
pub(super) fn reconfigured(before: &Settings, table: &mut Context<'_, '_>) {
    let kind = |rules: &Settings| (rules.bot_level, rules.bot_style, rules.roster.clone());
    let kept = match kind(before) == kind(table.settings()) {
        true => table.settings().bot_count,
        false => 0,
    };
    for number in staying(table).into_iter().skip(kept.into()) {
        table.remove(number);
    }
}

fn recount(table: &mut Context<'_, '_>) {
    let count = staying(table).len() as u8;
    table.edit_settings(|settings| settings.bot_count = count);
}

pub(super) fn add(
    host: PlayerId,
    (level, style): (Option<BotLevel>, Option<BotStyle>),
    table: &mut Context<'_, '_>,
) -> Result<SeatNumber, Refusal> {
    table.door().check_host::<RuleViolation>(host)?;
    if style == Some(BotStyle::Team) && !table.settings().has_colluding_bots() {
        return Err(RuleViolation::TeamNotAllowed.into());
    } else if table.door().is_closed() {
        return Err(Refusal::Closed);
    } else if level == Some(BotLevel::Master) && table.is_restricted() {
        return Err(Refusal::Restricted);
    }
    let leaves_a_seat = staying(table).len() + 1 < table.settings().seat_count.into();
    let number = table.seat_for_bot().filter(|_| leaves_a_seat);
    let number = number.ok_or(Refusal::Full)?;
    seat(
        number,
        (level, style),
        table.settings().usual_buy_in(),
        table,
    );
    recount(table);
    Ok(number)
}

pub(super) fn remove(
    host: PlayerId,
    number: SeatNumber,
    table: &mut Context<'_, '_>,
) -> Result<(), Refusal> {
    table.door().check_host::<RuleViolation>(host)?;
    check_is_bot(number, table)?;
    table.remove(number);
    recount(table);
    Ok(())
}

pub(super) fn check_is_bot(
    number: SeatNumber,
    table: &Context<'_, '_>,
) -> Result<(), RuleViolation> {
    let bot = (table.seats().get(number)).filter(|seat| seat.player.is_bot());
    bot.map(drop).ok_or(RuleViolation::NotABot(number))
}
