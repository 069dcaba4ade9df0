//! One module per subcommand, each with its `Args` and a `run`.

mod admin;
mod arena;
mod audit;
mod blackjack;
mod equity;
mod icm;
mod load;
mod play;
mod replay;
mod roulette;
mod serve;
mod slots;
mod verify;

use std::io;

use clap::Subcommand;

#[derive(Subcommand)]
pub enum Command {
    /// Run every service in one process
    Serve(Box<serve::Args>),
    /// Play Hold'em against bots in the terminal, at a cash table or in a tournament
    Play(Box<play::Args>),
    /// Check that the books balance and match the tables, on live or stopped data
    Audit(audit::Args),
    /// Look after players and tables, on a running server
    Admin(Box<admin::Args>),
    /// Play real hands at a fixed rate, or a whole tournament, against your own casino, and measure it
    Load(load::Args),
    /// Run PHH hand histories through the engine, and print the finishing stacks
    Replay(replay::Args),
    /// Check offline that an exported hand, spin or round came out as committed
    Verify(verify::Args),
    /// Work out a slot machine's odds, spin it, or simulate many players
    #[command(subcommand)]
    Slots(slots::Command),
    /// Work out the house's edge at blackjack, and the best play
    #[command(subcommand)]
    Blackjack(blackjack::Command),
    /// Work out the odds at roulette, or simulate betting systems
    #[command(subcommand)]
    Roulette(roulette::Command),
    /// Work out each player's share of the pot, from hands or ranges
    Equity(equity::Args),
    /// Work out what each stack in a tournament is worth in prizes
    Icm(icm::Args),
    /// Play computers against each other, with no server
    #[command(subcommand)]
    Arena(arena::Command),
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        // A check that was cut short has not passed.
        let must_finish = matches!(self, Self::Serve(_) | Self::Audit(_) | Self::Verify(_));
        let outcome = match self {
            Self::Serve(args) => block_on(serve::run(*args)),
            Self::Play(args) => block_on(play::run(*args)),
            Self::Audit(args) => block_on(audit::run(args)),
            Self::Admin(args) => block_on(admin::run(*args)),
            Self::Load(args) => block_on(load::run(args)),
            Self::Replay(args) => replay::run(args),
            Self::Slots(command) => command.run(),
            Self::Blackjack(command) => blackjack::run(command),
            Self::Roulette(command) => command.run(),
            Self::Verify(args) => verify::run(args),
            Self::Equity(args) => equity::run(args),
            Self::Icm(args) => icm::run(&args),
            Self::Arena(command) => command.run(),
        };
        match outcome {
            Err(error) if is_closed_pipe(&error) && !must_finish => Ok(()),
            outcome => outcome,
        }
    }
}

/// Whether the reader, such as `head`, has gone away.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref().map(io::Error::kind) == Some(io::ErrorKind::BrokenPipe)
}

fn block_on(command: impl Future<Output = anyhow::Result<()>>) -> anyhow::Result<()> {
    tokio::runtime::Runtime::new()?.block_on(command)
}
