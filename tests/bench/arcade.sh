# On one thread: random four-player moves in the runner, and the expert against `regular` at gomoku.
# The last line is the result, as JSON.

cargo run --locked --profile dist --quiet -p croupier-grid --example grid_speed
