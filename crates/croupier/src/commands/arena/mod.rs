//! `croupier arena`: computers against computers, with no server.

mod agree;
mod bot;
mod exploit;
mod grid;
mod holdem;
mod sessions;
mod tournament;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Poker bots against each other, in duplicate
    Holdem(holdem::Args),
    /// How often a poker bot picks a recorded player's fold, call or raise
    Agree(agree::Args),
    /// A poker tournament between bots, from the draw to the winner
    Tournament(tournament::Args),
    /// How much a player who knows a poker bot's strategy wins from it, by local best response
    Exploit(exploit::Args),
    /// Three in a row on 3×3
    TicTacToe(grid::Args),
    /// Five in a row on 15×15
    Gomoku(grid::Args),
    /// Any grid game of a games file
    Grid(grid::FileArgs),
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Holdem(args) => holdem::run(&args),
            Self::Agree(args) => agree::run(&args),
            Self::Tournament(args) => tournament::run(&args),
            Self::Exploit(args) => exploit::run(&args),
            Self::TicTacToe(args) => grid::run("tic-tac-toe", None, &args),
            Self::Gomoku(args) => grid::run("gomoku", None, &args),
            Self::Grid(args) => grid::run(&args.game, args.games_file.as_deref(), &args.play),
        }
    }
}
