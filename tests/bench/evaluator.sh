# The evaluator beside its peers, after an exhaustive check that they agree. See docs/games/evaluator.md.
cargo run --quiet --release --locked --manifest-path tests/bench/evaluator/Cargo.toml \
  --target-dir target/bench-evaluator -- "$@"
