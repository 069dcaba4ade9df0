//! A seeded, deterministic simulation of a staked game's real handlers, runtime and money flow.
//!
//! Three replicas with skewed clocks run on paused time, over stand-ins for Redis, SQL and the
//! ledger. Calls between them are delayed, lost, repeated and cut off by crashes, and the store is
//! rolled back and wiped. A game joins by implementing `Simulated`, in `games/`. `tournaments/` plays
//! poker tournaments on the same parts.
//!
//! | Variable | Runs |
//! |---|---|
//! | `CROUPIER_SIM_SEED=N` | That one seed |
//! | `CROUPIER_SIM_SEEDS=N` | The first N seeds; for blackjack, roulette and tournaments, the share of them that their test asks for |
//! | `CROUPIER_SIM_FRESH=1` | As many, from a random start |

mod fleet;
mod game;
mod games;
mod history;
mod ledger;
mod ledger_contract;
mod line;
mod person;
mod rounds;
mod run;
mod timeline;
mod tournaments;
mod world;
