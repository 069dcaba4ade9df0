# Latency of leaderboard pages and of "around me", at 100,000 and at 1,000,000 players.

cargo build --locked --release --quiet -p croupier-bench-postgres
start_postgres -c shared_buffers=1GB -c max_wal_size=4GB
cargo run --locked --release --quiet -p croupier-bench-postgres -- leaderboard "$@"
