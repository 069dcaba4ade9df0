//! One module per subcommand, each with its `Args` and a `run`.

mod replay;
mod verify;

use clap::Subcommand;

#[derive(Subcommand)]
pub enum Command {
    /// Run PHH hand histories through the engine, and print the finishing stacks
    Replay(replay::Args),
    /// Check offline that an exported hand was dealt as committed
    Verify(verify::Args),
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Replay(args) => replay::run(args),
            Self::Verify(args) => verify::run(args),
        }
    }
}
