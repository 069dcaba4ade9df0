# shellcheck shell=bash
# On one thread: a tournament of 260,000 bots, the cost of a hand as the field grows, and what push-or-fold play gains.
# The last line is the result, as JSON. It fails if a target is missed. See docs/games/tournaments.md.

cargo run --locked --profile dist --quiet -p croupier-bots --example tournament_speed
