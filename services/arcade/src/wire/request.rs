//! The fields of requests, checked once.

use croupier_api::arcade::v1 as pb;
use croupier_game::matches::Setup;
use croupier_game::turns::{Level, Play};
use croupier_grid::Cell;
use croupier_reflex::{Hit, Miss};
use croupier_rooms::RoomId;
use croupier_server::error::{invalid_field, out_of_bounds};
use croupier_server::text;
use tonic::Status;

use crate::catalog::{Definition, Rules};
use crate::error::{RuleViolation, violation_status};

const MAX_NAME_CHARS: usize = 24;

pub(crate) fn match_id(text: &str) -> Result<RoomId, Status> {
    text.parse()
        .map_err(|problem| invalid_field("match_id", problem))
}

pub(crate) fn level(number: i32, default: Level) -> Result<Level, Status> {
    match pb::Level::try_from(number) {
        Ok(pb::Level::Unspecified) => Ok(default),
        Ok(pb::Level::Random) => Ok(Level::Random),
        Ok(pb::Level::Regular) => Ok(Level::Regular),
        Ok(pb::Level::Expert) => Ok(Level::Expert),
        Err(_) => Err(invalid_field(
            "level",
            format_args!("{number} is not a level"),
        )),
    }
}

fn computer(computer: &pb::Computer) -> Result<(Level, String), Status> {
    let level = level(computer.level, Level::Regular)?;
    Ok(match computer.name.trim() {
        "" => (level, level.to_string()),
        name => (level, text::field("name", name, MAX_NAME_CHARS)?),
    })
}

pub(crate) fn setup(game: &Definition, request: &pb::CreateMatchRequest) -> Result<Setup, Status> {
    let players = game.players;
    if !request.computers.is_empty() && matches!(game.rules, Rules::Reflex(_)) {
        return Err(invalid_field(
            "computers",
            "the computer does not play reflex duels",
        ));
    }
    if request.computers.len() > players {
        let problem = format_args!("must be at most {players}, the game's seat_count");
        return Err(out_of_bounds("computers", (0, players), problem));
    }
    let first = usize::try_from(request.first_seat)
        .ok()
        .filter(|seat| *seat <= players);
    let first = first.ok_or_else(|| {
        out_of_bounds(
            "first_seat",
            (0, players),
            format_args!("must be from 1 to {players}, or 0 to draw it"),
        )
    })?;
    Ok(Setup {
        computers: request
            .computers
            .iter()
            .map(computer)
            .collect::<Result<_, _>>()?,
        first: first.checked_sub(1),
        ..Setup::default()
    })
}

fn cell(cell: Option<pb::Cell>) -> Result<Cell, Status> {
    let pb::Cell { row, column } = cell.ok_or_else(|| invalid_field("cell", "is required"))?;
    Ok(Cell { row, column })
}

pub(crate) fn mark(request: &pb::PlaceMarkRequest) -> Result<Play<Cell>, Status> {
    let turn = u32::try_from(request.turn_id).ok().filter(|id| *id > 0);
    Ok(Play {
        turn: turn
            .ok_or_else(|| invalid_field("turn_id", "must be the turn_id of the current turn"))?,
        chosen: cell(request.cell)?,
    })
}

pub(crate) fn hit(request: &pb::HitSquareRequest) -> Result<Hit, Status> {
    let Cell { row, column } = cell(request.cell)?;
    let square = u64::from_str_radix(request.square_id.trim(), 16);
    let square = square.map_err(|_| violation_status(RuleViolation::Reflex(Miss::SquareGone)))?;
    Ok(Hit {
        square,
        row,
        column,
    })
}
