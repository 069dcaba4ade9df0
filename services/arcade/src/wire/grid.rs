//! Grid games on the wire.

use croupier_api::arcade::v1::event::Kind;
use croupier_api::arcade::v1::{self as pb, r#match::State};
use croupier_game::turns::{Turn, TurnBased, TurnEvent};
use croupier_grid::{Board, Cell};
use croupier_server::clock;

use super::{ToWire, seat_number};
use crate::error::RuleViolation;

pub(crate) fn cell(Cell { row, column }: Cell) -> pb::Cell {
    pb::Cell { row, column }
}

fn mark((seat, marked): (usize, Cell)) -> pb::Mark {
    pb::Mark {
        seat: seat_number(seat),
        cell: Some(cell(marked)),
    }
}

fn turn(turn: Turn) -> pb::Turn {
    pb::Turn {
        turn_id: turn.id as i32,
        seat: seat_number(turn.seat),
        round: turn.round as i32,
        deadline: turn.deadline.map(clock::to_proto),
    }
}

impl ToWire for TurnBased<Board> {
    fn state(view: Self::View) -> State {
        State::Grid(pb::GridState {
            marks: view.position.moves().map(mark).collect(),
            turn: view.turn.map(turn),
        })
    }

    fn event(event: Self::Event) -> Kind {
        match event {
            TurnEvent::Turn(begun) => Kind::TurnStarted(turn(begun)),
            TurnEvent::Moved(seat, cell) => Kind::MarkPlaced(mark((seat, cell))),
        }
    }

    fn violation(refusal: Self::Refusal) -> RuleViolation {
        RuleViolation::Grid(refusal)
    }

    fn winning_line(view: &Self::View) -> Vec<pb::Cell> {
        view.position.winning_line().into_iter().map(cell).collect()
    }
}
