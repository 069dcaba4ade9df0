//! Machines, spins and seeds as messages. Only here is it decided what a player may see of them.

use std::time::Duration;

use croupier_api::slots::v1 as pb;
use croupier_reels::{Line, Machine};
use croupier_server::clock;

use crate::error::Result;
use crate::seeds::Seed;
use crate::spin::{Spin, State};

/// A machine as the API gives it.
pub fn machine(id: &str, version: &str, machine: &Machine) -> pb::Machine {
    let odds = machine.odds();
    let symbols = machine.symbols().iter().map(|symbol| pb::Symbol {
        symbol_id: symbol.id.clone(),
        name: symbol.name.clone(),
        icon: symbol.icon.clone(),
    });
    let reels = machine.reels().iter().map(|reel| pb::Reel {
        weights: reel
            .weights
            .iter()
            .map(|weight| weight.cast_signed())
            .collect(),
        stop_after: reel.stop_after.try_into().ok(),
    });
    pb::Machine {
        machine_id: id.to_owned(),
        version: version.to_owned(),
        name: machine.name().to_owned(),
        price: machine.price(),
        symbols: symbols.collect(),
        reels: reels.collect(),
        lines: machine
            .lines()
            .iter()
            .map(|each| line(machine, each))
            .collect(),
        odds: Some(pb::Odds {
            outcomes: odds.outcomes,
            expected_win: odds.expected_win(),
            expected_loss: odds.expected_loss(),
            expected_net: odds.expected_net(),
            return_to_player: odds.return_to_player(),
            win_probability: odds.win_probability(),
            max_loss: odds.max_loss,
        }),
    }
}

fn line(machine: &Machine, line: &Line) -> pb::Line {
    let index = machine.lines().iter().position(|other| other.id == line.id);
    pb::Line {
        line_id: line.id.clone(),
        name: line.name.clone(),
        symbol_ids: line
            .symbols
            .iter()
            .map(|&index| machine.symbols()[usize::from(index)].id.clone())
            .collect(),
        count: line.count.into(),
        mixed: line.mixed,
        pays: line.pays,
        ways: index.map_or(0, |index| machine.odds().ways[index]),
    }
}

/// A spin has a result only once the chips have moved.
pub fn spin(spin: &Spin, machine: &Machine) -> Result<pb::Spin> {
    let (state, result, refusal) = match &spin.state {
        State::Pending => (pb::SpinState::Pending, None, ""),
        State::Refused(refusal) => (pb::SpinState::Refused, None, refusal.reason.as_str()),
        &State::Settled {
            balance,
            session_net,
            session_ms,
        } => {
            let outcome = spin.outcome(machine)?;
            let reels = outcome
                .symbols()
                .zip(machine.reels())
                .map(|((symbol, matched), reel)| pb::ReelStop {
                    symbol_id: symbol.id.clone(),
                    stop_after: reel.stop_after.try_into().ok(),
                    matched,
                });
            let result = pb::SpinResult {
                reels: reels.collect(),
                line: outcome.line().map(|matched| line(machine, matched)),
                net: outcome.net(),
                wallet: balance,
                session_net,
                session_elapsed: Duration::from_millis(session_ms.cast_unsigned())
                    .try_into()
                    .ok(),
            };
            (pb::SpinState::Settled, Some(result), "")
        }
    };
    Ok(pb::Spin {
        spin_id: spin.id.clone(),
        state: state.into(),
        machine_id: spin.machine_id.clone(),
        machine_version: spin.version.clone(),
        price: machine.price(),
        result,
        refusal: refusal.to_owned(),
        commitment: spin.commitment.clone(),
        counter: spin.counter,
        player_seed: spin.player_seed.clone(),
        server_seed: Vec::new(),
        scripted: spin.scripted,
        create_time: Some(clock::to_proto(clock::from_sql(spin.created_at))),
    })
}

pub fn seed(seed: &Seed) -> pb::Seed {
    pb::Seed {
        commitment: seed.secret.commitment().0.into(),
        spin_count: seed.spins.end - seed.spins.start,
        server_seed: if seed.revealed {
            seed.secret.reveal().0.into()
        } else {
            Vec::new()
        },
    }
}
