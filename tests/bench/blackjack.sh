# On one thread: the time to solve the usual rules, and a hundred million rounds played by that solution.
# The last line is the result, as JSON.

cargo run --locked --profile dist --quiet -p croupier-blackjack --example blackjack_edge
