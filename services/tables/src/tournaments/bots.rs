//! The bots that fill a field. All that there is to know of one follows from its id.

use std::sync::Arc;

use croupier_game::PlayerId;
use croupier_holdem::table::{BotStyle, Roster};

pub(super) struct Cast {
    roster: Roster,
    /// How each style plays, less the names, which a table would store for nothing.
    pub tempers: Arc<Roster>,
}

/// A tournament's bot with this number, from 1.
pub(super) fn bot(number: u32) -> PlayerId {
    PlayerId::bot(number.into())
}

fn index_of(bot: PlayerId) -> usize {
    ((bot.to_i64() & i64::MAX) as usize).saturating_sub(1)
}

/// The honest styles take turns.
pub(super) fn style_of(bot: PlayerId) -> BotStyle {
    BotStyle::HONEST[index_of(bot) % BotStyle::HONEST.len()]
}

impl Cast {
    pub fn new(roster: &Roster) -> Self {
        let mut tempers = roster.clone();
        tempers.0.iter_mut().for_each(|it| it.names.clear());
        Self {
            roster: roster.clone(),
            tempers: Arc::new(tempers),
        }
    }

    /// Once a style's names run out, they are used again with a number.
    pub fn name_of(&self, bot: PlayerId) -> String {
        let names = &self.roster.persona(style_of(bot)).names;
        let nth = index_of(bot) / BotStyle::HONEST.len();
        match nth.checked_div(names.len()) {
            None => format!("Bot {}", index_of(bot) + 1),
            Some(0) => names[nth].clone(),
            Some(round) => format!("{} {}", names[nth % names.len()], round + 1),
        }
    }
}
