//! Bots' levels and styles, both ways.

use croupier_api::tables::v1 as pb;
use croupier_holdem::table::{BotLevel, BotStyle};
use croupier_server::error::invalid_field;
use tonic::Status;

const LEVELS: [(BotLevel, i32); 4] = [
    (BotLevel::Beginner, pb::BotLevel::Beginner as i32),
    (BotLevel::Regular, pb::BotLevel::Regular as i32),
    (BotLevel::Expert, pb::BotLevel::Expert as i32),
    (BotLevel::Master, pb::BotLevel::Master as i32),
];
const STYLES: [(BotStyle, i32); 5] = [
    (BotStyle::Balanced, pb::BotStyle::Balanced as i32),
    (BotStyle::Tight, pb::BotStyle::Tight as i32),
    (BotStyle::Loose, pb::BotStyle::Loose as i32),
    (BotStyle::Aggressive, pb::BotStyle::Aggressive as i32),
    (BotStyle::Team, pb::BotStyle::Team as i32),
];

pub(crate) fn bot_level(field: &str, number: i32) -> Result<Option<BotLevel>, Status> {
    read(&LEVELS, field, number)
}

pub(crate) fn bot_style(field: &str, number: i32) -> Result<Option<BotStyle>, Status> {
    read(&STYLES, field, number)
}

pub(crate) fn level_number(level: Option<BotLevel>) -> i32 {
    write(&LEVELS, level)
}

pub(super) fn style_number(style: Option<BotStyle>) -> i32 {
    write(&STYLES, style)
}

fn read<T: Copy>(all: &[(T, i32)], field: &str, number: i32) -> Result<Option<T>, Status> {
    match all.iter().find(|(_, known)| *known == number) {
        None if number != 0 => Err(invalid_field(
            field,
            format_args!("{number} is not one of its values"),
        )),
        found => Ok(found.map(|&(value, _)| value)),
    }
}

fn write<T: Copy + PartialEq>(all: &[(T, i32)], value: Option<T>) -> i32 {
    let found = all.iter().find(|(known, _)| Some(*known) == value);
    found.map_or(0, |&(_, number)| number)
}
